//! Textures that are needed only during a frame.

use glam::UVec2;
use wgpu::TextureUsages;

use super::{FORMAT, Gpu, Readable, size_of_texture};
use crate::gpu::d2::pipelines::STENCIL_FORMAT;

/// One that no pass has wanted for this many frames is freed.
const KEPT_FRAMES: u32 = 8;
/// Sizes are rounded up to this, so that a pane that is changing size can keep its textures for a while.
const STEP: u32 = 64;

/// Each texture is listed with how many frames have begun since it was last used.
#[derive(Default)]
pub(in crate::gpu) struct Scratch {
    pictures: Vec<((Readable, wgpu::TextureView), u32)>,
    stencils: Vec<(wgpu::TextureView, u32)>,
}

impl Scratch {
    pub(in crate::gpu) fn begin_frame(&mut self) {
        age(&mut self.pictures);
        age(&mut self.stencils);
    }

    /// A texture of at least this size to draw to and then read, which nothing else in this frame has.
    pub(in crate::gpu) fn picture(&mut self, gpu: &Gpu, size: UVec2) -> (Readable, wgpu::TextureView) {
        self.picture_of(FORMAT, gpu, size)
    }

    /// The same, in any format.
    pub(in crate::gpu) fn picture_of(
        &mut self,
        format: wgpu::TextureFormat,
        gpu: &Gpu,
        size: UVec2,
    ) -> (Readable, wgpu::TextureView) {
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

    /// Passes run in turn and keep nothing in it, so they can all have the same one.
    pub(in crate::gpu) fn stencil(&mut self, gpu: &Gpu, size: UVec2) -> wgpu::TextureView {
        let make = || gpu.attachment("stencil", size, STENCIL_FORMAT).create_view(&Default::default());
        reuse(&mut self.stencils, |view, _| size_of_texture(view.texture()) == size, make)
    }
}

pub(in crate::gpu) fn age<T>(textures: &mut Vec<(T, u32)>) {
    textures.retain_mut(|(_, idle)| {
        *idle += 1;
        *idle <= KEPT_FRAMES
    });
}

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
