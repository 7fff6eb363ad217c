//! The traits that describe a 2D or 3D space, and their implementations. They may use `camera` and `collision`.
//!
//! The scene, the index, views and the fan-out are written once against [`Space`], and compiled for each space that a
//! game uses. Games see only concrete aliases, such as `Scene` for `SceneIn<Space2d>`.
//!
//! `Space` is the sum of one trait for each concern. Each trait has a file here, and `d2` and `d3` implement them.
//!
//! | Trait | Concern |
//! |---|---|
//! | [`Coordinates`] | Vectors, bounding boxes, transforms and matrices |
//! | [`Colliders`] | Collision shapes |
//! | [`Cameras`] | Cameras, rigs and view volumes |
//! | [`Drawing`] | Draw lists |
//! | [`Hearing`] | Listeners for positional sound |
//! | [`Features2d`] | Features that only 2D has, which do nothing by default |
//! | [`Features3d`] | Features that only 3D has, which do nothing by default |
//!
//! The traits are `pub` because they bound public types. They are not exported, so games cannot name or implement them.

mod aim;
mod bounds;
mod cameras;
mod colliders;
mod coordinates;
mod d2;
mod d2_features;
#[cfg(feature = "3d")]
mod d3;
mod d3_features;
mod drawing;
mod hearing;
mod vector;
mod volume;

use std::fmt::Debug;

pub use self::d2::Space2d;
#[cfg(feature = "3d")]
pub use self::d3::Space3d;
pub(crate) use self::{
    aim::Aim,
    bounds::Bounds,
    cameras::Cameras,
    colliders::Colliders,
    coordinates::Coordinates,
    d2::snapping_slack,
    d2_features::Features2d,
    d3_features::{CellAim, Features3d, Outlook},
    drawing::Drawing,
    hearing::Hearing,
    vector::Vector,
    volume::Volume,
};

/// A 2D or 3D space: all the types and operations that differ between the two.
///
/// Generic code needs only this bound. A call on a concrete space, such as `Space3d::invert`, needs the supertrait that
/// declares the function to be in scope.
pub trait Space:
    Coordinates
    + Colliders
    + Cameras
    + Drawing
    + Hearing
    + Features2d
    + Features3d
    + Copy
    + Debug
    + PartialEq
    + Send
    + Sync
    + 'static
{
}
