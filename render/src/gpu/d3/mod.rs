//! Paints 3D views. Each is a pass on a scratch texture of linear light, which is bloomed and tone mapped, and then gets
//! effects and a HUD as a 2D scene does.
//!
//! Skies are filtered and shared shadow maps are drawn before every other pass. A view's cascades, depths and ambient
//! occlusion are drawn just before the view, so all views can use the same textures for them.
//!
//! `compose`, `draws` and `billboards` queue the passes, and `encode` encodes them. The other files keep the GPU's copies of
//! resources. The folder may use the rest of `gpu` and the layers below it.

mod billboards;
mod cache;
mod compose;
mod draws;
mod encode;
mod filters;
mod layouts;
mod maps;
mod materials;
mod meshes;
mod patches;
mod pipelines;
mod poses;
mod skies;
mod targets;
mod uniforms;

use std::{ops::Range, sync::Arc};

use glam::UVec2;
use rustc_hash::FxHashMap;

use self::{
    filters::FilterPipelines,
    layouts::Layouts,
    materials::Materials,
    meshes::{Meshes, ResidentMesh},
    pipelines::MeshPipelines,
    poses::Poses,
    skies::{Skies, SkyTextures},
    targets::Targets,
    uniforms::MeshUniforms,
};
use super::device::Gpu;

/// A renderer's 3D resources, and the current frame's 3D passes. Created when the first 3D view is added.
pub(super) struct State3d {
    layouts: Layouts,
    pipelines: MeshPipelines,
    filters: FilterPipelines,
    skies: Skies,
    meshes: Meshes,
    materials: Materials,
    poses: Poses,
    uniforms: MeshUniforms,
    targets: Targets,
    /// The shadow maps of point lights and spotlights. Each is a layer of one texture.
    shared_shadows: Vec<ShadowPass>,
    /// Each light's first layer, keyed by the unique number of its first caster list and by its number of maps.
    shared_layers: FxHashMap<(u64, usize), usize>,
    /// Whether the warning about too many shared shadow maps has been given.
    has_lacked_layers: bool,
    views: Vec<ViewPass>,
    /// The passes whose results materials can show, each with the texture that its result is copied to.
    painted: Vec<(usize, wgpu::Texture)>,
}

/// The queued pass of one 3D view.
struct ViewPass {
    /// The index among the frame's passes.
    number: usize,
    /// The size that the scene is rendered at, in pixels.
    size: UVec2,
    samples: u32,
    /// Whether the alpha of the view's target is coverage. `scenery.wgsl` describes the alternative.
    has_coverage: bool,
    has_occlusion: bool,
    sky: SkyTextures,
    /// The draw calls that find the depths of the opaque meshes, if anything reads those.
    depth_draws: Vec<MeshDraw>,
    /// Whether those draw calls also note the surfaces for decals.
    has_decals: bool,
    /// The offset of the view's `CameraUniform`.
    eye: u32,
    /// The offset of the view's `SceneryUniform`.
    scenery: u32,
    cascades: Vec<ShadowPass>,
    steps: Vec<DrawStep>,
}

/// The queued pass of one shadow map.
struct ShadowPass {
    side: u32,
    eye: u32,
    draws: Vec<MeshDraw>,
}

/// A step of a 3D pass.
enum DrawStep {
    Meshes(MeshDraw),
    Decals(MeshDraw),
    /// The sky's pipeline, and any material to fill the layout with.
    Sky(wgpu::RenderPipeline, wgpu::BindGroup),
    /// A range of the frame's 2D batches, and the staging block that holds the sheet of each of their instances.
    Billboards {
        batches: Range<usize>,
        sheets: usize,
    },
}

/// An instanced draw call of a mesh.
#[derive(Clone)]
struct MeshDraw {
    pipeline: wgpu::RenderPipeline,
    mesh: Arc<ResidentMesh>,
    material: wgpu::BindGroup,
    /// The index of the staging block that holds the instances.
    block: usize,
    instances: Range<u32>,
}

impl State3d {
    pub(super) fn pipeline_count(&self) -> usize {
        self.pipelines.len() + self.filters.len()
    }

    fn new(gpu: &Gpu) -> Self {
        let layouts = Layouts::new(gpu);
        let mut state = Self {
            pipelines: MeshPipelines::new(gpu, &layouts),
            filters: FilterPipelines::default(),
            skies: Skies::new(gpu),
            meshes: Meshes::new(gpu, &layouts),
            materials: Materials::new(),
            poses: Poses::new(gpu),
            uniforms: MeshUniforms::new(gpu),
            layouts,
            targets: Targets::default(),
            shared_shadows: Vec::new(),
            shared_layers: FxHashMap::default(),
            has_lacked_layers: false,
            views: Vec::new(),
            painted: Vec::new(),
        };
        state.begin_frame();
        state
    }

    pub(super) fn begin_frame(&mut self) {
        self.pipelines.begin_frame();
        self.skies.begin_frame();
        self.meshes.begin_frame();
        self.materials.begin_frame();
        self.poses.begin_frame();
        self.uniforms.begin_frame();
        self.targets.begin_frame();

        self.shared_shadows.clear();
        self.shared_layers.clear();
        self.views.clear();
        self.painted.clear();
    }
}
