//! The simulation's logic, which is written once and compiled twice: as `d2::shared` and as `d3::shared`.
//!
//! # Why it is compiled twice
//!
//! Rapier comes as two crates, `rapier2d` and `rapier3d`, which have the same names but no trait in common. Generic
//! code would need a trait of our own that wrapped every rapier type and method used here. Instead, `d2/mod.rs` and
//! `d3/mod.rs` each include this module with one `#[path]` line. So `super` below is `d2` in one copy and `d3` in the
//! other, and a name such as `Vector` or `Body` means that dimension's type.
//!
//! The public types are defined in each dimension, where their docs can give its units, defaults and examples. Their
//! methods are here, so a doc comment in this folder must be true of both dimensions without naming either.
//!
//! # What each dimension must supply
//!
//! The `use` below is this folder's only link to the dimension. It brings in these names:
//!
//! | From | Names |
//! |---|---|
//! | The dimension's `mod.rs` | `Body`, `Character`, `Joint`, `JointKind`, `Physics`, `Touch` |
//! | `dimension`: rapier | `rapier` (its prelude), `BoundingVolume`, `JointAxesMask`, `JointAxis`, `Pose` |
//! | `dimension`: math | `Vector`, `Spin`, `Linear`, `Matrix`, `Transform` |
//! | `dimension`: engine types | `Context`, `Fixture`, `Game`, `Node`, `Scene`, `Space`, `WorldCollider` |
//! | `dimension`: constants | `GRAVITY`, `HINGE`, `METER`, `STEP_HEIGHT`, `UP` |
//! | `dimension`: rotations | `spin_of`, `turned`, `rotation_from_x_to`, `hinge_rotation`, `hinge_angle` |
//! | `dimension`: compound fixtures | `is_compound`, `part`, `parts_in` |
//! | `dimension`: other functions | `faces`, `install_dispatcher`, `limit_swing`, `linear`, `pieces`, `step` |
//! | `clearance` | `between` |
//! | `outlines` | `draw` |
//! | `placement` | `place`, `split` |
//!
//! The public types have the same fields and variants in both dimensions, except for the ball joint, which only 3D
//! has. So each `Joint` also supplies `new`, `is_ball`, `ball_cone`, `ball_swing` and `set_ball_swing`, and each
//! dimension implements `Reflect` for its own `Joint` and `JointKind`.
//!
//! Items that a dimension uses in return are marked `pub(in crate::physics)`.

mod bodies;
pub(super) mod body;
pub(super) mod character;
mod claims;
pub(super) mod colors;
mod compounds;
mod fixtures;
pub(super) mod gap;
mod joint;
mod joints;
pub(super) mod lineage;
mod mirror;
mod neighbors;
#[cfg(feature = "saves")]
pub(super) mod saved;
mod separation;
pub(super) mod simulation;
pub(super) mod surfaces;
mod touch;
mod unindexed;
mod walking;
pub(super) mod world;

use super::{Body, Character, Joint, JointKind, Physics, Touch, clearance, dimension, outlines, placement};
