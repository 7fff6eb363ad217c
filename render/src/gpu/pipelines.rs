//! The instanced pipeline, in a variant for each target format, blend equation, shading and use of the stencil.

use super::{
    batch::{Batch, PaneUniform},
    device::Gpu,
};
use crate::list::Instance;

/// In the order of [`Shading`](super::batch::Shading).
const ENTRY_POINTS: [&str; 3] = ["paint_solid", "paint_nearest", "paint_any"];

pub(super) const STENCIL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Stencil8;

const TEST_MASK: wgpu::StencilFaceState =
    wgpu::StencilFaceState { compare: wgpu::CompareFunction::LessEqual, ..wgpu::StencilFaceState::IGNORE };
const WRITE_MASK: wgpu::StencilFaceState =
    wgpu::StencilFaceState { pass_op: wgpu::StencilOperation::Replace, ..wgpu::StencilFaceState::IGNORE };

const OVER: wgpu::BlendState = wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING;
const MULTIPLY: wgpu::BlendState = wgpu::BlendState {
    color: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Dst,
        dst_factor: wgpu::BlendFactor::OneMinusSrcAlpha,
        operation: wgpu::BlendOperation::Add,
    },
    alpha: wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::Zero,
        dst_factor: wgpu::BlendFactor::One,
        operation: wgpu::BlendOperation::Add,
    },
};

pub(super) struct Pipelines {
    pub(super) pane_layout: wgpu::BindGroupLayout,
    pub(super) atlas_layout: wgpu::BindGroupLayout,
    layout: wgpu::PipelineLayout,
    shader: wgpu::ShaderModule,
    by_format: Vec<Variants>,
}

/// All are built together, so that no shader is compiled in the middle of play.
pub(super) struct Variants {
    format: wgpu::TextureFormat,
    plain: Set,
    /// For a pass that has a stencil.
    masked: Set,
    write_mask: wgpu::RenderPipeline,
}

struct Set {
    over: [wgpu::RenderPipeline; 3],
    multiply: wgpu::RenderPipeline,
}

impl Variants {
    pub(super) fn for_batch(&self, batch: &Batch, has_stencil: bool) -> &wgpu::RenderPipeline {
        let set = if has_stencil { &self.masked } else { &self.plain };
        match batch {
            Batch { writes_mask: true, .. } => &self.write_mask,
            Batch { multiply: true, .. } => &set.multiply,
            _ => &set.over[batch.shading as usize],
        }
    }
}

impl Pipelines {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let single = |label, visibility, ty| {
            let entries = &[wgpu::BindGroupLayoutEntry { binding: 0, visibility, ty, count: None }];
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries })
        };
        let pane = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(size_of::<PaneUniform>() as u64),
        };
        let atlas = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let pane_layout = single("pane", wgpu::ShaderStages::VERTEX_FRAGMENT, pane);
        let atlas_layout = single("atlas", wgpu::ShaderStages::FRAGMENT, atlas);
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("quads"),
            bind_group_layouts: &[Some(&pane_layout), Some(&atlas_layout)],
            immediate_size: 0,
        });
        let shader = gpu.device.create_shader_module(wgpu::include_wgsl!("quad.wgsl"));
        Self { pane_layout, atlas_layout, layout, shader, by_format: Vec::new() }
    }

    pub(super) fn variants(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) -> &Variants {
        let index =
            self.by_format.iter().position(|variants| variants.format == format).unwrap_or_else(|| {
                let build =
                    |entry_point, blend, stencil| self.build(gpu, format, entry_point, blend, stencil);
                let [plain, masked] = [None, Some(TEST_MASK)].map(|stencil| Set {
                    over: ENTRY_POINTS.map(|entry| build(entry, OVER, stencil)),
                    multiply: build("paint_any", MULTIPLY, stencil),
                });
                let write_mask = build("paint_solid", OVER, Some(WRITE_MASK));
                self.by_format.push(Variants { format, plain, masked, write_mask });
                self.by_format.len() - 1
            });
        &self.by_format[index]
    }

    fn build(
        &self,
        gpu: &Gpu,
        format: wgpu::TextureFormat,
        entry_point: &str,
        blend: wgpu::BlendState,
        stencil: Option<wgpu::StencilFaceState>,
    ) -> wgpu::RenderPipeline {
        let instances = wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![
                0 => Float32x4, 1 => Float32x4, 2 => Uint32x2, 3 => Unorm8x4, 4 => Uint32
            ],
        };
        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(entry_point),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.shader,
                entry_point: Some("place"),
                compilation_options: Default::default(),
                buffers: &[Some(instances)],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: stencil.map(|face| {
                let write_mask = if face == WRITE_MASK { 0xff } else { 0 };
                let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask };
                wgpu::DepthStencilState::stencil(STENCIL_FORMAT, stencil)
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.shader,
                entry_point: Some(entry_point),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(blend),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
