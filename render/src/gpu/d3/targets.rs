//! Depth buffers, multisampled pictures and shadow maps. Passes run in turn, so those that want the same kind share one.

use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use crate::gpu::{
    d2::pipelines::DEPTH_FORMAT,
    device::{
        Gpu,
        scratch::{age, reuse},
        texture,
    },
};

/// Each is listed with how many frames have begun since it was last used.
#[derive(Default)]
pub(super) struct Targets {
    attachments: Vec<(wgpu::TextureView, u32)>,
    shadows: Vec<(Shadows, u32)>,
}

#[derive(Clone)]
pub(super) struct Shadows {
    is_shared: bool,
    /// To read.
    pub(super) all: wgpu::TextureView,
    /// To draw to.
    pub(super) layers: Vec<wgpu::TextureView>,
}

impl Targets {
    pub(super) fn begin_frame(&mut self) {
        age(&mut self.attachments);
        age(&mut self.shadows);
    }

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

    /// At least `count` maps with this side. With none, it is only something to bind.
    pub(super) fn shadows(&mut self, gpu: &Gpu, is_shared: bool, side: u32, count: usize) -> Shadows {
        let side = if count == 0 { 1 } else { side };
        let suits = |it: &Shadows, _| {
            it.is_shared == is_shared && it.all.texture().width() == side && it.layers.len() >= count
        };
        reuse(&mut self.shadows, suits, || {
            let count = if is_shared { count.next_power_of_two() } else { count.max(1) } as u32;
            let (mut descriptor, dimension) =
                (texture("shadows", UVec2::splat(side)), Some(TextureViewDimension::D2Array));
            (descriptor.format, descriptor.size.depth_or_array_layers) = (DEPTH_FORMAT, count);
            descriptor.usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            descriptor.texture_binding_view_dimension = dimension;
            let texture = gpu.device.create_texture(&descriptor);
            let layer = |base_array_layer| {
                let (dimension, array_layer_count) = (Some(TextureViewDimension::D2), Some(1));
                texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension,
                    base_array_layer,
                    array_layer_count,
                    ..Default::default()
                })
            };
            let all = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
            Shadows { is_shared, all, layers: (0..count).map(layer).collect() }
        })
    }
}
