//! Depth buffers, multisampled color buffers and shadow maps.
//!
//! Passes run in turn, so all that need the same kind of texture share one.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use crate::gpu::device::{
    DEPTH_FORMAT, Gpu,
    scratch::{age, reuse},
    texture,
};

/// Pools of 3D render targets. Each is listed with how many frames have begun since it was last used.
#[derive(Default)]
pub(super) struct Targets {
    attachments: Vec<(wgpu::TextureView, u32)>,
    shadows: Vec<(ShadowArray, u32)>,
}

/// An array texture with one shadow map in each layer.
#[derive(Clone)]
pub(super) struct ShadowArray {
    is_shared: bool,
    /// A view of the whole array, for shaders to read.
    pub(super) all: wgpu::TextureView,
    /// A view of each layer, for passes to draw to.
    pub(super) layers: Vec<wgpu::TextureView>,
}

impl Targets {
    pub(super) fn begin_frame(&mut self) {
        age(&mut self.attachments);
        age(&mut self.shadows);
    }

    /// Returns a depth buffer or a multisampled color buffer.
    pub(super) fn attachment(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        format: TextureFormat,
        sample_count: u32,
    ) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT;
        let wanted = wgpu::TextureDescriptor { format, sample_count, usage, ..texture("3D view", size) };
        let suits = |view: &wgpu::TextureView, _| {
            let it = view.texture();
            (it.size(), it.format(), it.sample_count()) == (wanted.size, format, sample_count)
        };

        reuse(&mut self.attachments, suits, || {
            gpu.device.create_texture(&wanted).create_view(&Default::default())
        })
    }

    /// Returns an array of at least `count` maps, `side` texels wide. If `count` is zero, it is a placeholder to bind.
    pub(super) fn shadows(&mut self, gpu: &Gpu, is_shared: bool, side: u32, count: usize) -> ShadowArray {
        let side = if count == 0 { 1 } else { side };
        let suits = |it: &ShadowArray, _| {
            it.is_shared == is_shared && it.all.texture().width() == side && it.layers.len() >= count
        };

        reuse(&mut self.shadows, suits, || {
            let count = if is_shared { count.next_power_of_two() } else { count.max(1) } as u32;
            let mut descriptor = texture("shadows", UVec2::splat(side));
            let dimension = Some(TextureViewDimension::D2Array);
            descriptor.format = DEPTH_FORMAT;
            descriptor.size.depth_or_array_layers = count;
            descriptor.usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            descriptor.texture_binding_view_dimension = dimension;
            let texture = gpu.device.create_texture(&descriptor);

            let layer = |base_array_layer| {
                let dimension = Some(TextureViewDimension::D2);
                let array_layer_count = Some(1);
                texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension,
                    base_array_layer,
                    array_layer_count,
                    ..Default::default()
                })
            };
            let all = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
            ShadowArray { is_shared, all, layers: (0..count).map(layer).collect() }
        })
    }
}
