//! 2D physics, on rapier2d.
//!
//! This folder defines the public types, so that their docs give 2D units, defaults and examples. It also holds the
//! geometry that differs between dimensions. Everything else is in `shared`, whose docs list what this folder must
//! supply. It may use whatever its parent may, but not `d3`.

mod body;
mod character;
mod clearance;
mod dimension;
mod joint;
mod outlines;
mod placement;
#[path = "../shared/mod.rs"]
mod shared;
mod simulation;
mod touch;

pub(crate) use self::shared::simulation::install;
pub use self::{
    body::Body,
    character::Character,
    joint::{Joint, JointKind},
    simulation::Physics,
    touch::Touch,
};
