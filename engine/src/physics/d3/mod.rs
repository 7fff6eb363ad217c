//! 3D physics, on rapier3d.
//!
//! This folder defines the public types, so that their docs give 3D units, defaults and examples. It also holds the
//! geometry that differs between dimensions. Everything else is in `shared`, whose docs list what this folder must
//! supply. It may use whatever its parent may, but not `d2`.

mod body;
mod character;
mod clearance;
mod dimension;
mod joint;
mod mesh_sweeps;
mod outlines;
mod placement;
mod ragdoll;
mod rising_ground;
#[path = "../shared/mod.rs"]
mod shared;
mod simulation;
mod sweeps;
mod touch;

#[cfg(feature = "saves")]
pub(crate) use self::rising_ground::LastTerrains;
pub use self::{
    body::Body,
    character::Character,
    joint::{Joint, JointKind},
    ragdoll::{Ragdoll, RagdollError, RagdollPart},
    simulation::Physics,
    touch::Touch,
};
use crate::game::{Game3d, Phase};

/// Has every scene of `game` simulated.
pub(crate) fn install(game: &mut Game3d) {
    game.add_global_step(Phase::Physics, |game| game.scenes_mut().for_each(rising_ground::lift_bodies));
    shared::simulation::install(game);
}
