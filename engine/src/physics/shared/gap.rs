use super::dimension::Vector;

/// The gap between two shapes.
#[derive(Clone, Copy)]
pub(super) struct Clearance {
    /// Negative if they overlap.
    pub(super) distance: f32,
    /// The way from the other shape to this one.
    pub(super) normal: Vector,
    /// On the other shape.
    pub(super) point: Vector,
}
