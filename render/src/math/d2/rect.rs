use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

/// An axis-aligned rectangle. Its edges belong to it, so a single point is a rectangle too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Rect {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Rect {
    /// The whole plane.
    pub const EVERYTHING: Self = Self { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

    /// From the top-left corner and the size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// From the top-left corner and the size.
    #[inline]
    pub fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// From the middle and the whole size.
    #[inline]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// From any two opposite corners. A NaN in either stays in the result.
    #[inline]
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        let sides = Vec4::from((a, b));
        let sides = Vec4::select(sides.xyxy().cmple(sides.zwzw()), sides, sides.zwxy());
        Self { min: sides.xy(), max: sides.zw() }
    }

    /// The smallest rectangle around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Top left, top right, bottom left, bottom right.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), Vec2::new(self.min.x, self.max.y), self.max]
    }

    /// Its corners clockwise from the top left.
    pub fn outline(self) -> [Vec2; 4] {
        let [a, b, c, d] = self.corners();
        [a, b, d, c]
    }

    /// Whether no coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Whether `point` is inside or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Whether all of `other` is inside or on an edge.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Whether the two share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The part that the two share.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| Self { min: self.min.max(other.min), max: self.max.min(other.max) })
    }

    /// The smallest rectangle around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Grown by `margin` on every side, or shrunk if that is negative.
    #[inline]
    #[must_use]
    pub fn inflated(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The smallest rectangle around this one once `matrix` has been applied to it.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: &Affine2) -> Self {
        let (edges, axes) = (Vec4::from((self.min, self.max)), Vec4::from(matrix.matrix2.to_cols_array()));
        // Each side of the box adds to each world axis on its own, so the extremes add up too.
        let [low, high] = [edges.xxyy() * axes, edges.zzww() * axes];
        let (least, most) = (low.min(high), low.max(high));
        let sums = Vec4::from((least.xy(), most.xy()))
            + Vec4::from((least.zw(), most.zw()))
            + matrix.translation.xyxy();
        Self { min: sums.xy(), max: sums.zw() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    #[test]
    fn a_transformed_rectangle_is_the_box_around_its_transformed_corners() {
        let rect = Rect::new(3.0, -4.0, 10.0, 2.0);
        let matrix = Affine2::from_scale_angle_translation(vec2(-2.0, 0.5), 0.7, vec2(5.0, 6.0));
        let expected = Rect::around(rect.corners().map(|corner| matrix.transform_point2(corner))).unwrap();
        let actual = rect.transformed(&matrix);
        assert!(actual.min.abs_diff_eq(expected.min, 1e-4) && actual.max.abs_diff_eq(expected.max, 1e-4));
    }

    #[test]
    fn touching_rectangles_share_their_edge() {
        let left = Rect::new(0.0, 0.0, 1.0, 1.0);
        assert_eq!(left.intersection(left.translated(Vec2::X)), Some(Rect::new(1.0, 0.0, 0.0, 1.0)));
        assert_eq!(left.intersection(left.translated(vec2(1.5, 0.0))), None);
    }

    #[test]
    fn corners_are_put_in_order_without_hiding_a_nan() {
        assert_eq!(Rect::from_corners(vec2(4.0, 1.0), vec2(2.0, 3.0)), Rect::new(2.0, 1.0, 2.0, 2.0));
        assert!(!Rect::from_corners(Vec2::NAN, Vec2::ONE).is_finite());
        assert!(!Rect::from_corners(Vec2::ONE, Vec2::NAN).is_finite());
    }
}
