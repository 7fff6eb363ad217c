use glam::{Affine3A, BVec3, Vec3, Vec3A};

/// An axis-aligned box. Its faces belong to it, so a single point is a box too.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The least corner.
    pub min: Vec3,
    /// The greatest corner.
    pub max: Vec3,
}

impl Aabb {
    /// All of space.
    pub const EVERYTHING: Self = Self { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

    /// From the middle and the whole size.
    #[inline]
    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    /// From any two opposite corners. A NaN in either stays in the result.
    #[inline]
    pub fn from_corners(a: Vec3, b: Vec3) -> Self {
        let ordered = a.cmple(b);
        Self { min: Vec3::select(ordered, a, b), max: Vec3::select(ordered, b, a) }
    }

    /// The box around a ball.
    #[inline]
    pub fn around_sphere(center: Vec3, radius: f32) -> Self {
        Self { min: center - radius, max: center + radius }
    }

    /// The smallest box around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// Its length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// Bits 0, 1 and 2 of a corner's number say whether its x, y and z are the greatest.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|it| {
            Vec3::select(BVec3::new(it & 1 > 0, it & 2 > 0, it & 4 > 0), self.max, self.min)
        })
    }

    /// The ends of each edge.
    pub fn edges(self) -> impl Iterator<Item = [Vec3; 2]> {
        let corners = self.corners();
        let pairs = (0..8).flat_map(|from| [1, 2, 4].map(|axis| [from, from | axis]));
        pairs.filter(|[from, to]| from != to).map(move |ends| ends.map(|end| corners[end]))
    }

    /// Whether no coordinate is NaN or infinite.
    #[inline]
    pub fn is_finite(self) -> bool {
        Vec3A::from(self.min).is_finite() & Vec3A::from(self.max).is_finite()
    }

    /// Whether `point` is inside or on a face.
    #[inline]
    pub fn contains(self, point: Vec3) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Whether all of `other` is inside or on a face.
    pub fn encloses(self, other: Self) -> bool {
        self.contains(other.min) && self.contains(other.max)
    }

    /// Whether the two share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        (Vec3A::from(self.min).cmple(other.max.into()) & Vec3A::from(other.min).cmple(self.max.into())).all()
    }

    /// The smallest box around both.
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

    /// The smallest box around this one once `matrix` has been applied to it.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: &Affine3A) -> Self {
        let (center, half) = (matrix.transform_point3a(self.center().into()), Vec3A::from(self.size()) * 0.5);
        let half = matrix.matrix3.abs() * half;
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
