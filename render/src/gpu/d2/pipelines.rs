//! The quad pipeline, in a variant for each shader, target format, blend equation and use of stencil or depth.

use std::{
    mem,
    sync::{Arc, Weak},
};

use rustc_hash::FxHashMap;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::batch::{Blend, Shading};
use crate::{
    gpu::device::{DEPTH_FORMAT, FORMAT, Gpu, STENCIL_FORMAT},
    list::d2::Instance,
    resources::shading::{Compiled, ENGINE_SOURCE, PRIVATE},
};

/// Blends an unlit color over a 3D view's light. The blend constant is 1 if the target's alpha is coverage, and 0 if it is
/// the share that is to be tone mapped.
pub(in crate::gpu) const UNLIT_OVER: BlendState = BlendState {
    color: BlendComponent::OVER,
    alpha: BlendComponent { src_factor: BlendFactor::Constant, ..BlendComponent::OVER },
};

/// The stencil or depth attachment of a pass, and how a draw call uses it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::gpu) enum Attachment {
    None,
    TestedStencil,
    WrittenStencil,
    /// A 3D view's depth buffer, with this many samples. Each instance has a depth to test against it.
    #[cfg_attr(not(feature = "3d"), expect(dead_code))]
    Depth(u32),
}

/// The settings that select one pipeline of a shader module.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::gpu) struct QuadVariant {
    pub(in crate::gpu) format: wgpu::TextureFormat,
    pub(in crate::gpu) shading: Shading,
    pub(in crate::gpu) blend: Blend,
    pub(in crate::gpu) attachment: Attachment,
}

/// The 2D pipelines of the built-in shader and of the game's shaders.
pub(in crate::gpu) struct QuadPipelines {
    engine: Program,
    /// The programs of the game's shaders, by shader id.
    custom: FxHashMap<u64, (Weak<Compiled>, Program)>,
    /// The formats whose usual variants have been built.
    prepared: Vec<wgpu::TextureFormat>,
    /// Whether the current frame is to end with [`complete`](Self::complete).
    pub(in crate::gpu) is_completing: bool,
}

/// A shader module, and the pipelines that have been built from it.
struct Program {
    name: String,
    module: wgpu::ShaderModule,
    /// The layout for 2D passes, and then the layout for billboards.
    layouts: [wgpu::PipelineLayout; 2],
    variants: FxHashMap<QuadVariant, wgpu::RenderPipeline>,
}

impl QuadPipelines {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        Self {
            engine: Program::new(gpu, "quads", &ENGINE_SOURCE, 2),
            custom: FxHashMap::default(),
            prepared: Vec::new(),
            is_completing: false,
        }
    }

    /// Forgets shaders that have been dropped, and builds the common variants the first time that a format is seen.
    ///
    /// Building them early avoids compiling shaders in the middle of play.
    pub(in crate::gpu) fn begin_frame(&mut self, gpu: &Gpu, format: wgpu::TextureFormat) {
        self.custom.retain(|_, (shader, _)| shader.strong_count() > 0);

        if self.prepared.contains(&format) {
            return;
        }
        self.prepared.push(format);

        let mut build = |shading, blend, attachment| {
            _ = self.engine.get(gpu, QuadVariant { format, shading, blend, attachment })
        };
        build(Shading::Solid, Blend::Over, Attachment::WrittenStencil);
        for attachment in [Attachment::None, Attachment::TestedStencil] {
            build(Shading::Any, Blend::Multiply, attachment);
            for shading in [Shading::Solid, Shading::Nearest, Shading::Any, Shading::Full] {
                build(shading, Blend::Over, attachment);
            }
        }
    }

    /// If the frame has asked, builds every pipeline so far for each target format, with and without a mask.
    pub(in crate::gpu) fn complete(&mut self, gpu: &Gpu) {
        if !mem::take(&mut self.is_completing) {
            return;
        }

        let custom = self.custom.values_mut().map(|(_, program)| program);
        for program in custom.chain([&mut self.engine]) {
            let is_flat =
                |it: &QuadVariant| matches!(it.attachment, Attachment::None | Attachment::TestedStencil);
            for variant in Vec::from_iter(program.variants.keys().copied().filter(is_flat)) {
                for &format in self.prepared.iter().chain([&FORMAT]) {
                    program.get(gpu, QuadVariant { format, attachment: Attachment::None, ..variant });
                    program
                        .get(gpu, QuadVariant { format, attachment: Attachment::TestedStencil, ..variant });
                }
            }
        }
    }

    pub(in crate::gpu) fn len(&self) -> usize {
        self.custom
            .values()
            .map(|(_, program)| program)
            .chain([&self.engine])
            .map(|it| it.variants.len())
            .sum()
    }

    /// Returns a pipeline of a game's `shader`, or of the built-in shader, building it on first use.
    pub(in crate::gpu) fn get(
        &mut self,
        gpu: &Gpu,
        shader: Option<&Arc<Compiled>>,
        variant: QuadVariant,
    ) -> &wgpu::RenderPipeline {
        // Billboards have one shader for all the plain kinds of instance.
        let is_billboard = matches!(variant.attachment, Attachment::Depth(_));
        let variant = QuadVariant {
            shading: if is_billboard { variant.shading.max(Shading::Any) } else { variant.shading },
            ..variant
        };

        let Some(shader) = shader else { return self.engine.get(gpu, variant) };
        let make = || (Arc::downgrade(shader), Program::new(gpu, &shader.name, &shader.source, 4));
        self.custom.entry(shader.id).or_insert_with(make).1.get(gpu, variant)
    }
}

impl Program {
    /// Compiles `source`, which has `groups` bind groups. They hold a uniform and an image alternately.
    fn new(gpu: &Gpu, name: &str, source: &str, groups: usize) -> Self {
        let label = Some(name);
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });

        let layouts = [&gpu.uniform_layout, &gpu.billboard_layout].map(|first| {
            let all = [first, &gpu.image_layout, &gpu.uniform_layout, &gpu.image_layout].map(Some);
            let descriptor = wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &all[..groups],
                immediate_size: 0,
            };
            gpu.device.create_pipeline_layout(&descriptor)
        });
        Self { name: name.into(), module, layouts, variants: FxHashMap::default() }
    }

    fn get(&mut self, gpu: &Gpu, variant: QuadVariant) -> &wgpu::RenderPipeline {
        if !self.variants.contains_key(&variant) {
            self.variants.insert(variant, self.build(gpu, variant));
        }
        &self.variants[&variant]
    }

    fn build(
        &self,
        gpu: &Gpu,
        QuadVariant { format, shading, blend, attachment }: QuadVariant,
    ) -> wgpu::RenderPipeline {
        let instances = |attributes| {
            let array_stride = size_of::<Instance>() as u64;
            let step_mode = wgpu::VertexStepMode::Instance;
            Some(wgpu::VertexBufferLayout { array_stride, step_mode, attributes })
        };

        let this = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Uint32x2, 3 => Unorm8x4, 4 => Uint32];
        let next = wgpu::vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Unorm8x4, 8 => Unorm8x4];
        let depths = wgpu::vertex_attr_array![9 => Float32x3, 10 => Float32x2];
        let depths = instances(&depths).map(|layout| wgpu::VertexBufferLayout { array_stride: 20, ..layout });
        let buffers = [instances(&this), instances(&next).filter(|_| reads_next(shading)), depths];

        let samples = if let Attachment::Depth(samples) = attachment { Some(samples) } else { None };
        let (place, buffers) = match (reads_next(shading), samples) {
            (false, None) if shading == Shading::Nearest => ("place_nearest", &buffers[..1]),
            (false, None) => ("place", &buffers[..1]),
            (true, None) => ("place_full", &buffers[..2]),
            (false, Some(_)) => ("place_billboard", &buffers[..]),
            (true, Some(_)) => ("place_full_billboard", &buffers[..]),
        };
        let paint = match shading {
            Shading::Material if samples.is_some() => "paint_material_billboard",
            Shading::Full if samples.is_some() => "paint_full_billboard",
            _ if samples.is_some() => "paint_any_billboard",
            Shading::Solid => "paint_solid",
            Shading::Nearest => "paint_nearest",
            Shading::Any => "paint_any",
            Shading::Full => "paint_full",
            Shading::Light => "paint_light",
            Shading::Illumination => "paint_illumination",
            Shading::Brightening => "paint_brightening",
            Shading::Material => "paint_material",
            Shading::Effect => "paint_effect",
        };
        let [place, paint] = [place, paint].map(|name| format!("{PRIVATE}{name}"));

        gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&self.name),
            layout: Some(&self.layouts[usize::from(samples.is_some())]),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(&place),
                compilation_options: Default::default(),
                buffers,
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: attachment_state(attachment),
            multisample: wgpu::MultisampleState { count: samples.unwrap_or(1), ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(&paint),
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState {
                    format,
                    blend: Some(if samples.is_some() && blend == Blend::Over {
                        UNLIT_OVER
                    } else {
                        blend_state(blend)
                    }),
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

/// Returns whether the shader also reads each instance's successor, through a second binding of the same buffer.
pub(in crate::gpu) fn reads_next(shading: Shading) -> bool {
    matches!(shading, Shading::Full | Shading::Material | Shading::Effect)
}

fn blend_state(blend: Blend) -> BlendState {
    let add =
        |src_factor, dst_factor| BlendComponent { src_factor, dst_factor, operation: BlendOperation::Add };
    let keep = add(BlendFactor::Zero, BlendFactor::One);
    let (color, alpha) = match blend {
        Blend::Over => (BlendComponent::OVER, BlendComponent::OVER),
        Blend::Multiply => (add(BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha), keep),
        Blend::Light => (add(BlendFactor::OneMinusDstAlpha, BlendFactor::One), BlendComponent::REPLACE),
        Blend::Illuminate => (add(BlendFactor::Dst, BlendFactor::Src), keep),
    };
    BlendState { color, alpha }
}

fn attachment_state(attachment: Attachment) -> Option<wgpu::DepthStencilState> {
    let ignore = wgpu::StencilFaceState::IGNORE;
    let (face, write_mask) = match attachment {
        Attachment::None => return None,
        Attachment::Depth(_) => return Some(depth_state(false)),
        Attachment::TestedStencil => {
            (wgpu::StencilFaceState { compare: wgpu::CompareFunction::LessEqual, ..ignore }, 0)
        }
        Attachment::WrittenStencil => {
            (wgpu::StencilFaceState { pass_op: wgpu::StencilOperation::Replace, ..ignore }, 0xff)
        }
    };

    let stencil = wgpu::StencilState { front: face, back: face, read_mask: 0xff, write_mask };
    Some(wgpu::DepthStencilState::stencil(STENCIL_FORMAT, stencil))
}

/// Returns the depth test. Depth is reversed, so it is greatest at the near plane. At equal depths, the later draw
/// wins.
pub(in crate::gpu) fn depth_state(is_written: bool) -> wgpu::DepthStencilState {
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(is_written),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    }
}
