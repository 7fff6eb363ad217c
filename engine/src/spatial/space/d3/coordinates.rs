//! 3D transforms and matrices.

use fanlight_render::{
    d3::{Aabb, Transform3d},
    glam::{Affine3, Affine3A, Vec3},
    internal::least_stretch,
};

use super::Space3d;
use crate::spatial::space::Coordinates;

impl Coordinates for Space3d {
    type Vector = Vec3;
    type Bounds = Aabb;
    type Transform = Transform3d;
    type Matrix = Affine3A;
    type PackedMatrix = Affine3;

    const IDENTITY: Affine3A = Affine3A::IDENTITY;

    #[inline]
    fn matrix(transform: &Transform3d) -> Affine3A {
        transform.matrix()
    }

    fn transform(matrix: &Affine3A, near: &Transform3d) -> Transform3d {
        // Decomposing would add rounding errors to a rotation and scale that have not changed.
        if matrix.matrix3 == near.matrix().matrix3 {
            return Transform3d { position: matrix.translation.into(), ..*near };
        }

        // Flipping any axis gives a mirror image, so x and y keep the signs that they have in `near`.
        let flip = near.scale.signum().with_z(1.0);
        let unflipped = Transform3d::from_matrix(&(*matrix * Affine3A::from_scale(flip)));
        unflipped.with_scale(unflipped.scale * flip)
    }

    #[inline]
    fn move_to(transform: &mut Transform3d, matrix: &mut Affine3, position: Vec3) {
        transform.position = position;
        matrix.translation = position;
    }

    #[inline]
    fn pack(matrix: &Affine3A) -> Affine3 {
        Affine3 { matrix3: matrix.matrix3.into(), translation: matrix.translation.into() }
    }

    #[inline]
    fn unpack(packed: &Affine3) -> Affine3A {
        Affine3A::from_mat3_translation(packed.matrix3, packed.translation)
    }

    #[inline]
    fn compose(outer: &Affine3A, inner: &Affine3A) -> Affine3A {
        *outer * *inner
    }

    fn invert(matrix: &Affine3A) -> Option<Affine3A> {
        matrix.matrix3.determinant().is_normal().then(|| matrix.inverse()).filter(Affine3A::is_finite)
    }

    #[inline]
    fn is_finite(matrix: &Affine3A) -> bool {
        (matrix.x_axis + matrix.y_axis + matrix.z_axis + matrix.translation).is_finite()
    }

    #[inline]
    fn blend(from: &Affine3A, to: &Affine3A, fraction: f32) -> Affine3A {
        // The same arithmetic as `Camera3d::lerp`, so that a followed node holds still.
        let back = 1.0 - fraction;
        Affine3A {
            matrix3: to.matrix3 - (to.matrix3 - from.matrix3) * back,
            translation: to.translation - (to.translation - from.translation) * back,
        }
    }

    fn least_stretch(matrix: &Affine3A) -> f32 {
        least_stretch(matrix)
    }

    #[inline]
    fn place(bounds: Aabb, matrix: &Affine3A) -> Aabb {
        bounds.transformed(matrix)
    }

    #[inline]
    fn point(matrix: &Affine3A, point: Vec3) -> Vec3 {
        matrix.transform_point3(point)
    }

    #[inline]
    fn offset(matrix: &Affine3A, offset: Vec3) -> Vec3 {
        matrix.transform_vector3(offset)
    }

    fn translation(offset: Vec3) -> Affine3A {
        Affine3A::from_translation(offset)
    }

    #[inline]
    fn origin(matrix: &Affine3A) -> Vec3 {
        matrix.translation.into()
    }
}
