use std::{
    fmt::Debug,
    ops::{Add, AddAssign, Index, Mul, Sub},
};

use fanlight_render::glam::{Vec2, Vec3};

/// A point or an offset. The methods are glam's own.
pub trait Vector:
    Copy
    + Debug
    + Default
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
    const AXES: usize;
    fn splat(value: f32) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn lerp(self, other: Self, amount: f32) -> Self;
    fn is_finite(self) -> bool;
    fn normalize_and_length(self) -> (Self, f32);
    /// With a z of zero if it has none.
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
