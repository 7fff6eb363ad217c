//! Physics on rapier2d.

#[path = "../shared/bodies.rs"]
mod bodies;
#[path = "../shared/body.rs"]
mod body;
#[path = "../shared/character.rs"]
mod character;
#[path = "../shared/colors.rs"]
mod colors;
#[path = "../shared/fixtures.rs"]
mod fixtures;
#[path = "../shared/gap.rs"]
mod gap;
#[path = "../shared/joint.rs"]
mod joint;
#[path = "../shared/joints.rs"]
mod joints;
#[path = "../shared/lineage.rs"]
mod lineage;
#[path = "../shared/neighbors.rs"]
mod neighbors;
#[path = "../shared/separation.rs"]
mod separation;
#[path = "../shared/simulation.rs"]
mod simulation;
#[path = "../shared/surfaces.rs"]
mod surfaces;
#[path = "../shared/touch.rs"]
mod touch;
#[path = "../shared/walking.rs"]
mod walking;
#[path = "../shared/world.rs"]
mod world;

mod clearance;
mod dimension;
mod outlines;
mod placement;

pub(crate) use super::d2::simulation::install;
pub use super::d2::{
    body::Body,
    character::Character,
    joint::{Joint, JointKind},
    simulation::Physics,
    touch::Touch,
};
