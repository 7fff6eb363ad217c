use glam::{Affine3A, BVec3, Vec3, Vec3A};

/// An axis-aligned bounding box. It includes its faces, so a single point is a box too.
///
/// ```
/// use fanlight_render::{d3::Aabb, glam::{Vec3, vec3}};
///
/// let bounds = Aabb::from_center_size(Vec3::ZERO, vec3(2.0, 4.0, 2.0));
/// assert!(bounds.contains(vec3(0.0, 2.0, 0.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Aabb {
    /// The corner with the least x, y and z.
    pub min: Vec3,
    /// The corner with the greatest x, y and z.
    pub max: Vec3,
}

impl Aabb {
    /// The infinite box that covers all of space.
    pub const EVERYTHING: Self = Self { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

    /// Creates a box from its center and its full size along each axis.
    #[inline]
    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// Creates a box from any two opposite corners. A NaN in either corner stays in the result.
    #[inline]
    pub fn from_corners(a: Vec3, b: Vec3) -> Self {
        let ordered = a.cmple(b);
        Self { min: Vec3::select(ordered, a, b), max: Vec3::select(ordered, b, a) }
    }

    /// Returns the smallest box around a sphere.
    #[inline]
    pub fn around_sphere(center: Vec3, radius: f32) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    /// Returns the smallest box around `points`, or `None` if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Returns the box's length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Returns the point in the middle of the box.
    #[inline]
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Returns the eight corners. Bits 0, 1 and 2 of a corner's index are set if its x, y and z come from `max`.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|it| {
            Vec3::select(BVec3::new(it & 1 > 0, it & 2 > 0, it & 4 > 0), self.max, self.min)
        })
    }

    /// Returns the two ends of each of the twelve edges.
    pub fn edges(self) -> impl Iterator<Item = [Vec3; 2]> {
        let corners = self.corners();
        let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
        pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(|end| corners[end]))
    }

    /// Returns whether every coordinate is finite: neither NaN nor infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        Vec3A::from(self.min).is_finite() & Vec3A::from(self.max).is_finite()
    }

    /// Returns whether `point` is inside the box or on a face.
    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Returns whether all of `other` is inside the box or on a face.
    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Returns whether the two boxes share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (Vec3A::from(self.min).cmple(other.max.into()) & Vec3A::from(other.min).cmple(self.max.into())).all()
    }

    /// Returns the smallest box around both boxes.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the box grown by `margin` on every side, or shrunk if `margin` is negative.
    #[inline]
    #[must_use]
    pub fn inflated(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Applies `matrix` to the box, and returns the smallest axis-aligned box around the result.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        let center = matrix.transform_point3a(self.center().into());
        let half = matrix.matrix3.abs() * (Vec3A::from(self.size()) * 0.5);
        Self { min: (center - half).into(), max: (center + half).into() }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    #[test]
    fn a_transformed_box_is_the_box_around_its_transformed_corners() {
        let bounds = Aabb { min: vec3(1.0, -2.0, 3.0), max: vec3(2.0, 5.0, 3.5) };
        let turn = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 1.0);
        let matrix = Affine3A::from_scale_rotation_translation(vec3(-2.0, 0.5, 3.0), turn, Vec3::ONE);
        let expected = Aabb::around(bounds.corners().map(|it| matrix.transform_point3(it))).unwrap();
        let actual = bounds.transformed(&matrix);
        assert!(actual.min.abs_diff_eq(expected.min, 1e-4) && actual.max.abs_diff_eq(expected.max, 1e-4));
        assert_eq!(bounds.edges().map(|[from, to]| from.distance(to)).sum::<f32>(), 34.0);
    }
}
