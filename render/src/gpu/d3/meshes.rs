//! The GPU's copies of meshes.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages};

use super::{
    cache::ResourceCache,
    layouts::{Layouts, bind},
    patches::Patches,
    poses::{number_texture, send_numbers},
};
use crate::{gpu::device::Gpu, list::d3::batch::MeshBatch, resources::d3::geometry::Geometry};

/// A vertex of a mesh. Matches `Vertex` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedVertex {
    position: [f32; 3],
    normal: [f32; 3],
    uvs: [[f32; 2]; 2],
    color: [u16; 4],
    tangent: [i16; 4],
}

/// The data that poses one vertex. Matches `Skin` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Skin {
    joints: [u16; 4],
    weights: [f32; 4],
    /// The texel at which the vertex's morph targets begin, and how many targets there are.
    morphs: [u32; 2],
}

/// The buffers of one mesh on the GPU.
pub(super) struct ResidentMesh {
    pub(super) vertices: wgpu::Buffer,
    pub(super) indices: wgpu::Buffer,
    pub(super) index_count: u32,
    /// The [`Skin`] of each vertex, if a pose can move the mesh.
    pub(super) skin: Option<wgpu::Buffer>,
    pub(super) morphs: wgpu::BindGroup,
}

/// The cache of meshes on the GPU.
pub(super) struct Meshes {
    cache: ResourceCache<u64, Arc<ResidentMesh>>,
    pub(super) patches: Patches,
    /// A placeholder to bind for meshes with no morph targets.
    pub(super) no_morphs: wgpu::BindGroup,
}

impl Meshes {
    pub(super) fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let no_morphs = bind(gpu, &layouts.morphs, [BindingResource::TextureView(&number_texture(gpu, 0))]);
        Self { cache: ResourceCache::default(), patches: Patches::default(), no_morphs }
    }

    pub(super) fn begin_frame(&mut self) {
        self.cache.begin_frame();
        self.patches.begin_frame();
    }

    /// Returns the GPU's copy of a batch's mesh or patch, uploading it on first use.
    pub(super) fn get(&mut self, gpu: &Gpu, layouts: &Layouts, batch: &MeshBatch) -> Arc<ResidentMesh> {
        let upload = |geometry: &Geometry| ResidentMesh::new(gpu, layouts, geometry, &self.no_morphs);
        let MeshBatch { key, mesh, patch, .. } = batch;

        if let Some(patch) = patch {
            return self.patches.get(key.mesh, || upload(&patch.geometry()));
        } else if let Some(resident) = self.cache.get(&key.mesh, || mesh.downgrade()) {
            return Arc::clone(resident);
        }

        let resident = Arc::new(upload(mesh.geometry()));
        self.cache.insert(key.mesh, mesh.downgrade(), Arc::clone(&resident));
        resident
    }
}

impl ResidentMesh {
    fn new(gpu: &Gpu, layouts: &Layouts, geometry: &Geometry, no_morphs: &wgpu::BindGroup) -> Self {
        let numbers = 0..geometry.positions.len();
        let can_move = !geometry.joints.is_empty() || !geometry.morphs.is_empty();
        let vertices = Vec::from_iter(numbers.clone().map(|number| vertex(geometry, number)));
        let skins = || Vec::from_iter(numbers.map(|number| skin(geometry, number)));

        // A patch that is all holes has no triangles, and an empty buffer cannot be bound.
        let triangles = if geometry.triangles.is_empty() { &[[0; 3]] } else { &geometry.triangles[..] };
        Self {
            vertices: filled(gpu, &vertices, BufferUsages::VERTEX),
            indices: filled(gpu, triangles, BufferUsages::INDEX),
            index_count: 3 * triangles.len() as u32,
            skin: can_move.then(|| filled(gpu, &skins(), BufferUsages::VERTEX)),
            morphs: if geometry.morphs.is_empty() {
                no_morphs.clone()
            } else {
                morphs(gpu, layouts, geometry)
            },
        }
    }
}

/// Creates a buffer that holds `items`.
pub(super) fn filled<T: Pod>(gpu: &Gpu, items: &[T], usage: BufferUsages) -> wgpu::Buffer {
    let buffer = gpu.buffer("3D resource", size_of_val(items) as u64, usage);
    gpu.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

/// Returns a vertex attribute, or its default if the mesh lacks that attribute.
fn item<T: Copy + Default>(list: &[T], number: usize) -> T {
    list.get(number).copied().unwrap_or_default()
}

fn vertex(geometry: &Geometry, number: usize) -> PackedVertex {
    let color = geometry.colors.get(number).unwrap_or(&Vec4::ONE);
    let tangent = item(&geometry.tangents, number);
    PackedVertex {
        position: geometry.positions[number].into(),
        normal: item(&geometry.normals, number).into(),
        uvs: [&geometry.uvs, &geometry.second_uvs].map(|uvs| item(uvs, number).into()),
        color: (color * 65_535.0).round().to_array().map(|it| it as u16),
        tangent: (tangent.truncate().normalize_or_zero().extend(tangent.w) * 32_767.0)
            .to_array()
            .map(|it| it as i16),
    }
}

fn skin(geometry: &Geometry, number: usize) -> Skin {
    let morphs = [2 * number * geometry.morphs.len(), geometry.morphs.len()].map(|it| it as u32);
    Skin { joints: item(&geometry.joints, number), weights: item(&geometry.weights, number).into(), morphs }
}

/// Uploads a texture that holds, for each vertex and each morph target, the offsets of the position and the normal.
fn morphs(
    gpu: &Gpu,
    layouts: &Layouts,
    Geometry { positions, normals, morphs, .. }: &Geometry,
) -> wgpu::BindGroup {
    let pairs = (0..positions.len()).flat_map(|number| {
        // A mesh with no normals is flat shaded, and must stay so.
        let normal = move |added: &[Vec3]| if normals.is_empty() { Vec3::ZERO } else { item(added, number) };
        morphs.iter().flat_map(move |morph| [item(&morph.positions, number), normal(&morph.normals)])
    });
    let mut texels = Vec::from_iter(pairs.map(|it| it.extend(0.0)));

    let view = number_texture(gpu, texels.len());
    send_numbers(gpu, view.texture(), &mut texels);
    bind(gpu, &layouts.morphs, [BindingResource::TextureView(&view)])
}
