//! The context that an object's hooks receive.

use std::{
    fmt,
    ops::{Deref, DerefMut},
};

use crate::{
    scene::{
        SceneIn,
        nodes::{node::NodeIn, node_mut::NodeMutIn},
        storage::{handle::ObjectId, overrides::TickProbe},
    },
    spatial::space::{Space, Space2d},
};

/// The argument of a 2D object's hooks. It dereferences to the whole [`Scene`](crate::scene::Scene), and also knows
/// the running object and its node.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Fuse {
///     seconds_left: f32,
/// }
///
/// impl Component for Fuse {
///     fn tick(&mut self, context: &mut Context) {
///         self.seconds_left -= context.dt();
///         if self.seconds_left <= 0.0 {
///             context.destroy_this();
///         }
///     }
/// }
/// ```
pub type Context<'a> = ContextIn<'a, Space2d>;

/// The argument of an object's hooks: the whole scene, and the running object's place in it. Games name it as
/// [`Context`], which has an example, or as `Context3d`.
///
/// The context dereferences to the scene, so a hook can do all that the game's own code can. Only the running object is
/// missing from look-ups, because the hook already has it as `self`.
pub struct ContextIn<'a, S: Space> {
    scene: &'a mut SceneIn<S>,
    slot: u32,
    node: u32,
    pub(in crate::scene) tick_probe: TickProbe,
}

impl<'a, S: Space> ContextIn<'a, S> {
    #[inline]
    pub(in crate::scene) fn new(scene: &'a mut SceneIn<S>, slot: u32, node: u32) -> Self {
        Self { scene, slot, node, tick_probe: TickProbe::default() }
    }

    /// Returns the handle of the object whose hook is running.
    pub fn id(&self) -> ObjectId {
        self.scene.object_id(self.slot)
    }

    /// Returns the running object's node, which can be read even after it has been destroyed.
    #[inline]
    pub fn this(&self) -> NodeIn<'_, S> {
        NodeIn { scene: self.scene, index: self.node }
    }

    /// Returns the running object's node, mutably.
    #[inline]
    pub fn this_mut(&mut self) -> NodeMutIn<'_, S> {
        NodeMutIn { index: self.node, scene: self.scene }
    }

    /// Destroys the running object's node, its descendants and all their objects.
    pub fn destroy_this(&mut self) {
        self.scene.destroy(self.this().id());
    }

    /// Whether the running object is itself a `T`, and not a wrapper that passes its hooks on to one.
    pub(crate) fn is_running<T: 'static>(&self) -> bool {
        self.scene.stores[usize::from(self.scene.slots[self.slot].store)].holds::<T>()
    }
}

impl<S: Space> Deref for ContextIn<'_, S> {
    type Target = SceneIn<S>;

    #[inline]
    fn deref(&self) -> &SceneIn<S> {
        self.scene
    }
}

impl<S: Space> DerefMut for ContextIn<'_, S> {
    #[inline]
    fn deref_mut(&mut self) -> &mut SceneIn<S> {
        self.scene
    }
}

impl<S: Space> fmt::Debug for ContextIn<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").field("id", &self.id()).finish_non_exhaustive()
    }
}
