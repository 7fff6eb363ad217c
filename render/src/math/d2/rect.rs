use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

/// An axis-aligned rectangle. It includes its edges, so a single point is a rectangle too.
///
/// ```
/// use fanlight_render::{Rect, glam::vec2};
///
/// let room = Rect::new(10.0, 10.0, 80.0, 40.0);
/// assert_eq!(room.center(), vec2(50.0, 30.0));
/// assert!(room.contains(vec2(90.0, 50.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Rect {
    /// The infinite rectangle that covers the whole plane.
    pub const EVERYTHING: Self = Self { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

    /// Creates a rectangle from its top-left corner and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// Creates a rectangle from its top-left corner and its size, as vectors.
    #[inline]
    pub fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// Creates a rectangle from its center and its full width and height.
    #[inline]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// Creates a rectangle from any two opposite corners. A NaN in either corner stays in the result.
    #[inline]
    pub fn from_corners(a: Vec2, b: Vec2) -> Self {
        let sides = Vec4::from((a, b));
        let sides = Vec4::select(sides.xyxy().cmple(sides.zwzw()), sides, sides.zwxy());
        Self { min: sides.xy(), max: sides.zw() }
    }

    /// Returns the smallest rectangle around `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Returns the width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Returns the point in the middle of the rectangle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Returns the corners in the order top left, top right, bottom left, bottom right.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), Vec2::new(self.min.x, self.max.y), self.max]
    }

    /// Returns the corners clockwise from the top left, as a polygon.
    pub fn outline(self) -> [Vec2; 4] {
        let [a, b, c, d] = self.corners();
        [a, b, d, c]
    }

    /// Returns whether every coordinate is finite: neither NaN nor infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// Returns whether `point` is inside the rectangle or on an edge.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }

    /// Returns whether all of `other` is inside the rectangle or on an edge.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Returns whether the two rectangles share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// Returns the area that the two rectangles share, or `None` if they do not even touch.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.overlaps(other).then(|| Self { min: self.min.max(other.min), max: self.max.min(other.max) })
    }

    /// Returns the smallest rectangle around both rectangles.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the rectangle grown by `margin` on every side, or shrunk if `margin` is negative.
    #[inline]
    #[must_use]
    pub fn inflated(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns the rectangle moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// Applies `matrix` to the rectangle, and returns the smallest axis-aligned rectangle around the result.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: &Affine2) -> Self {
        let edges = Vec4::from((self.min, self.max));
        let axes = Vec4::from(matrix.matrix2.to_cols_array());

        // Each side of the box adds to each world axis on its own, so the extremes add up too.
        let low = edges.xxyy() * axes;
        let high = edges.zzww() * axes;
        let least = low.min(high);
        let most = low.max(high);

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
