//! The data that a 3D list holds for the GPU: instances, gathered by mesh and material.

use std::{
    hash::{Hash, Hasher},
    ops::Range,
};

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use crate::{
    math::{color::Color, layers::Layers},
    resources::d3::{
        material::{Material3d, MaterialKey},
        mesh::Mesh3d,
        terrain::patch::Patch,
    },
};

/// Everything that instances must share to be one draw call.
///
/// Opaque batches are painted in the order of their keys, so the order does not depend on what else a view sees.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BatchKey {
    pub(crate) z: i16,
    pub(crate) role: Role,
    pub(crate) material: MaterialKey,
    pub(crate) mesh: u64,
    pub(crate) is_mirrored: bool,
    pub(crate) is_blended: bool,
    /// Whether the batch is blended only because a view fades it. Only its nearest surfaces then show.
    pub(crate) is_faded: bool,
    pub(crate) is_morphed: bool,
    pub(crate) is_skinned: bool,
}

/// The way that a batch is painted. Among the batches of one `z`, roles are painted in this order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    #[default]
    Mesh,
    /// A patch of terrain, in the first layer that it has.
    Ground,
    /// A patch of terrain in the layer with this number, which is blended over the patch's earlier layers by its weight.
    Coat(u8),
    /// A box that is projected onto the opaque surfaces within it, once all of those are painted.
    Decal,
}

/// The instances of one list that share a [`BatchKey`].
pub(crate) struct MeshBatch {
    pub(crate) key: BatchKey,
    pub(crate) mesh: Mesh3d,
    /// The patch of terrain that is drawn in place of the mesh.
    pub(crate) patch: Option<Patch>,
    pub(crate) material: Material3d,
    pub(crate) instances: Vec<MeshInstance>,
}

/// A drawn copy of a mesh. Matches `Instance` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MeshInstance {
    /// The rows of the transform from the mesh's space to the world.
    pub(crate) rows: [[f32; 4]; 3],
    pub(crate) tint: Color,
    /// An index into the list's poses, which the renderer replaces with an offset into the frame's pose texture.
    /// A coat has its layer's number here, and a decal has the cosines of its two angles.
    pub(crate) pose: u32,
    /// The view layers that the instance is on, or that a decal is projected onto.
    pub(crate) layers: u32,
}

/// A blended mesh or a billboard, which must be painted after whatever is behind it.
#[derive(Clone)]
pub(crate) struct TransparentDraw {
    pub(crate) z: i16,
    /// The distance in front of the camera, along its forward axis.
    pub(crate) depth: f32,
    pub(crate) content: TransparentContent,
}

/// The content of a [`TransparentDraw`], as indices into its list's batches or billboard instances.
#[derive(Clone)]
pub(crate) enum TransparentContent {
    Mesh { batch: usize, instance: usize },
    Billboard { sheet: Sheet, instances: Range<usize> },
}

/// The place and the look of a whole billboard.
#[derive(Clone, Copy)]
pub(crate) struct Sheet {
    /// The billboard's origin in world space.
    pub(crate) position: Vec3,
    /// The distance in meters in front of a surface over which the billboard fades out, or zero.
    pub(crate) softness: f32,
    pub(crate) opacity: f32,
}

/// The fading of a group of objects in one view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// The group's opacity, from 0 to 1.
    pub opacity: f32,
    /// The world point by whose depth the whole group is sorted.
    pub center: Vec3,
}

/// The material's and the mesh's keys are hashes already, so they are only combined.
impl Hash for BatchKey {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.material.settings ^ self.material.textures ^ self.mesh);
    }
}

impl BatchKey {
    /// Whether the batch is painted over surfaces whose depth other batches have written.
    pub(crate) fn is_overlay(&self) -> bool {
        matches!(self.role, Role::Coat(_) | Role::Decal)
    }
    pub(crate) fn is_posed(&self) -> bool {
        self.is_morphed || self.is_skinned
    }
}

impl MeshInstance {
    #[inline]
    pub(crate) fn new(matrix: Affine3A, tint: Color, pose: u32, layers: Layers) -> Self {
        let Mat4 { x_axis, y_axis, z_axis, .. } = Mat4::from(matrix).transpose();
        Self { rows: [x_axis, y_axis, z_axis].map(Vec4::into), tint, pose, layers: layers.into() }
    }
    pub(crate) fn matrix(&self) -> Affine3A {
        let [x, y, z] = self.rows.map(Vec4::from);
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }
}
