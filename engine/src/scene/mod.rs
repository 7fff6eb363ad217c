//! The scene: nodes, the objects on them, and their life from spawning to destruction.
//!
//! A handle leads to a slot, which never moves. The slot leads to a row in the store of the object's type,
//! and to its node. Changes take effect on handles at once, but rows and the index are rearranged only
//! when a tick ends, so loops over them are never disturbed.

mod access;
mod arena;
mod context;
mod draw;
mod handle;
mod kind;
mod lifecycle;
mod measure;
mod node;
mod object;
mod order;
mod pose;
mod query;
mod resources;
mod slot;
mod spawn;
mod store;

use std::{
    any::TypeId,
    fmt,
    sync::atomic::{AtomicU32, Ordering},
};

use rustc_hash::FxHashMap;

pub(crate) use self::draw::{Progress, Selection, Visible};
#[cfg(test)]
pub(crate) use self::kind::Kind;
use self::{
    arena::Arena, lifecycle::Pending, node::NodeData, pose::Poses, resources::Resources, slot::Slot,
    store::Store,
};
pub use self::{
    context::{Context, ContextIn},
    handle::{Handle, NodeId, NodeRef, ObjectId},
    node::{Node, NodeIn, NodeMut, NodeMutIn},
    object::GameObject,
};
use crate::{
    index::Index,
    space::{Space, Space2d},
};

/// A 2D world: nodes, the [`GameObject`]s on them, and resources.
pub type Scene = SceneIn<Space2d>;

/// A world: nodes, the objects on them, and resources.
pub struct SceneIn<S: Space> {
    /// Tells this scene's handles from another's.
    id: u32,
    nodes: Arena<NodeData>,
    poses: Poses<S>,
    slots: Arena<Slot>,
    /// In order of first use, which is the order they are updated in.
    stores: Vec<Store<S>>,
    store_of_type: FxHashMap<TypeId, u16>,
    index: Index<S::Bounds>,
    resources: Resources,
    pending: Pending,
    next_order: u64,
    /// How many objects the log has named for bounds that are not finite.
    named_in_log: usize,
    dt: f32,
}

impl<S: Space> SceneIn<S> {
    pub(crate) fn new() -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            nodes: Arena::new(),
            poses: Poses::new(),
            slots: Arena::new(),
            stores: Vec::new(),
            store_of_type: FxHashMap::default(),
            index: Index::new(),
            resources: Resources::default(),
            pending: Pending::default(),
            next_order: 0,
            named_in_log: 0,
            dt: 0.0,
        }
    }

    /// The length of this tick in seconds of game time: what `update` is given.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.stores.iter().map(|store| store.rows.len() - store.doomed).sum()
    }

    /// Whether there are no objects.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<S: Space> fmt::Debug for SceneIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("objects", &self.len()).finish_non_exhaustive()
    }
}
