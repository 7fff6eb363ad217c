//! [`Space2d`], which implements each part of [`Space`]. It may use the rest of `spatial`, except `d3` modules.

mod aim;
mod bounds;
mod cameras;
mod coordinates;
mod cull_rect;
mod drawing;
mod features;
mod hearing;

pub(crate) use self::cull_rect::snapping_slack;
use super::{Colliders, Features3d, Space};
use crate::spatial::collision::{Collider, WorldCollider};

/// The 2D space: y points down, and angles are in radians, clockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space2d {}

impl Space for Space2d {}

impl Colliders for Space2d {
    type Collider = Collider;
    type WorldCollider = WorldCollider;
}

impl Features3d for Space2d {}
