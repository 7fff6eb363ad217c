use glam::{Affine2, Mat2, Vec2};

/// A 2D position, rotation, scale and skew. A point is scaled first, then skewed, rotated and translated.
///
/// ```
/// use fanlight_render::{Transform, glam::vec2};
///
/// let transform = Transform::at(vec2(10.0, 0.0)).with_scale(vec2(2.0, 2.0));
/// assert_eq!(transform.matrix().transform_point2(vec2(1.0, 1.0)), vec2(12.0, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Transform {
    /// The translation: the point that the local origin is moved to. The default is zero.
    pub position: Vec2,
    /// The clockwise rotation in radians. The default is 0.
    pub rotation: f32,
    /// The scale factor along each local axis, 1 by default. A negative factor mirrors.
    pub scale: Vec2,
    /// The shear: the distance that a point slides along x for each unit of its y. The default is 0. Skew lets a
    /// transform represent any affine matrix.
    pub skew: f32,
}

impl Transform {
    /// The transform that changes nothing, which is also the default.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Creates a transform that only translates to `position`.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE, skew: 0.0 }
    }

    /// Returns the transform with this clockwise rotation, in radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Returns the transform with this scale factor along each local axis.
    #[must_use]
    pub const fn with_scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// Returns the transform as an affine matrix.
    #[inline]
    pub fn matrix(&self) -> Affine2 {
        let upright = Mat2::from_cols_array(&[self.scale.x, 0.0, self.skew * self.scale.y, self.scale.y]);

        // Most things never turn, and the sine would be most of the cost of moving them.
        let linear = if self.rotation == 0.0 { upright } else { Mat2::from_angle(self.rotation) * upright };
        Affine2::from_mat2_translation(linear, self.position)
    }

    /// Decomposes an affine matrix into a transform. A matrix that mirrors gives a negative `scale.y`.
    ///
    /// A matrix that squashes the plane onto a line keeps only its x axis, if that has any length.
    pub fn from_matrix(matrix: &Affine2) -> Self {
        let x = matrix.matrix2.x_axis;
        let y = matrix.matrix2.y_axis;

        // The x axis gives the rotation. If it has no length, the y axis gives it.
        let along = x.normalize_or((-y.perp()).normalize_or(Vec2::X));
        let scale = Vec2::new(x.length(), along.perp_dot(y));
        let skew = if scale.y == 0.0 { 0.0 } else { along.dot(y) / scale.y };

        Self { position: matrix.translation, rotation: along.to_angle(), scale, skew }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec2> for Transform {
    fn from(position: Vec2) -> Self {
        Self::at(position)
    }
}

/// Returns the least and the greatest factor by which `matrix` scales a length, over all directions. These are its
/// singular values.
pub fn stretch(matrix: &Affine2) -> (f32, f32) {
    let [a, b, c, d] = matrix.matrix2.to_cols_array();

    // A 2x2 matrix is the sum of a scaled rotation and a scaled reflection.
    let rotation = Vec2::new(a + d, b - c).length() * 0.5;
    let reflection = Vec2::new(a - d, b + c).length() * 0.5;
    ((rotation - reflection).abs(), rotation + reflection)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec2;

    #[test]
    fn a_positive_rotation_turns_right_into_down() {
        let turned = Transform::at(vec2(10.0, 0.0)).with_rotation(std::f32::consts::FRAC_PI_2).matrix();
        assert!(turned.transform_point2(Vec2::X).abs_diff_eq(vec2(10.0, 1.0), 1e-6));
    }

    #[test]
    fn a_sheared_or_mirrored_matrix_survives_a_trip_through_a_transform() {
        for columns in [[1.0, 0.5, -2.0, 3.0], [-1.0, 0.0, 0.7, 2.0], [0.0, 0.0, 1.0, 1.0], [0.0; 4]] {
            let matrix = Affine2::from_mat2_translation(Mat2::from_cols_array(&columns), vec2(4.0, 5.0));
            assert!(Transform::from_matrix(&matrix).matrix().abs_diff_eq(matrix, 1e-5), "{matrix}");
        }
    }

    #[test]
    fn stretch_ignores_rotation_and_mirroring() {
        let matrix = Transform::IDENTITY.with_scale(vec2(-3.0, 0.5)).with_rotation(1.0).matrix();
        let (least, most) = stretch(&(matrix * Affine2::from_angle(0.4)));
        assert!((least - 0.5).abs() < 1e-5 && (most - 3.0).abs() < 1e-5);
    }
}
