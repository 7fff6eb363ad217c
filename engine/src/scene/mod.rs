//! The scene: nodes, the objects on them, and their life from spawning to destruction.
//!
//! A handle leads to a slot, which never moves. The slot leads to a row in the store of the object's type,
//! and to its node. Changes take effect on handles at once, but rows and the index are rearranged only
//! when a tick ends, so loops over them are never disturbed.

mod error;
mod nodes;
mod objects;
mod query;
mod storage;
mod tick;
mod visibility;
mod warn_once;

use std::{
    any::{Any, TypeId},
    fmt,
    sync::atomic::{AtomicU32, Ordering},
};

use fanlight_render::glam::Vec2;
use rustc_hash::FxHashMap;

pub use self::{
    error::SceneError,
    nodes::{
        hierarchy::Keep,
        node::{Node, NodeIn},
        node_mut::{NodeMut, NodeMutIn},
    },
    objects::{
        component::Component,
        context::{Context, ContextIn},
        d2::GameObject,
    },
    query::Query,
    storage::{
        adapter::Attach,
        handle::{Handle, NodeId, NodeRef, ObjectId},
        registration::Registration,
    },
    tick::{events::Events, timers::TimerId},
    visibility::detail::LevelOfDetail,
};
#[cfg(feature = "3d")]
pub use self::{
    nodes::d3::{Node3d, NodeMut3d},
    objects::d3::{Context3d, GameObject3d, Scene3d},
};
use self::{
    nodes::{names::Directory, node_data::NodeData, pose::Poses, tree::Tree},
    storage::{arena::Arena, slot::Slot, store::Store},
    tick::{events::Channels, lifecycle::Pending, timers::Timers},
};
pub(crate) use self::{
    storage::registration::Turn,
    visibility::{
        draw::Progress,
        order::Visible,
        pixel_grid::Followed,
        select::{Selection, Viewer},
    },
    warn_once::LoggedProblems,
};
use crate::{
    assets::Assets,
    base::{resources::Resources, services::Services},
    spatial::{
        index::Index,
        space::{Space, Space2d},
    },
};

/// A 2D world: nodes, the [`GameObject`]s on them, and resources.
pub type Scene = SceneIn<Space2d>;

/// A world: a tree of nodes, the objects on them, and resources. `Display` prints the tree.
pub struct SceneIn<S: Space> {
    /// What belongs to this scene and to no node. They go when it is unloaded.
    pub resources: Resources,
    /// The state that input, tweens, physics, sound and prefabs keep for this scene.
    pub(crate) services: Services,
    assets: Assets,
    pub(crate) problems: LoggedProblems,
    /// Tells this scene's handles from another's.
    id: u32,

    nodes: Arena<NodeData>,
    tree: Tree,
    poses: Poses<S>,
    names: Directory,
    tags: Directory,
    details: FxHashMap<u32, LevelOfDetail>,
    parallax: FxHashMap<u32, Vec2>,

    slots: Arena<Slot>,
    /// In order of first use, which is the order they are updated in.
    stores: Vec<Store<S>>,
    store_of_type: FxHashMap<TypeId, u16>,
    len: usize,
    index: Index<S::Bounds>,
    /// The collider of each slot that has one, in the world.
    solids: FxHashMap<u32, S::WorldCollider>,
    /// A bit for each row of the store being measured that workers have left to the game's thread.
    left_over: Vec<u64>,
    /// How many objects the log has named for bounds that are not finite.
    named_in_log: usize,

    pending: Pending,
    events: Channels,
    timers: Timers<S>,
    tick: u32,
    time: f64,
    dt: f32,
}

impl<S: Space> SceneIn<S> {
    pub(crate) fn new(assets: Assets, problems: LoggedProblems) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        let mut nodes = Arena::new();
        // The tree's root.
        nodes.insert(NodeData::new(0));
        Self {
            resources: Resources::default(),
            services: Services::default(),
            assets,
            problems,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            nodes,
            tree: Tree::new(),
            poses: Poses::new(),
            names: Directory::default(),
            tags: Directory::default(),
            details: FxHashMap::default(),
            parallax: FxHashMap::default(),
            slots: Arena::new(),
            stores: Vec::new(),
            store_of_type: FxHashMap::default(),
            len: 0,
            index: Index::new(),
            solids: FxHashMap::default(),
            left_over: Vec::new(),
            named_in_log: 0,
            pending: Pending::default(),
            events: Channels::default(),
            timers: Timers::new(),
            tick: 0,
            time: 0.0,
            dt: 0.0,
        }
    }

    /// The resource of type `T`.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource<T: Any>(&self) -> &T {
        self.resources.expect()
    }

    /// The resource of type `T`, to change.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn resource_mut<T: Any>(&mut self) -> &mut T {
        self.resources.expect_mut()
    }

    /// The game's asset loader.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Seconds of game time since the scene was loaded, this tick included.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The length of this tick in seconds of game time: what `update` is given.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// How many objects there are.
    pub fn len(&self) -> usize {
        self.len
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
