//! The operations on bounding boxes that generic code needs.

use std::fmt::Debug;

use super::vector::Vector;
use crate::base::Saveable;

/// An axis-aligned bounding box, including its edges.
pub trait Bounds: Copy + Debug + PartialEq + Saveable + Send + Sync + 'static {
    /// A corner, in the form that the R-tree takes.
    type Point: rstar::Point<Scalar = f32> + Send + Sync;

    /// A corner, in the form for arithmetic.
    type Vector: Vector;

    /// The box that covers all of space.
    const EVERYTHING: Self;

    /// Creates a box from its minimum and maximum corners, given as R-tree points.
    fn from_extremes(min: Self::Point, max: Self::Point) -> Self;
    /// Returns the minimum and maximum corners as R-tree points.
    fn extremes(self) -> (Self::Point, Self::Point);
    /// Creates a box from its minimum and maximum corners.
    fn between(min: Self::Vector, max: Self::Vector) -> Self;
    /// Returns the minimum and maximum corners.
    fn ends(self) -> (Self::Vector, Self::Vector);
    /// Returns the box with its corners sorted, which they are not after a negative size. A NaN is kept.
    fn ordered(self) -> Self;
    /// Whether no coordinate is NaN or infinite.
    fn is_finite(self) -> bool;
    /// Whether the box is [ordered](Self::ordered), and its size is finite. The test is quicker than ordering the box.
    #[inline]
    fn is_proper(self) -> bool {
        let (min, max) = self.ends();
        let size = max - min;
        size.is_finite() && size.min(Self::Vector::default()) == Self::Vector::default()
    }

    /// Returns the largest absolute value of any coordinate.
    fn magnitude(self) -> f32;
    /// Compares two boxes like `==`, but without a branch for each side.
    fn same(self, other: Self) -> bool {
        self == other
    }
    /// Returns the smallest box around both boxes.
    fn union(self, other: Self) -> Self;
    /// Whether the two boxes share a point.
    fn overlaps(self, other: Self) -> bool;
    /// Returns the greatest distance by which a side of this box lies outside `inner`. Negative if every side is
    /// inside.
    fn overhang(self, inner: Self) -> f32;

    /// Returns the box grown by `margin` on every side.
    #[inline]
    fn widened(self, margin: f32) -> Self {
        let (min, max) = self.ends();
        let margin = Self::Vector::splat(margin);
        Self::between(min - margin, max + margin)
    }

    /// Returns the distance from the box to `point`, which is zero for a point inside.
    #[inline]
    fn distance_to(self, point: Self::Vector) -> f32 {
        let (min, max) = self.ends();
        (point - point.max(min).min(max)).to_3d().length()
    }

    /// Whether the box `mover` touches this box at any time while it moves by `motion`.
    #[inline]
    fn is_swept(self, mover: Self, motion: Self::Vector) -> bool {
        // Growing this box by the mover's reduces the problem to a ray from the origin.
        let (min, max) = self.ends();
        let (mover_min, mover_max) = mover.ends();
        let least = min - mover_max;
        let most = max - mover_min;

        // The slab test: intersect the fractions of `motion` during which the boxes overlap on each axis.
        let mut enters = 0.0_f32;
        let mut leaves = 1.0_f32;
        for axis in 0..Self::Vector::AXES {
            // On an axis with no motion, these are infinite, or a NaN that `max` and `min` ignore.
            let [first, last] = [least[axis], most[axis]].map(|it| it / motion[axis]);
            let [first, last] = if motion[axis].is_sign_negative() { [last, first] } else { [first, last] };
            enters = enters.max(first);
            leaves = leaves.min(last);
        }
        enters <= leaves
    }
}
