//! The scene: nodes, the objects on them, and their life from spawning to destruction.
//!
//! A handle leads to a slot, which never moves. The slot leads to a row in the store of the object's type,
//! and to its node. Changes take effect on handles at once, but rows and the spatial index are rearranged only
//! when a tick ends, so loops over them are never disturbed.
//!
//! This layer may use `base`, `platform`, `assets` and `spatial`. Each of its parts imports only from those before it:
//!
//! 1. `storage`: handles, slots, and a store for each type of object.
//! 2. `nodes`: the tree, with its transforms, names and inherited settings.
//! 3. `objects`: the traits that a game's objects implement.
//! 4. `tick`: updating and measuring, events, timers and sleep.
//! 5. `visibility`: culling, sorting and drawing for a view.
//! 6. `query`: spatial queries and picking.
//! 7. `spawn`: creating nodes and objects, which ties a type's store to its loops.
//! 8. `transfer`: moving nodes and objects to another scene.
//! 9. `snapshot` and `saved`: copying a whole scene, in memory and into a saved game.
//!
//! All of them add methods to [`SceneIn`], which is defined here, and may call one another's methods through it.

mod error;
mod nodes;
mod objects;
mod query;
#[cfg(feature = "saves")]
mod saved;
mod snapshot;
mod spawn;
mod storage;
mod tick;
mod transfer;
mod visibility;
mod warn_once;

use std::{
    any::{Any, TypeId},
    fmt,
    sync::atomic::{AtomicU32, Ordering},
};

use fanlight_render::glam::Vec2;
use rustc_hash::FxHashMap;

#[cfg(feature = "saves")]
pub(crate) use self::saved::{SavedScene, SceneId};
pub use self::{
    error::SceneError,
    nodes::{
        detail::LevelOfDetail,
        hierarchy::Keep,
        node::{Node, NodeIn},
        node_mut::{NodeMut, NodeMutIn},
    },
    objects::{
        attach::Attach,
        component::Component,
        context::{Context, ContextIn},
        d2::GameObject,
    },
    query::Query,
    storage::{
        handle::{Handle, NodeId, NodeRef, ObjectId},
        moved::Moved,
        registration::Registration,
    },
    tick::{events::Events, timers::TimerId},
};
#[cfg(feature = "3d")]
pub use self::{
    nodes::d3::{Node3d, NodeMut3d},
    objects::d3::{Context3d, GameObject3d, Scene3d},
};
use self::{
    nodes::{names::NameTable, node_data::NodeData, pose::Poses, tree::Tree},
    query::nearest::NearestTrees,
    storage::{arena::Arena, colliders::WorldColliders, slot::Slot, store::Store},
    tick::{events::Channels, lifecycle::Pending, timers::Timers},
};
pub(crate) use self::{
    storage::{
        passes::{Progress, Visible},
        registration::Turn,
    },
    visibility::{
        fades::{FadedObjects, NodeFade},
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

/// A 2D world: a tree of nodes, the [`GameObject`]s on them, and resources.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Health(u32);
///
/// impl Component for Health {}
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene: &mut Scene = &mut test.game_mut().scene;
/// let tank = scene.spawn_node(vec2(100.0, 50.0));
/// let health = scene.attach(tank, Health(10)).unwrap();
/// scene.get_mut(health).unwrap().0 -= 3;
///
/// scene.destroy(tank);
/// assert!(scene.get(health).is_none());
/// ```
pub type Scene = SceneIn<Space2d>;

/// A world in the space `S`: a tree of nodes, the objects on them, and resources. `Display` prints the tree.
///
/// Games name it as [`Scene`], which has an example, or as `Scene3d`.
pub struct SceneIn<S: Space> {
    /// Values that belong to the scene and to no node, one of each type. They are dropped when the scene is unloaded.
    pub resources: Resources,
    /// The state that input, tweens, physics, sound and prefabs keep for this scene.
    pub(crate) services: Services,
    assets: Assets,
    pub(crate) problems: LoggedProblems,
    /// A number unique to the scene, which tells its handles from another scene's.
    id: u32,

    nodes: Arena<NodeData>,
    tree: Tree,
    poses: Poses<S>,
    names: NameTable,
    tags: NameTable,
    /// The level of detail of each node that has one.
    details: FxHashMap<u32, LevelOfDetail>,
    /// The parallax factor of each node that has one.
    parallax: FxHashMap<u32, Vec2>,

    slots: Arena<Slot>,
    /// A store for each type of object, in order of first use, which is the order that they are updated in.
    stores: Vec<Store<S>>,
    store_of_type: FxHashMap<TypeId, u16>,
    /// The number of living objects.
    len: usize,
    index: Index<S::Bounds>,
    /// The collider of each slot that has one, in world space.
    world_colliders: WorldColliders<S::WorldCollider>,
    nearest_trees: NearestTrees<S::Bounds>,
    /// A bit for each row of the store being measured, set if workers have left the row to the game's thread.
    deferred_rows: Vec<u64>,
    /// The number of objects that have been found with bounds that are not finite, which limits the warnings.
    non_finite_count: usize,

    pending: Pending,
    events: Channels,
    timers: Timers<S>,
    /// The number of the current tick, which wraps around. Paused ticks count.
    tick: u32,
    time: f64,
    dt: f32,
}

impl<S: Space> SceneIn<S> {
    pub(crate) fn new(assets: Assets, problems: LoggedProblems) -> Self {
        let mut nodes = Arena::new();
        // The tree's root.
        nodes.insert(NodeData::new(0));

        Self {
            resources: Resources::default(),
            services: Services::default(),
            assets,
            problems,
            id: fresh_scene_id(),
            nodes,
            tree: Tree::new(),
            poses: Poses::new(),
            names: NameTable::default(),
            tags: NameTable::default(),
            details: FxHashMap::default(),
            parallax: FxHashMap::default(),
            slots: Arena::new(),
            stores: Vec::new(),
            store_of_type: FxHashMap::default(),
            len: 0,
            index: Index::new(),
            world_colliders: WorldColliders::new(),
            nearest_trees: NearestTrees::new(),
            deferred_rows: Vec::new(),
            non_finite_count: 0,
            pending: Pending::default(),
            events: Channels::default(),
            timers: Timers::new(),
            tick: 0,
            time: 0.0,
            dt: 0.0,
        }
    }

    /// Returns the scene's resource of type `T`.
    ///
    /// # Panics
    /// If the scene has no resource of that type.
    #[track_caller]
    pub fn resource<T: Any>(&self) -> &T {
        self.resources.expect()
    }

    /// Returns the scene's resource of type `T`, mutably.
    ///
    /// # Panics
    /// If the scene has no resource of that type.
    #[track_caller]
    pub fn resource_mut<T: Any>(&mut self) -> &mut T {
        self.resources.expect_mut()
    }

    /// Returns the game's asset loader.
    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Returns the seconds of game time since the scene was loaded, including the current tick.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Returns a number that changes in each tick, even while the scene's time stands still.
    #[cfg(feature = "3d")]
    pub(crate) fn tick_number(&self) -> u32 {
        self.tick
    }

    /// Returns the length of the current tick in seconds of game time, which is the `dt` that `update` receives.
    #[inline]
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// Returns the number of living objects. Nodes are not counted.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the scene has no living objects. It may still have nodes.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<S: Space> fmt::Debug for SceneIn<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("objects", &self.len()).finish_non_exhaustive()
    }
}

fn fresh_scene_id() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
