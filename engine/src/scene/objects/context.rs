use std::{
    any::TypeId,
    fmt,
    ops::{Deref, DerefMut},
};

use crate::{
    scene::{
        SceneIn,
        nodes::{node::NodeIn, node_mut::NodeMutIn},
        storage::handle::ObjectId,
    },
    spatial::space::{Space, Space2d},
};

/// What a hook of a 2D object is given: the whole [`Scene`](crate::scene::Scene), and its own place in it.
pub type Context<'a> = ContextIn<'a, Space2d>;

/// What a hook is given: the whole scene, and its own place in it.
///
/// It dereferences to the scene, so a hook can do all that the game's own code can. Only the running object
/// is missing from look-ups, for it is `self`.
pub struct ContextIn<'a, S: Space> {
    scene: &'a mut SceneIn<S>,
    slot: u32,
    node: u32,
    /// The type whose default `tick` ran, if one did.
    pub(in crate::scene) without_tick: Option<TypeId>,
}

impl<'a, S: Space> ContextIn<'a, S> {
    #[inline]
    pub(in crate::scene) fn new(scene: &'a mut SceneIn<S>, slot: u32, node: u32) -> Self {
        Self { scene, slot, node, without_tick: None }
    }

    /// The running object.
    pub fn id(&self) -> ObjectId {
        self.scene.object_id(self.slot)
    }

    /// The running object's node. It can be read even once destroyed.
    #[inline]
    pub fn this(&self) -> NodeIn<'_, S> {
        NodeIn { scene: self.scene, index: self.node }
    }

    /// The running object's node, to change.
    #[inline]
    pub fn this_mut(&mut self) -> NodeMutIn<'_, S> {
        NodeMutIn { index: self.node, scene: self.scene }
    }

    /// Destroys the running object's node, and everything below it.
    pub fn destroy_this(&mut self) {
        self.scene.destroy(self.this().id());
    }

    /// Whether the running object is itself a `T`, and not something that passes its hooks on to one.
    pub(crate) fn is_running<T: 'static>(&self) -> bool {
        self.scene.stores[usize::from(self.scene.slots[self.slot].store)].holds::<T>()
    }

    /// Called by the default `tick`, which runs for `T` only if `T` has none of its own. Naming the type
    /// keeps a wrapper that passes the hook on from being mistaken for the object inside it.
    #[inline]
    pub(crate) fn note_no_tick<T: ?Sized + 'static>(&mut self) {
        self.without_tick = Some(TypeId::of::<T>());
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
