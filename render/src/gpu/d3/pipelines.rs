//! The pipelines of meshes, shadows and the sky. Each variant is built when it is first drawn with.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;
use wgpu::{VertexBufferLayout, VertexStepMode, vertex_attr_array};

use super::{
    layouts::Layouts,
    meshes::{PackedVertex, Skin},
    targets::RECEIVER_FORMAT,
};
use crate::{
    gpu::{
        d2::pipelines::{UNLIT_OVER, depth_state},
        device::Gpu,
    },
    list::d3::batch::{MeshBatch, MeshInstance, Role},
    resources::{
        d3::{material::Alpha, shading::MESH_TEMPLATE},
        shading::{Compiled, PRIVATE},
    },
};

/// The kind of target that a 3D pass draws to.
#[derive(Clone, Copy)]
pub(super) enum PassKind {
    View(ViewTarget),
    /// The depth buffer of a view alone, with no color.
    DepthOfView(ViewTarget),
    /// The depths of a view's opaque meshes, for shaders to read.
    OpaqueDepths(ViewTarget),
    /// The depths of a view's opaque meshes, with the layers and the normals that decals read.
    Receivers(ViewTarget),
    Shadows,
}

/// The settings of a view that its pipelines depend on.
#[derive(Clone, Copy)]
pub(super) struct ViewTarget {
    pub(super) samples: u32,
    pub(super) is_mirrored: bool,
}

/// The settings that select one 3D pipeline.
///
/// A GPU skips the branches that a pixel does not take, but a software rasterizer runs them all. So the features that a
/// material lacks are left out of its shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct MeshVariant {
    is_sky: bool,
    /// The samples per pixel, or zero for a pass with no color target.
    samples: u32,
    is_depth_only: bool,
    notes_receivers: bool,
    is_terrain: bool,
    is_overlay: bool,
    is_decal: bool,
    /// Whether a pass that writes only depth needs a fragment shader.
    can_discard: bool,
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

/// The pipelines of the built-in 3D shader, and of the game's shaders.
pub(super) struct MeshPipelines {
    layout: wgpu::PipelineLayout,
    decal_layout: wgpu::PipelineLayout,
    engine: Program,
    /// The programs of the game's shaders, by shader id.
    custom: FxHashMap<u64, (Weak<Compiled>, Program)>,
}

/// A shader module, and the pipelines that have been built from it.
struct Program {
    module: wgpu::ShaderModule,
    is_custom: bool,
    variants: FxHashMap<MeshVariant, wgpu::RenderPipeline>,
}

impl Program {
    fn new(gpu: &Gpu, shader: Option<&Compiled>) -> Self {
        let label = Some(shader.map_or("meshes", |it| &it.name));
        let source = wgpu::ShaderSource::Wgsl(
            shader.map_or_else(|| MESH_TEMPLATE.alone(), |it| it.source.clone()).into(),
        );
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
        Self { module, is_custom: shader.is_some(), variants: FxHashMap::default() }
    }
}

impl MeshPipelines {
    pub(super) fn new(
        gpu: &Gpu,
        Layouts { eye, material, morphs, receivers, scenery, .. }: &Layouts,
    ) -> Self {
        let [layout, decal_layout] = [morphs, receivers].map(|third| {
            gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("meshes"),
                bind_group_layouts: &[eye, material, third, scenery].map(Some),
                immediate_size: 0,
            })
        });
        Self { layout, decal_layout, engine: Program::new(gpu, None), custom: FxHashMap::default() }
    }

    /// Forgets the shaders that have been dropped or reloaded.
    pub(super) fn begin_frame(&mut self) {
        self.custom.retain(|_, (shader, _)| shader.strong_count() > 0);
    }

    pub(super) fn len(&self) -> usize {
        self.custom
            .values()
            .map(|(_, program)| program)
            .chain([&self.engine])
            .map(|it| it.variants.len())
            .sum()
    }

    pub(super) fn for_batch(
        &mut self,
        gpu: &Gpu,
        MeshBatch { key, material, .. }: &MeshBatch,
        pass_kind: PassKind,
    ) -> wgpu::RenderPipeline {
        let shader = material.shading.as_ref().map(|shading| shading.compiled());
        let is_masked = matches!(material.alpha, Alpha::Mask(_));
        let can_discard = is_masked || shader.as_ref().is_some_and(|it| it.mentions("discard"));
        let [color_map, others @ .., _, _, _] = material.maps();

        let shadows = MeshVariant {
            is_depth_only: true,
            can_discard,
            is_double_sided: true,
            is_terrain: matches!(key.role, Role::Ground | Role::Coat(_)),
            is_posed: key.is_posed(),
            is_skinned: key.is_skinned,
            is_masked,
            has_color_map: can_discard && color_map.is_some(),
            ..MeshVariant::default()
        };
        let depths = |target: ViewTarget| MeshVariant {
            is_clockwise: key.is_mirrored != target.is_mirrored,
            is_double_sided: material.is_double_sided,
            ..shadows
        };

        let mut variant = match pass_kind {
            PassKind::Shadows => shadows,
            PassKind::OpaqueDepths(target) => depths(target),
            PassKind::Receivers(target) => MeshVariant { notes_receivers: true, ..depths(target) },
            PassKind::DepthOfView(target) => MeshVariant { samples: target.samples, ..depths(target) },
            PassKind::View(target) => MeshVariant {
                samples: target.samples,
                is_depth_only: false,
                is_blended: key.is_blended || key.is_overlay(),
                is_overlay: key.is_overlay(),
                is_unlit: material.is_unlit,
                has_color_map: color_map.is_some(),
                has_other_maps: !material.is_unlit && others.iter().any(Option::is_some),
                ..depths(target)
            },
        };
        // Only the back of a decal's box is drawn, which is in sight even from inside the box.
        if key.role == Role::Decal {
            variant.is_decal = true;
            variant.is_double_sided = false;
            variant.is_clockwise ^= true;
        }
        self.get(gpu, shader, variant)
    }

    /// Returns the pipeline of a sky. Only a sky with an HDR image is tone mapped.
    pub(super) fn for_sky(&mut self, gpu: &Gpu, samples: u32, is_hdr: bool) -> wgpu::RenderPipeline {
        let variant = MeshVariant {
            is_sky: true,
            samples,
            is_double_sided: true,
            is_blended: true,
            is_unlit: !is_hdr,
            ..MeshVariant::default()
        };
        self.get(gpu, None, variant)
    }

    fn get(
        &mut self,
        gpu: &Gpu,
        shader: Option<Arc<Compiled>>,
        variant: MeshVariant,
    ) -> wgpu::RenderPipeline {
        let Program { module, is_custom, variants } = match shader {
            Some(shader) => {
                let make = || (Arc::downgrade(&shader), Program::new(gpu, Some(&shader)));
                &mut self.custom.entry(shader.id).or_insert_with(make).1
            }
            None => &mut self.engine,
        };
        let layout = if variant.is_decal { &self.decal_layout } else { &self.layout };
        variants.entry(variant).or_insert_with(|| build(gpu, module, layout, variant, *is_custom)).clone()
    }
}

fn build(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
    variant: MeshVariant,
    is_custom: bool,
) -> wgpu::RenderPipeline {
    let buffer = |bytes: usize, step_mode, attributes| {
        Some(VertexBufferLayout { array_stride: bytes as u64, step_mode, attributes })
    };
    let vertex =
        vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm16x4, 4 => Snorm16x4];
    let instance = vertex_attr_array![5 => Float32x4, 6 => Float32x4, 7 => Float32x4, 8 => Unorm8x4, 9 => Uint32, 13 => Uint32];
    let skin = vertex_attr_array![10 => Uint16x4, 11 => Float32x4, 12 => Uint32x2];
    let buffers = [
        buffer(size_of::<PackedVertex>(), VertexStepMode::Vertex, &vertex[..]),
        buffer(size_of::<MeshInstance>(), VertexStepMode::Instance, &instance),
        buffer(size_of::<Skin>(), VertexStepMode::Vertex, &skin),
    ];

    let (place, buffers) = match variant {
        MeshVariant { is_sky: true, .. } => ("place_screen", &buffers[..0]),
        MeshVariant { is_decal: true, .. } => ("place_decal", &buffers[..2]),
        MeshVariant { is_posed: true, .. } => ("place_posed", &buffers[..]),
        _ => ("place", &buffers[..2]),
    };

    let over = if variant.is_unlit { UNLIT_OVER } else { wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING };
    let targets = [Some(wgpu::ColorTargetState {
        format: gpu.hdr_format,
        blend: variant.is_blended.then_some(over),
        write_mask: if variant.is_depth_only { wgpu::ColorWrites::empty() } else { wgpu::ColorWrites::ALL },
    })];
    let receivers = [Some(RECEIVER_FORMAT.into())];
    let paint = match variant {
        MeshVariant { notes_receivers: true, .. } => Some(("note_receiver", &receivers[..])),
        MeshVariant { is_decal: true, .. } => Some(("paint_decal", &targets[..])),
        MeshVariant { is_sky: true, .. } => Some(("paint_sky", &targets[..])),
        MeshVariant { samples: 0, can_discard, .. } => can_discard.then_some(("cut_out", &targets[..0])),
        MeshVariant { is_depth_only: true, .. } => Some(("cut_out", &targets[..])),
        _ => Some(("paint_mesh", &targets[..])),
    };
    let place = format!("{PRIVATE}{place}");
    let paint = paint.map(|(name, targets)| (format!("{PRIVATE}{name}"), targets));

    let constants = [
        ("HAS_SHADER", is_custom),
        ("IS_BLENDED", variant.is_blended),
        ("IS_TERRAIN", variant.is_terrain),
        ("IS_OVERLAY", variant.is_overlay),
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
            entry_point: Some(&place),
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
        fragment: paint.as_ref().map(|(name, targets)| wgpu::FragmentState {
            module,
            entry_point: Some(name),
            compilation_options: options(),
            targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
