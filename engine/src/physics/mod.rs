//! Rigid bodies, joints and character controllers, on rapier.
//!
//! The objects in the scene are the source of truth. Once a tick, those that may have changed are mirrored into rapier,
//! rapier takes a step, and what it moved is written back. Everything else sleeps and is never visited.
//!
//! - `d2` and `d3` hold each dimension's public types and geometry.
//! - `shared` holds the simulation, which both include. `shared/mod.rs` says how and why.
//! - `kinds` holds the public types that do not depend on the dimension.
//!
//! This layer may use `game` and the layers before it: `base`, `platform`, `assets`, `spatial`, `scene`, `data`,
//! `objects`, `import`, `input` and `views`.

#![allow(clippy::duplicate_mod, reason = "`shared` is compiled once for each dimension")]

#[cfg(feature = "physics")]
pub(crate) mod d2;
#[cfg(feature = "physics-3d")]
pub(crate) mod d3;
mod kinds;

pub use self::kinds::{BodyKind, Drive, Motor, PhysicsCounts};
