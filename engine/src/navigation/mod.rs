//! Navigation meshes for 3D, and the agents that walk on them.
//!
//! rerecast bakes the polygons, `pathfinding` searches them, and dodgy_2d steers agents round each other. The graph between
//! those is the engine's own, because it must be cut by obstacles, have links, and give the same results in every replay.
//!
//! The files import one way, in this order:
//!
//! 1. `polygon`, `settings`, `contours` and `bake` make walkable polygons.
//! 2. `graph` cuts them by obstacles and joins them, `walk` moves over them, and `search` finds paths.
//! 3. `mesh`, `markers` and `agent` are what a game uses.
//! 4. `avoidance` and `crowd` move the agents in each tick, and `outlines` draws it all for F3.
//!
//! This layer may use `physics` and the layers before it.

mod agent;
mod avoidance;
mod bake;
mod contours;
mod crowd;
mod graph;
mod markers;
mod mesh;
mod outlines;
mod polygon;
mod search;
mod settings;
mod walk;

pub use self::{
    agent::{NavAgent, NavStatus},
    markers::{NavLink, NavObstacle},
    mesh::NavMesh,
    search::{NavPath, Waypoint},
    settings::{NavError, NavSettings},
};
use crate::game::{Game3d, Phase};

/// Has the navigation meshes and the agents of every scene updated, after the objects that give the agents their goals.
pub(crate) fn install(game: &mut Game3d) {
    game.add_global_step(Phase::Animation, |game| {
        for scene in game.scenes_mut() {
            mesh::update_all(scene);
            crowd::step(scene);
        }
    });
}
