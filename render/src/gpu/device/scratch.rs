//! Textures that are needed only during a frame.

use glam::UVec2;
use wgpu::TextureUsages;

use super::{FORMAT, Gpu, STENCIL_FORMAT, ShaderTexture, size_of_texture};

/// How many frames a texture is kept after a pass last used it.
const KEPT_FRAMES: u32 = 8;
/// Sizes are rounded up to a multiple of this many pixels, so that a resizing pane keeps its textures for a while.
const STEP: u32 = 64;

/// Pools of temporary textures. Each texture is listed with how many frames have begun since it was last used.
#[derive(Default)]
pub(in crate::gpu) struct Scratch {
    pictures: Vec<((ShaderTexture, wgpu::TextureView), u32)>,
    stencils: Vec<(wgpu::TextureView, u32)>,
}

impl Scratch {
    pub(in crate::gpu) fn begin_frame(&mut self) {
        age(&mut self.pictures);
        age(&mut self.stencils);
    }

    /// Returns a texture of at least `size` to render to and then read, which nothing else in this frame uses.
    pub(in crate::gpu) fn picture(&mut self, gpu: &Gpu, size: UVec2) -> (ShaderTexture, wgpu::TextureView) {
        self.picture_of(FORMAT, gpu, size)
    }

    /// Returns a texture of any format and at least `size`, which nothing else in this frame uses.
    pub(in crate::gpu) fn picture_of(
        &mut self,
        format: wgpu::TextureFormat,
        gpu: &Gpu,
        size: UVec2,
    ) -> (ShaderTexture, wgpu::TextureView) {
        let size = size.map(|side| side.next_multiple_of(STEP).min(gpu.max_side()));
        let is_free = |(_, view): &(_, wgpu::TextureView), idle| {
            idle > 0 && size_of_texture(view.texture()) == size && view.texture().format() == format
        };

        reuse(&mut self.pictures, is_free, || {
            let readable = gpu.readable_of(
                format,
                size,
                [1, 1],
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            );
            let view = readable.texture.create_view(&Default::default());
            (readable, view)
        })
    }

    /// Returns a stencil buffer. Passes run in turn and keep nothing in it, so all passes of one size share it.
    pub(in crate::gpu) fn stencil(&mut self, gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
        let make = || gpu.attachment("stencil", size, STENCIL_FORMAT).create_view(&Default::default());
        reuse(&mut self.stencils, |view, _| size_of_texture(view.texture()) == size, make)
    }
}

/// Counts a new frame for each texture in a pool, and frees those that have been idle for too long.
pub(in crate::gpu) fn age<T>(textures: &mut Vec<(T, u32)>) {
    textures.retain_mut(|(_, idle)| {
        *idle += 1;
        *idle <= KEPT_FRAMES
    });
}

/// Returns a texture from a pool and marks it as used, calling `make` if none suits.
///
/// `suits` is given each texture and the number of frames that it has been idle.
pub(in crate::gpu) fn reuse<T: Clone>(
    textures: &mut Vec<(T, u32)>,
    suits: impl Fn(&T, u32) -> bool,
    make: impl FnOnce() -> T,
) -> T {
    let index = textures.iter().position(|(texture, idle)| suits(texture, *idle)).unwrap_or_else(|| {
        textures.push((make(), 0));
        textures.len() - 1
    });

    textures[index].1 = 0;
    textures[index].0.clone()
}
