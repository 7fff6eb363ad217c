//! The part of a space that names its collision shapes.

use std::fmt::Debug;

use super::Coordinates;
use crate::base::Saveable;
use crate::spatial::collision::Placed;

/// The collision shapes of a space.
pub trait Colliders: Coordinates {
    /// A collision shape in a node's local space.
    type Collider: Clone + Debug + PartialEq + Saveable + Send + Sync;
    /// A collision shape in world space, which queries can test.
    type WorldCollider: Placed<Collider = Self::Collider, Matrix = Self::Matrix, Bounds = Self::Bounds, Vector = Self::Vector>;
}
