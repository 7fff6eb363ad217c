//! The bind groups of the 3D shaders.

use wgpu::{
    BindingResource, BindingType, SamplerBindingType, ShaderStages, TextureSampleType, TextureViewDimension,
};

use crate::gpu::device::Gpu;

/// The binding of `receivers` in `decals.wgsl`.
const RECEIVERS_BINDING: u32 = 1;

/// The bind group layouts that all 3D pipelines share.
pub(super) struct Layouts {
    /// The camera, and the frame's poses.
    pub(super) eye: wgpu::BindGroupLayout,
    /// A material's settings, and then each of its texture maps with a sampler, and the uniforms of its shader.
    pub(super) material: wgpu::BindGroupLayout,
    /// A mesh's morph targets.
    pub(super) morphs: wgpu::BindGroupLayout,
    /// The layers and the normals of a view's surfaces, which decals bind in place of morph targets.
    pub(super) receivers: wgpu::BindGroupLayout,
    /// The lights and the environment, and the textures that `scenery.wgsl` declares.
    pub(super) scenery: wgpu::BindGroupLayout,
    pub(super) shadow_sampler: wgpu::Sampler,
}

impl Layouts {
    pub(super) fn bind_receivers(&self, gpu: &Gpu, view: &wgpu::TextureView) -> wgpu::BindGroup {
        let entries = &[wgpu::BindGroupEntry {
            binding: RECEIVERS_BINDING,
            resource: BindingResource::TextureView(view),
        }];
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.receivers,
            entries,
        })
    }
    pub(super) fn new(gpu: &Gpu) -> Self {
        let entry =
            |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let listed = |entries: &[wgpu::BindGroupLayoutEntry]| {
            gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
        };
        let layout = |visibility, types: &[BindingType]| {
            listed(&Vec::from_iter((0..).zip(types).map(|(binding, &ty)| entry(binding, visibility, ty))))
        };

        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };

        let [numbers, map] = [false, true]
            .map(|filterable| texture(TextureSampleType::Float { filterable }, TextureViewDimension::D2));
        let shadows = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
        let [filter, nearest, compare] =
            [SamplerBindingType::Filtering, SamplerBindingType::NonFiltering, SamplerBindingType::Comparison]
                .map(BindingType::Sampler);

        Self {
            eye: listed(&[
                entry(0, ShaderStages::VERTEX_FRAGMENT, uniform(true)),
                entry(1, ShaderStages::VERTEX, numbers),
            ]),
            material: layout(
                ShaderStages::VERTEX_FRAGMENT,
                &[&[uniform(false)], [[map, filter]; 8].as_flattened(), &[uniform(false)]].concat(),
            ),
            morphs: layout(ShaderStages::VERTEX, &[numbers]),
            receivers: listed(&[entry(
                RECEIVERS_BINDING,
                ShaderStages::FRAGMENT,
                texture(TextureSampleType::Uint, TextureViewDimension::D2),
            )]),
            scenery: layout(
                ShaderStages::FRAGMENT,
                &[
                    uniform(true),
                    shadows,
                    shadows,
                    compare,
                    map,
                    filter,
                    map,
                    filter,
                    numbers,
                    numbers,
                    nearest,
                ],
            ),
            shadow_sampler: gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(wgpu::CompareFunction::GreaterEqual),
                ..Default::default()
            }),
        }
    }
}

/// Creates a bind group of `resources`, with bindings numbered in order.
pub(super) fn bind<'a>(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries = &Vec::from_iter(
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }),
    );
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
}
