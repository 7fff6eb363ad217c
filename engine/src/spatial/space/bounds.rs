use std::fmt::Debug;

use super::vector::Vector;

/// An axis-aligned box, edges included.
pub trait Bounds: Copy + Debug + PartialEq + Send + Sync + 'static {
    /// A corner, for the R-tree.
    type Point: rstar::Point<Scalar = f32> + Send + Sync;

    /// A corner, for arithmetic.
    type Vector: Vector;

    /// All of space.
    const EVERYTHING: Self;

    /// From the least and the greatest corner.
    fn from_extremes(min: Self::Point, max: Self::Point) -> Self;
    /// The least and the greatest corner.
    fn extremes(self) -> (Self::Point, Self::Point);
    /// From the least and the greatest corner.
    fn between(min: Self::Vector, max: Self::Vector) -> Self;
    /// The least and the greatest corner.
    fn ends(self) -> (Self::Vector, Self::Vector);
    /// With its corners in order, as they are not after a negative size. Keeps a NaN.
    fn ordered(self) -> Self;
    /// Whether no coordinate is NaN or infinite.
    fn is_finite(self) -> bool;
    /// The largest distance of a side from the origin.
    fn magnitude(self) -> f32;
    /// `==`, without a branch for each side.
    fn same(self, other: Self) -> bool {
        self == other
    }
    /// The box around both.
    fn union(self, other: Self) -> Self;
    /// Whether the two share a point.
    fn overlaps(self, other: Self) -> bool;
    /// How far the side that sticks out most is outside `inner`. Negative if all are inside.
    fn overhang(self, inner: Self) -> f32;

    /// Grown by `margin` on every side.
    #[inline]
    fn widened(self, margin: f32) -> Self {
        let ((min, max), margin) = (self.ends(), Self::Vector::splat(margin));
        Self::between(min - margin, max + margin)
    }

    /// Whether `mover` touches it on its way by `motion`.
    #[inline]
    fn is_swept(self, mover: Self, motion: Self::Vector) -> bool {
        let ((min, max), (mover_min, mover_max)) = (self.ends(), mover.ends());
        let (least, most, mut enters, mut leaves) = (min - mover_max, max - mover_min, 0.0_f32, 1.0_f32);
        for axis in 0..Self::Vector::AXES {
            // Along an axis that it does not move on, these are infinite, or a NaN that is passed over.
            let [first, last] = [least[axis], most[axis]].map(|it| it / motion[axis]);
            let [first, last] = if motion[axis].is_sign_negative() { [last, first] } else { [first, last] };
            (enters, leaves) = (enters.max(first), leaves.min(last));
        }
        enters <= leaves
    }
}

/// The part of the world that a view sees.
pub trait Volume<B>: Copy + Send + Sync {
    /// Widened by `pixels` on every side.
    fn padded(&self, pixels: f32) -> Self;
    /// Whether any of `bounds` may be inside. It may err toward yes.
    fn touches(&self, bounds: B) -> bool;
    /// A slower test, which turns away more of what passes [`touches`](Self::touches).
    fn closer_test(&self) -> Option<impl Fn(B) -> bool + Copy> {
        None::<fn(B) -> bool>
    }
    /// The size of a pixel in the world, as far away as `bounds` is.
    fn units_per_pixel(&self, bounds: B) -> f32;
}
