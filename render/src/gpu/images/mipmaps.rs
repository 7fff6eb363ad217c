//! Generates mipmaps for a texture that a view has painted, whose pixels only the GPU has.

use glam::UVec2;
use wgpu::{
    TextureUsages,
    util::{TextureBlitter, TextureBlitterBuilder},
};

use crate::gpu::device::{FORMAT, Gpu, size_of_texture, texture};

/// Fills the mipmap levels of a texture by halving it repeatedly on the GPU.
pub(in crate::gpu) struct Downsampler {
    blitter: TextureBlitter,
    /// A separate texture for each level, since OpenGL cannot read one level of a texture while it draws to another.
    levels: Vec<wgpu::TextureView>,
}

impl Downsampler {
    /// Creates a downsampler for textures with the size and the number of levels of `target`.
    pub(in crate::gpu) fn new(gpu: &Gpu, target: &wgpu::Texture) -> Self {
        let usage = TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | TextureUsages::COPY_DST;
        let level = |number: u32| {
            let size = (size_of_texture(target) >> number).max(UVec2::ONE);
            let descriptor = wgpu::TextureDescriptor { usage, ..texture("mipmap level", size) };
            gpu.device.create_texture(&descriptor).create_view(&Default::default())
        };

        Self {
            blitter: TextureBlitterBuilder::new(&gpu.device, FORMAT)
                .sample_type(wgpu::FilterMode::Linear)
                .build(),
            levels: (0..target.mip_level_count()).map(level).collect(),
        }
    }

    /// Fills every level of `target` from the top left of `picture`.
    pub(in crate::gpu) fn fill(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::Texture,
        target: &wgpu::Texture,
    ) {
        let first = self.levels[0].texture();
        encoder.copy_texture_to_texture(picture.as_image_copy(), first.as_image_copy(), first.size());

        for [larger, smaller] in self.levels.array_windows() {
            self.blitter.copy(&gpu.device, encoder, larger, smaller);
        }

        for (mip_level, level) in (0..).zip(&self.levels) {
            let to = wgpu::TexelCopyTextureInfo { mip_level, ..target.as_image_copy() };
            encoder.copy_texture_to_texture(level.texture().as_image_copy(), to, level.texture().size());
        }
    }
}
