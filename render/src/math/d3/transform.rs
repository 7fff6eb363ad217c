use glam::{Affine3A, Mat3, Mat3A, Quat, Vec3, Vec3A};

/// A placement in space: scale first, then skew, then rotate, then move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform3d {
    /// Where the origin goes.
    pub position: Vec3,
    /// Of length 1.
    pub rotation: Quat,
    /// Along each local axis. A negative factor mirrors.
    pub scale: Vec3,
    /// How far a point slides along x for each unit of its y, along x for its z, and along y for its z. With this,
    /// any affine matrix is a transform.
    pub skew: Vec3,
}

impl Transform3d {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// Only moves.
    pub const fn at(position: Vec3) -> Self {
        Self { position, rotation: Quat::IDENTITY, scale: Vec3::ONE, skew: Vec3::ZERO }
    }

    /// With this rotation.
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// With this scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// Upright, with its negative z axis toward `target`.
    #[must_use]
    pub fn looking_at(self, target: Vec3) -> Self {
        self.with_rotation(looking(target - self.position, Vec3::Y))
    }

    /// The same placement as a matrix.
    #[inline]
    pub fn matrix(&self) -> Affine3A {
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, skew) = (Mat3A::from_quat(self.rotation), self.skew);
        Affine3A::from_cols(
            x * self.scale.x,
            (y + x * skew.x) * self.scale.y,
            (z + x * skew.y + y * skew.z) * self.scale.z,
            self.position.into(),
        )
    }

    /// The transform whose matrix this is. A mirror image gets a negative `scale.z`.
    pub fn from_matrix(matrix: &Affine3A) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3.into();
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
            // What is left of square axes is only rounding.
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

/// The rotation that turns negative z along `direction`, and y as near to `up` as it can be. Looking straight along
/// `up`, it puts negative z at the top.
pub fn looking(direction: Vec3, up: Vec3) -> Quat {
    let back = (-direction).normalize_or(Vec3::Z);
    let right = up.cross(back).normalize_or(Vec3::NEG_Z.cross(back).normalize_or(Vec3::X));
    Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize()
}

/// The least that `matrix` lengthens a line, over all directions. With a skew, it may be a little less than that.
pub fn least_stretch(matrix: &Affine3A) -> f32 {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = matrix.matrix3;
    let squares = Vec3A::new(x.length_squared(), y.length_squared(), z.length_squared());
    let leaning = Vec3A::new(x.dot(y), x.dot(z), y.dot(z)).abs().element_sum();
    if leaning <= squares.min_element() * 1e-5 {
        return squares.min_element().sqrt();
    }
    // One over the inverse's greatest stretch, which its Gram matrix's largest row sum bounds.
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
