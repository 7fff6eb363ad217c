//! [`Space3d`], which implements each part of [`Space`]. It may use the rest of `spatial`, except `d2` modules.

mod aim;
mod bounds;
mod cameras;
mod coordinates;
mod drawing;
mod features;
mod hearing;

use super::{Colliders, Features2d, Space};
use crate::spatial::collision::{Collider3d, WorldCollider3d};

/// The 3D space, with glTF's conventions: y is up, axes are right-handed, and lengths are in meters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space3d {}

impl Space for Space3d {}

impl Colliders for Space3d {
    type Collider = Collider3d;
    type WorldCollider = WorldCollider3d;
}

impl Features2d for Space3d {}
