//! The operations on vectors that generic code needs.

use std::{
    fmt::Debug,
    ops::{Add, AddAssign, Index, Mul, Sub},
};

use crate::base::Saveable;
use fanlight_render::glam::{Vec2, Vec3};

/// A 2D or 3D point or offset. The methods forward to glam's methods of the same names.
pub trait Vector:
    Copy
    + Debug
    + Default
    + Saveable
    + PartialEq
    + Send
    + Sync
    + Add<Output = Self>
    + AddAssign
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Mul<f32, Output = Self>
    + Index<usize, Output = f32>
    + 'static
{
    /// The number of dimensions.
    const AXES: usize;
    fn splat(value: f32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn lerp(self, other: Self, amount: f32) -> Self;
    fn is_finite(self) -> bool;
    fn normalize_and_length(self) -> (Self, f32);
    /// Converts the vector to 3D. A 2D vector gets a z of zero.
    fn to_3d(self) -> Vec3;
}

macro_rules! vectors {
    ($($type:ty: $axes:literal, $to_3d:expr;)*) => {$(
        impl Vector for $type {
            const AXES: usize = $axes;

            #[inline]
            fn splat(value: f32) -> Self {
                Self::splat(value)
            }

            #[inline]
            fn min(self, other: Self) -> Self {
                self.min(other)
            }

            #[inline]
            fn max(self, other: Self) -> Self {
                self.max(other)
            }

            #[inline]
            fn lerp(self, other: Self, amount: f32) -> Self {
                self.lerp(other, amount)
            }

            #[inline]
            fn is_finite(self) -> bool {
                self.is_finite()
            }

            fn normalize_and_length(self) -> (Self, f32) {
                self.normalize_and_length()
            }

            #[inline]
            fn to_3d(self) -> Vec3 {
                $to_3d(self)
            }
        }
    )*};
}

vectors! {
    Vec2: 2, |it: Vec2| it.extend(0.0);
    Vec3: 3, Vec3::from;
}
