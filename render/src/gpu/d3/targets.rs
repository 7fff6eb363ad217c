//! Depth buffers, multisampled color buffers, ambient occlusion and shadow maps.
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
    attachments: Vec<((Purpose, wgpu::TextureView), u32)>,
    shadows: Vec<(ShadowArray, u32)>,
}

/// The use of an attachment. A view needs one of each at the same time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// The depth buffer of a view with this many samples.
    Depth(u32),
    /// The color buffer of a view with this many samples, before it is resolved.
    Samples(u32),
    OpaqueDepths,
    /// The layers and the normals of the opaque surfaces, for decals.
    Receivers,
    RawOcclusion,
    Occlusion,
}

/// The format of the surfaces that decals read.
pub(super) const RECEIVER_FORMAT: TextureFormat = TextureFormat::Rg32Uint;

/// The format of ambient occlusion.
pub(super) const OCCLUSION_FORMAT: TextureFormat = TextureFormat::R8Unorm;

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

    pub(super) fn attachment(&mut self, gpu: &Gpu, size: UVec2, purpose: Purpose) -> wgpu::TextureView {
        let (format, sample_count, reading) = match purpose {
            Purpose::Depth(samples) => (DEPTH_FORMAT, samples, TextureUsages::empty()),
            Purpose::Samples(samples) => (gpu.hdr_format, samples, TextureUsages::empty()),
            Purpose::OpaqueDepths => (DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING),
            Purpose::Receivers => (RECEIVER_FORMAT, 1, TextureUsages::TEXTURE_BINDING),
            Purpose::RawOcclusion | Purpose::Occlusion => {
                (OCCLUSION_FORMAT, 1, TextureUsages::TEXTURE_BINDING)
            }
        };

        let usage = TextureUsages::RENDER_ATTACHMENT | reading;
        let wanted = wgpu::TextureDescriptor { format, sample_count, usage, ..texture("3D view", size) };
        let suits =
            |it: &(Purpose, wgpu::TextureView), _| it.0 == purpose && it.1.texture().size() == wanted.size;
        let make = || (purpose, gpu.device.create_texture(&wanted).create_view(&Default::default()));
        reuse(&mut self.attachments, suits, make).1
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
