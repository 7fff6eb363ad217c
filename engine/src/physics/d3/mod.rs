//! Physics on rapier3d.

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
mod mesh_sweeps;
mod outlines;
mod placement;
mod sweeps;

pub(crate) use super::d3::simulation::install;
pub use super::d3::{
    body::Body,
    character::Character,
    joint::{Joint, JointKind},
    simulation::Physics,
    touch::Touch,
};

impl Joint {
    /// A ball in a socket. Its axis is the z axis of its node, unless [`with_cone`](Self::with_cone) gives another.
    ///
    /// The joint's [`limits`](Self::limits) bound the twist about its axis, and the motor drives the twist. With limits and no cone, the axis
    /// swings no further than the wider of the two limits.
    pub fn ball(other: impl Into<crate::scene::NodeRef>) -> Self {
        Self::new(JointKind::Ball, other.into())
    }

    /// With this [`cone`](Self::cone).
    #[must_use]
    pub fn with_cone(self, axis: dimension::Vector, angle: f32) -> Self {
        Self { cone: Some((axis, angle)), ..self }
    }
}
