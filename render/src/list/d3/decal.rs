//! Drawing decals.

use std::{f32::consts::PI, sync::LazyLock};

use glam::{Affine3A, Vec3};

use super::{
    DrawList3d,
    batch::{BatchKey, MeshInstance, Role},
};
use crate::{
    math::{color::Color, layers::Layers},
    resources::d3::{material::Material3d, mesh::Mesh3d},
};

static UNIT_BOX: LazyLock<Mesh3d> = LazyLock::new(|| Mesh3d::cuboid(Vec3::ONE));

/// The options of [`DrawList3d::decal`]. Varying them between decals costs no extra draw call.
///
/// More fields may be added, so end a struct literal with `..Default::default()`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DecalStyle {
    /// A color that multiplies the material's color and opacity. The default is white.
    pub tint: Color,
    /// The view layers of the objects that show the decal. The default is all layers.
    pub layers: Layers,
    /// The angles in radians, between a surface's normal and the box's y axis, at which the decal starts to fade and at
    /// which it is gone. The default is from 0.9 to 1.3.
    pub fade_angles: [f32; 2],
    /// Reserves room for more fields, while still allowing `..Default::default()`.
    #[doc(hidden)]
    pub __more: (),
}

impl Default for DecalStyle {
    fn default() -> Self {
        Self { tint: Color::WHITE, layers: Layers::ALL, fade_angles: [0.9, 1.3], __more: () }
    }
}

/// # Decals
impl DrawList3d {
    /// Projects a material down the y axis, onto the opaque surfaces within a box of this `size` at the origin of the
    /// current space. The top of a texture is toward negative z.
    ///
    /// The decal is lit as its own material says, and is always blended by its opacity. It fades out near the top and the
    /// bottom of its box.
    pub fn decal(&mut self, size: Vec3, material: &Material3d, style: DecalStyle) {
        let matrix = self.to_world * Affine3A::from_scale(size);
        let tint = self.fade.map_or(style.tint, |fade| style.tint.faded(fade.opacity));
        let determinant = matrix.matrix3.determinant();
        if !self.accepts(matrix.is_finite())
            || self.is_for_shadows()
            || tint.a == 0
            || !determinant.is_normal()
        {
            return;
        }

        let key = BatchKey {
            z: self.z,
            role: Role::Decal,
            material: material.key(),
            mesh: UNIT_BOX.key(),
            is_mirrored: determinant < 0.0,
            is_blended: false,
            is_faded: false,
            is_morphed: false,
            is_skinned: false,
        };
        let [start, end] =
            style.fade_angles.map(|angle| ((angle.clamp(0.0, PI).cos() + 1.0) * 32_767.5) as u32);

        let batch = self.batch_for(key, &UNIT_BOX, material);
        self.batches[batch].instances.push(MeshInstance::new(matrix, tint, start << 16 | end, style.layers));
        self.len += 1;
    }
}
