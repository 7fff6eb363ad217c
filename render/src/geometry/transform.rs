use glam::{Affine2, Mat2, Vec2};

/// A placement in the plane: scale first, then rotate, then move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the origin goes.
    pub position: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Along each local axis. A negative factor mirrors.
    pub scale: Vec2,
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Only moves.
    pub const fn at(position: Vec2) -> Self {
        Self { position, rotation: 0.0, scale: Vec2::ONE }
    }

    /// With this clockwise rotation, in radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With this scale.
    #[must_use]
    pub const fn with_scale(self, scale: Vec2) -> Self {
        Self { scale, ..self }
    }

    /// The same placement as a matrix.
    #[inline]
    pub fn matrix(&self) -> Affine2 {
        if self.rotation == 0.0 {
            // Most things never turn, and the sine would be most of the cost of moving them.
            Affine2::from_mat2_translation(Mat2::from_diagonal(self.scale), self.position)
        } else {
            Affine2::from_scale_angle_translation(self.scale, self.rotation, self.position)
        }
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

/// The least and the most that `matrix` lengthens a line, over all directions.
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
    fn stretch_ignores_rotation_and_mirroring() {
        let matrix = Transform::IDENTITY.with_scale(vec2(-3.0, 0.5)).with_rotation(1.0).matrix();
        let (least, most) = stretch(&(matrix * Affine2::from_angle(0.4)));
        assert!((least - 0.5).abs() < 1e-5 && (most - 3.0).abs() < 1e-5);
    }
}
