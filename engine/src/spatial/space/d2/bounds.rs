//! [`Rect`] as the bounding box of 2D.

use fanlight_render::{
    Rect,
    glam::{Vec2, Vec4, Vec4Swizzles},
};

use crate::spatial::space::Bounds;

/// Negates the maximum corner of a box's [`lanes`], so that one comparison tests all four sides for being further out.
pub(super) const OUTWARD: Vec4 = Vec4::new(1.0, 1.0, -1.0, -1.0);

/// Returns `rect` as the SIMD vector `[min.x, min.y, max.x, max.y]`.
#[inline]
pub(super) fn lanes(rect: Rect) -> Vec4 {
    Vec4::new(rect.min.x, rect.min.y, rect.max.x, rect.max.y)
}

impl Bounds for Rect {
    type Point = [f32; 2];
    type Vector = Vec2;

    const EVERYTHING: Self = Self::EVERYTHING;

    #[inline]
    fn from_extremes(min: [f32; 2], max: [f32; 2]) -> Self {
        Self { min: Vec2::from(min), max: Vec2::from(max) }
    }

    #[inline]
    fn extremes(self) -> ([f32; 2], [f32; 2]) {
        (self.min.into(), self.max.into())
    }

    #[inline]
    fn between(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    #[inline]
    fn ends(self) -> (Vec2, Vec2) {
        (self.min, self.max)
    }

    #[inline]
    fn ordered(self) -> Self {
        Self::from_corners(self.min, self.max)
    }

    #[inline]
    fn is_finite(self) -> bool {
        lanes(self).is_finite()
    }

    #[inline]
    fn is_proper(self) -> bool {
        // The lanes hold the size and then its negation, so one comparison covers both limits.
        let size = lanes(self).zwxy() - lanes(self);
        size.cmple(Vec4::new(f32::MAX, f32::MAX, 0.0, 0.0)).all()
    }

    fn magnitude(self) -> f32 {
        lanes(self).abs().max_element()
    }

    #[inline]
    fn same(self, other: Self) -> bool {
        lanes(self).cmpeq(lanes(other)).all()
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self { min: lanes(self).min(lanes(other)).xy(), max: lanes(self).max(lanes(other)).zw() }
    }

    #[inline]
    fn overlaps(self, other: Self) -> bool {
        Vec4::from((self.min, other.min)).cmple(Vec4::from((other.max, self.max))).all()
    }

    #[inline]
    fn overhang(self, inner: Self) -> f32 {
        ((lanes(inner) - lanes(self)) * OUTWARD).max_element()
    }
}
