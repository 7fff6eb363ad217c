//! 2D transforms and matrices.

use fanlight_render::{
    Rect, Transform,
    glam::{Affine2, Vec2, Vec2Swizzles, Vec4},
    internal::stretch,
};

use super::Space2d;
use crate::spatial::space::Coordinates;

impl Coordinates for Space2d {
    type Vector = Vec2;
    type Bounds = Rect;
    type Transform = Transform;
    type Matrix = Affine2;
    type PackedMatrix = [f32; 6];

    const IDENTITY: Affine2 = Affine2::IDENTITY;

    #[inline]
    fn matrix(transform: &Transform) -> Affine2 {
        transform.matrix()
    }

    fn transform(matrix: &Affine2, near: &Transform) -> Transform {
        // Decomposing would add rounding errors to a rotation and scale that have not changed.
        if matrix.matrix2 == near.matrix().matrix2 {
            return Transform { position: matrix.translation, ..*near };
        }

        // Flipping either axis gives a mirror image, so x keeps the sign that it has in `near`.
        let flip = Vec2::new(near.scale.x.signum(), 1.0);
        let unflipped = Transform::from_matrix(&(*matrix * Affine2::from_scale(flip)));
        unflipped.with_scale(unflipped.scale * flip)
    }

    #[inline]
    fn move_to(transform: &mut Transform, matrix: &mut [f32; 6], position: Vec2) {
        transform.position = position;
        matrix[4] = position.x;
        matrix[5] = position.y;
    }

    #[inline]
    fn pack(matrix: &Affine2) -> [f32; 6] {
        matrix.to_cols_array()
    }

    #[inline]
    fn unpack(packed: &[f32; 6]) -> Affine2 {
        Affine2::from_cols_array(packed)
    }

    #[inline]
    fn compose(outer: &Affine2, inner: &Affine2) -> Affine2 {
        *outer * *inner
    }

    fn invert(matrix: &Affine2) -> Option<Affine2> {
        matrix.matrix2.determinant().is_normal().then(|| matrix.inverse()).filter(Affine2::is_finite)
    }

    #[inline]
    fn is_finite(matrix: &Affine2) -> bool {
        (Vec4::from(matrix.matrix2.to_cols_array()) + matrix.translation.xyxy()).is_finite()
    }

    #[inline]
    fn blend(from: &Affine2, to: &Affine2, fraction: f32) -> Affine2 {
        // The same arithmetic as `Camera::lerp`, so that a followed node holds exactly still.
        let back = 1.0 - fraction;
        Affine2::from_mat2_translation(
            to.matrix2 - (to.matrix2 - from.matrix2) * back,
            to.translation - (to.translation - from.translation) * back,
        )
    }

    fn least_stretch(matrix: &Affine2) -> f32 {
        stretch(matrix).0
    }

    #[inline]
    fn place(bounds: Rect, matrix: &Affine2) -> Rect {
        bounds.transformed(matrix)
    }

    #[inline]
    fn point(matrix: &Affine2, point: Vec2) -> Vec2 {
        matrix.transform_point2(point)
    }

    #[inline]
    fn offset(matrix: &Affine2, offset: Vec2) -> Vec2 {
        matrix.transform_vector2(offset)
    }

    fn translation(offset: Vec2) -> Affine2 {
        Affine2::from_translation(offset)
    }

    #[inline]
    fn origin(matrix: &Affine2) -> Vec2 {
        matrix.translation
    }
}
