//! [`Aabb`] as the bounding box of 3D.

use fanlight_render::{
    d3::Aabb,
    glam::{Vec3, Vec3A},
};

use crate::spatial::space::Bounds;

impl Bounds for Aabb {
    type Point = [f32; 3];
    type Vector = Vec3;

    const EVERYTHING: Self = Self::EVERYTHING;

    #[inline]
    fn from_extremes(min: [f32; 3], max: [f32; 3]) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    #[inline]
    fn extremes(self) -> ([f32; 3], [f32; 3]) {
        (self.min.into(), self.max.into())
    }

    #[inline]
    fn between(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    #[inline]
    fn ends(self) -> (Vec3, Vec3) {
        (self.min, self.max)
    }

    #[inline]
    fn ordered(self) -> Self {
        Self::from_corners(self.min, self.max)
    }

    #[inline]
    fn is_finite(self) -> bool {
        self.is_finite()
    }

    fn magnitude(self) -> f32 {
        self.min.abs().max(self.max.abs()).max_element()
    }

    #[inline]
    fn same(self, other: Self) -> bool {
        (Vec3A::from(self.min).cmpeq(other.min.into()) & Vec3A::from(self.max).cmpeq(other.max.into())).all()
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        self.union(other)
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        self.overlaps(other)
    }

    #[inline]
    fn overhang(self, inner: Self) -> f32 {
        (inner.min - self.min).max(self.max - inner.max).max_element()
    }
}
