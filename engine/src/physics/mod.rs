//! Rigid bodies, on rapier.
//!
//! The objects in the scene are the truth. Once a tick, those that may have changed are mirrored into rapier,
//! rapier takes a step, and what it moved is written back. Everything else sleeps and is never visited.
//!
//! Rapier is two crates with one interface and no trait between them. So the files in `shared` are compiled once for each: they
//! take every name that differs from the `dimension`, `placement`, `clearance` and `outlines` beside them.

#![allow(clippy::duplicate_mod, reason = "one source serves both of rapier's crates")]

#[cfg(feature = "physics")]
pub(crate) mod d2;
#[cfg(feature = "physics-3d")]
pub(crate) mod d3;
mod kinds;

pub use self::kinds::{BodyKind, Drive, Motor, PhysicsCounts};
