//! The result of measuring between two shapes, which each dimension's `clearance::between` returns.

use super::dimension::Vector;

/// The gap between two shapes.
#[derive(Clone, Copy)]
pub(in crate::physics) struct Clearance {
    /// The width of the gap, which is negative if the shapes overlap.
    pub(in crate::physics) distance: f32,
    /// The unit vector from the other shape toward the character's.
    pub(in crate::physics) normal: Vector,
    /// The nearest point on the other shape.
    pub(in crate::physics) point: Vector,
}
