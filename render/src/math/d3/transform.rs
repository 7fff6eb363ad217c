use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3, Vec3A};

/// A 3D position, rotation, scale and skew. A point is scaled first, then skewed, rotated and translated.
///
/// ```
/// use fanlight_render::{d3::Transform3d, glam::{Vec3, vec3}};
///
/// let transform = Transform3d::at(vec3(0.0, 1.0, 0.0)).with_scale(Vec3::splat(2.0));
/// assert_eq!(transform.matrix().transform_point3(Vec3::X), vec3(2.0, 1.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform3d {
    /// The translation in meters: the point that the local origin is moved to. The default is zero.
    pub position: Vec3,
    /// The rotation, as a unit quaternion. The default is no rotation.
    pub rotation: Quat,
    /// The scale factor along each local axis, 1 by default. A negative factor mirrors.
    pub scale: Vec3,
    /// The shear: the distance that a point slides along x for each unit of its y, along x for each unit of its z, and
    /// along y for each unit of its z. The default is zero. Skew lets a transform represent any affine matrix.
    pub skew: Vec3,
}

impl Transform3d {
    /// The transform that changes nothing, which is also the default.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// Creates a transform that only translates to `position`.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE, skew: Vec3::ZERO }
    }

    /// Returns the transform with this rotation, which is a unit quaternion.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Returns the transform with this scale factor along each local axis.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Returns the transform turned upright, with its negative z axis toward the point `target`.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        self.with_rotation(looking(target - self.position, Vec3::Y))
    }

    /// Returns the transform as an affine matrix.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        let Mat3A { x_axis: x, y_axis: y, z_axis: z } = Mat3A::from_quat(self.rotation);
        let skew = self.skew;

        Affine3A::from_cols(
            x * self.scale.x,
            (y + x * skew.x) * self.scale.y,
            (z + x * skew.y + y * skew.z) * self.scale.z,
            self.position.into(),
        )
    }

    /// Decomposes an affine matrix into a transform. A matrix that mirrors gives a negative `scale.z`.
    pub fn from_matrix(matrix: &Affine3A) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3.into();

        // Gram-Schmidt gives the rotation's three axes. An axis of no length takes its direction from the others.
        let first = x.normalize_or(y.cross(z).normalize_or(Vec3::X));
        let spare = z.cross(first).normalize_or(first.any_orthonormal_vector());
        let second = y.reject_from_normalized(first).normalize_or(spare);
        let third = first.cross(second);

        let scale = Vec3::new(x.dot(first), y.dot(second), z.dot(third));
        let skew = Vec3::new(y.dot(first) / scale.y, z.dot(first) / scale.z, z.dot(second) / scale.z);

        Self {
            position: matrix.translation.into(),
            rotation: Quat::from_mat3(&Mat3::from_cols(first, second, third)).normalize(),
            scale,
            // A tiny skew is only rounding error in axes that are perpendicular.
            skew: skew.map(|it| if it.is_finite() && it.abs() > 1e-6 { it } else { 0.0 }),
        }
    }
}

impl Default for Transform3d {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Transform3d {
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

/// Returns the rotation that points negative z along `direction`, with y as near to `up` as it can be. If `direction`
/// is parallel to `up`, the world's negative z is at the top.
pub fn looking(direction: Vec3, up: Vec3) -> Quat {
    let back = (-direction).normalize_or(Vec3::Z);
    let right = up.cross(back).normalize_or(Vec3::NEG_Z.cross(back).normalize_or(Vec3::X));
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize()
}

/// Returns the least factor by which `matrix` scales a length, over all directions. If the matrix has a skew, the
/// result is a lower bound, and may be a little too small.
pub fn least_stretch(matrix: &Affine3A) -> f32 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
    let squares = Vec3A::new(x.length_squared(), y.length_squared(), z.length_squared());

    // If the axes are perpendicular, the shortest gives the answer.
    let leaning = Vec3A::new(x.dot(y), x.dot(z), y.dot(z)).abs().element_sum();
    if leaning <= squares.min_element() * 1e-5 {
        return squares.min_element().sqrt();
    }

    // The least stretch is one over the inverse's greatest, which the largest row sum of its Gram matrix bounds.
    let rows = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
    let largest = ((rows.transpose() * rows).abs() * Vec3A::ONE).max_element();
    matrix.matrix3.determinant().abs() / largest.sqrt().max(f32::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    fn tilted(scale: Vec3) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            scale,
            Quat::from_axis_angle(vec3(0.0, 0.6, 0.8), 2.0),
            Vec3::ONE,
        )
    }

    #[test]
    fn a_sheared_mirrored_or_flat_matrix_survives_a_trip_through_a_transform() {
        let sheared = tilted(vec3(1.0, 3.0, 0.5)) * tilted(vec3(-2.0, 1.0, 1.0));
        for matrix in [sheared, tilted(vec3(0.0, 1.0, 2.0)), tilted(vec3(1.0, 0.0, 2.0)), tilted(Vec3::ZERO)]
        {
            assert!(Transform3d::from_matrix(&matrix).matrix().abs_diff_eq(matrix, 1e-5), "{matrix}");
        }
    }

    #[test]
    fn no_line_is_stretched_less_than_the_least_stretch() {
        assert!((least_stretch(&tilted(vec3(-3.0, 0.5, 2.0))) - 0.5).abs() < 1e-5);
        let sheared = tilted(vec3(1.0, 3.0, 0.5)) * tilted(Vec3::ONE);
        assert!((0.4..=0.5).contains(&least_stretch(&sheared)));
    }

    #[test]
    fn looking_turns_negative_z_that_way_even_straight_down() {
        for way in [Vec3::X, Vec3::Z, Vec3::NEG_Y, vec3(0.6, 0.8, 0.0)] {
            assert!((looking(way, Vec3::Y) * Vec3::NEG_Z).abs_diff_eq(way, 1e-6));
        }
    }
}
