//! The trait that lets one `spawn` method take every kind of object.

use std::any::Any;

use crate::{
    scene::{
        SceneIn,
        storage::handle::{Handle, NodeId},
    },
    spatial::space::Space,
};

/// A type that can be put on a node of a scene in the space `S`. It is implemented for every
/// [`GameObject`](crate::scene::GameObject), `GameObject3d` and [`Component`](crate::scene::Component), so implement
/// one of those instead.
///
/// `How` tells a component from an object with bounds, and is always inferred.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used here in a `{S}` scene: 2D objects go only in 2D scenes, 3D objects only in 3D \
               scenes, and a query needs a `GameObject`",
    label = "not the right kind of object",
    note = "a 2D scene takes a type that implements `GameObject` or `Component`",
    note = "a 3D scene takes a type that implements `GameObject3d` or `Component<Space3d>`",
    note = "`impl Component for ..` is for 2D scenes only; write `impl Component<Space3d> for ..` for 3D scenes",
    note = "a query cannot find a `Component`, since a `Component` has no bounds"
)]
pub trait Attach<S: Space, How>: Any + Send + Sync + Sized {
    #[doc(hidden)]
    fn insert(self, scene: &mut SceneIn<S>, node: NodeId) -> Handle<Self>;

    /// Returns the number of the type's store in `scene`, which is created if necessary.
    #[doc(hidden)]
    fn add_store(scene: &mut SceneIn<S>) -> u16;
}

/// The `How` of [`Attach`] for an object that has bounds, and so can be found by a query.
#[derive(Debug)]
pub enum WithBounds {}
