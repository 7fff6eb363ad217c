//! The pipelines of meshes, shadows and the sky. Each variant is built when it is first drawn with.

use rustc_hash::FxHashMap;
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{
    layouts::Layouts,
    meshes::{PackedVertex, Skin},
};
use crate::{
    gpu::{
        d2::pipelines::depth_state,
        device::{FORMAT, Gpu},
    },
    list::d3::batch::{MeshBatch, MeshInstance},
    resources::d3::material::Alpha,
};

const SOURCE: &str = concat!(include_str!("mesh.wgsl"), include_str!("surface.wgsl"));

/// The kind of target that a 3D pass draws to.
#[derive(Clone, Copy)]
pub(super) enum PassKind {
    View { samples: u32, is_mirrored: bool },
    Shadows,
}

/// The settings that select one 3D pipeline.
///
/// A GPU skips the branches that a pixel does not take, but a software rasterizer runs them all. So the features that a
/// material lacks are left out of its shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct MeshVariant {
    is_sky: bool,
    /// The samples per pixel, or zero for a shadow map.
    samples: u32,
    is_clockwise: bool,
    is_double_sided: bool,
    is_blended: bool,
    is_posed: bool,
    is_skinned: bool,
    is_masked: bool,
    is_unlit: bool,
    has_color_map: bool,
    has_other_maps: bool,
}

/// The 3D shader module, and the pipelines that have been built from it.
pub(super) struct MeshPipelines {
    module: wgpu::ShaderModule,
    /// The pipeline layout for shadow maps, and then the one for views.
    layouts: [wgpu::PipelineLayout; 2],
    variants: FxHashMap<MeshVariant, wgpu::RenderPipeline>,
}

impl MeshPipelines {
    pub(super) fn new(gpu: &Gpu, Layouts { eye, material, morphs, scenery, .. }: &Layouts) -> Self {
        let label = Some("meshes");
        let source = wgpu::ShaderSource::Wgsl(SOURCE.into());
        let groups = [eye, material, morphs, scenery].map(Some);
        let layout = |count| {
            let descriptor = wgpu::PipelineLayoutDescriptor {
                label,
                bind_group_layouts: &groups[..count],
                immediate_size: 0,
            };
            gpu.device.create_pipeline_layout(&descriptor)
        };

        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        Self { module, layouts: [3, 4].map(layout), variants: FxHashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.variants.len()
    }

    pub(super) fn for_batch(
        &mut self,
        gpu: &Gpu,
        MeshBatch { key, material, .. }: &MeshBatch,
        pass_kind: PassKind,
    ) -> wgpu::RenderPipeline {
        let is_masked = matches!(material.alpha, Alpha::Mask(_));
        let [color_map, others @ ..] = material.maps();

        let shadows = MeshVariant {
            is_double_sided: true,
            is_posed: key.is_posed(),
            is_skinned: key.is_skinned,
            is_masked,
            has_color_map: is_masked && color_map.is_some(),
            ..MeshVariant::default()
        };
        let PassKind::View { samples, is_mirrored } = pass_kind else { return self.get(gpu, shadows) };

        let variant = MeshVariant {
            samples,
            is_clockwise: key.is_mirrored != is_mirrored,
            is_double_sided: material.is_double_sided,
            is_blended: key.is_blended,
            is_unlit: material.is_unlit,
            has_color_map: color_map.is_some(),
            has_other_maps: !material.is_unlit && others.iter().any(Option::is_some),
            ..shadows
        };
        self.get(gpu, variant)
    }

    pub(super) fn for_sky(&mut self, gpu: &Gpu, samples: u32, has_color_map: bool) -> wgpu::RenderPipeline {
        self.get(
            gpu,
            MeshVariant {
                is_sky: true,
                samples,
                is_double_sided: true,
                is_blended: true,
                has_color_map,
                ..MeshVariant::default()
            },
        )
    }

    fn get(&mut self, gpu: &Gpu, variant: MeshVariant) -> wgpu::RenderPipeline {
        let Self { module, layouts, variants } = self;
        variants
            .entry(variant)
            .or_insert_with(|| build(gpu, module, &layouts[usize::from(variant.samples > 0)], variant))
            .clone()
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    variant: MeshVariant,
) -> wgpu::RenderPipeline {
    let buffer = |bytes: usize, step_mode, attributes| {
        Some(VertexBufferLayout { array_stride: bytes as u64, step_mode, attributes })
    };
    let vertex =
        vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm16x4, 4 => Snorm16x4];
    let instance =
        vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Unorm8x4, 9 => Uint32];
    let skin = vertex_attr_array![10 => Uint16x4, 11 => Float32x4, 12 => Uint32x2];
    let buffers = [
        buffer(size_of::<PackedVertex>(), VertexStepMode::Vertex, &vertex[..]),
        buffer(size_of::<MeshInstance>(), VertexStepMode::Instance, &instance),
        buffer(size_of::<Skin>(), VertexStepMode::Vertex, &skin),
    ];

    let (place, buffers) = match variant {
        MeshVariant { is_sky: true, .. } => ("place_sky", &buffers[..0]),
        MeshVariant { is_posed: true, .. } => ("place_posed", &buffers[..]),
        _ => ("place", &buffers[..2]),
    };

    let blend = variant.is_blended.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let targets =
        [Some(wgpu::ColorTargetState { format: FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
    let paint = match variant {
        MeshVariant { is_sky: true, .. } => Some(("paint_sky", &targets[..])),
        MeshVariant { samples: 0, is_masked, .. } => is_masked.then_some(("cut_out", &targets[..0])),
        _ => Some(("paint", &targets[..])),
    };

    let constants = [
        ("IS_SKINNED", variant.is_skinned),
        ("IS_MASKED", variant.is_masked),
        ("IS_UNLIT", variant.is_unlit),
        ("HAS_COLOR_MAP", variant.has_color_map),
        ("HAS_OTHER_MAPS", variant.has_other_maps),
    ]
    .map(|(name, is_on)| (name, f64::from(is_on)));
    let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };

    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("meshes"),
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: Some(place),
            compilation_options: options(),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            front_face: if variant.is_clockwise { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
            cull_mode: (!variant.is_double_sided).then_some(wgpu::Face::Back),
            ..Default::default()
        },
        depth_stencil: Some(depth_state(!variant.is_blended)),
        multisample: wgpu::MultisampleState { count: variant.samples.max(1), ..Default::default() },
        fragment: paint.map(|(name, targets)| wgpu::FragmentState {
            module,
            entry_point: Some(name),
            compilation_options: options(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
