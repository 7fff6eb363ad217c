//! The frame's poses, in one texture for vertex shaders to read.

use glam::{Mat4, UVec2, Vec4};
use rustc_hash::FxHashMap;
use wgpu::{TextureFormat, TextureUsages};

use crate::{
    gpu::device::{Gpu, error::GpuError, extent, texture},
    resources::d3::{geometry::DATA_SIDE, pose::Pose},
};

/// The poses that the current frame draws, each stored once.
pub(super) struct Poses {
    /// The texture's contents. Each pose is a texel with its counts of joints and of weights, then three matrix rows
    /// for each joint, and then a texel with the index and the value of each nonzero morph weight.
    texels: Vec<Vec4>,
    /// The first texel of each pose, keyed by the pose's address and the bits of its interpolation fraction.
    ///
    /// Holding the pose keeps another from reusing its address.
    starts: FxHashMap<(usize, u32), (u32, Pose)>,
    pub(super) view: wgpu::TextureView,
}

impl Poses {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { texels: Vec::new(), starts: FxHashMap::default(), view: number_texture(gpu, 0) }
    }

    pub(super) fn begin_frame(&mut self) {
        self.texels.clear();
        self.starts.clear();
    }

    /// Returns how many poses the frame has.
    pub(super) fn len(&self) -> usize {
        self.starts.len()
    }

    /// Returns the first texel of `pose`, adding the pose if no other view or shadow map has drawn it.
    pub(super) fn start(&mut self, pose: &Pose, fraction: f32) -> u32 {
        let add = || {
            let start = self.texels.len();
            let joints = pose.joints(fraction);
            let weights = (0..).zip(pose.weights(fraction)).filter(|(_, weight)| *weight != 0.0);

            self.texels.push(Vec4::new(joints.len() as f32, weights.clone().count() as f32, 0.0, 0.0));
            self.texels.extend(joints.flat_map(|joint| [0, 1, 2].map(|row| Mat4::from(joint).row(row))));
            self.texels
                .extend(weights.map(|(number, weight): (u32, _)| Vec4::new(number as f32, weight, 0.0, 0.0)));
            (start as u32, pose.clone())
        };

        self.starts.entry((pose.address(), fraction.to_bits())).or_insert_with(add).0
    }

    /// Sends the frame's poses to the GPU, enlarging the texture if need be.
    pub(super) fn upload(&mut self, gpu: &Gpu) -> Result<(), GpuError> {
        let rows = self.texels.len().div_ceil(DATA_SIDE);
        let limit = gpu.max_side();
        if rows > limit as usize {
            return Err(GpuError::TextureSize { size: UVec2::new(DATA_SIDE as u32, rows as u32), limit });
        } else if rows > self.view.texture().height() as usize {
            self.view = number_texture(gpu, rows.next_power_of_two().min(limit as usize) * DATA_SIDE);
        }

        send_numbers(gpu, self.view.texture(), &mut self.texels);
        Ok(())
    }
}

/// Creates a data texture with room for `texels` texels of four floats.
pub(super) fn number_texture(gpu: &Gpu, texels: usize) -> wgpu::TextureView {
    let size = UVec2::new(DATA_SIDE as u32, texels.div_ceil(DATA_SIDE).max(1) as u32);
    let format = TextureFormat::Rgba32Float;
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor { format, usage, ..texture("numbers", size) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

/// Uploads `texels` to a data texture, first padding them to whole rows.
pub(super) fn send_numbers(gpu: &Gpu, texture: &wgpu::Texture, texels: &mut Vec<Vec4>) {
    if !texels.is_empty() {
        texels.resize(texels.len().next_multiple_of(DATA_SIDE), Vec4::ZERO);

        let bytes_per_row = Some((DATA_SIDE * size_of::<Vec4>()) as u32);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let size = UVec2::new(DATA_SIDE as u32, (texels.len() / DATA_SIDE) as u32);
        gpu.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(texels), layout, extent(size));
    }
}
