//! Paints 3D views. Each is a pass on a scratch texture, which is then treated as a 2D view's scene is.
//!
//! Shared shadow maps are drawn before every other pass. A view's cascades are drawn just before it, so all views can use the
//! same texture for them.

mod billboards;
mod cache;
mod compose;
mod encode;
mod layouts;
mod maps;
mod materials;
mod meshes;
mod pipelines;
mod poses;
mod targets;
mod uniforms;

use std::{ops::Range, sync::Arc};

use glam::UVec2;
use rustc_hash::FxHashMap;

use self::{
    layouts::Layouts,
    materials::Materials,
    meshes::{Meshes, Resident},
    pipelines::Pipelines,
    poses::Poses,
    targets::Targets,
    uniforms::Uniforms,
};
use super::device::Gpu;

/// All that is kept for 3D. A renderer has none of it until it is given a 3D view.
pub(super) struct Stage {
    layouts: Layouts,
    pipelines: Pipelines,
    meshes: Meshes,
    materials: Materials,
    poses: Poses,
    uniforms: Uniforms,
    targets: Targets,
    /// Each is a layer of one texture.
    shared_shadows: Vec<ShadowPass>,
    /// The first layer of each light, by the number of its first list and how many it has.
    shared_layers: FxHashMap<(u64, usize), usize>,
    has_lacked_layers: bool,
    views: Vec<ViewPass>,
    /// The passes whose pictures materials can show, and where each is copied for that.
    painted: Vec<(usize, wgpu::Texture)>,
}

struct ViewPass {
    /// Which of the frame's passes.
    number: usize,
    size: UVec2,
    samples: u32,
    /// The offsets of its uniforms.
    eye: u32,
    scenery: u32,
    cascades: Vec<ShadowPass>,
    steps: Vec<Step>,
}

struct ShadowPass {
    side: u32,
    eye: u32,
    steps: Vec<Step>,
}

enum Step {
    Meshes(Draw),
    Sky(wgpu::RenderPipeline, wgpu::BindGroup),
    /// Some of the frame's 2D batches, and the block that has the depth of each instance of theirs.
    Billboards {
        batches: Range<usize>,
        depths: usize,
    },
}

struct Draw {
    pipeline: wgpu::RenderPipeline,
    mesh: Arc<Resident>,
    material: wgpu::BindGroup,
    /// Which of the frame's blocks of instances.
    block: usize,
    instances: Range<u32>,
}

impl Stage {
    fn new(gpu: &Gpu) -> Self {
        let layouts = Layouts::new(gpu);
        let (targets, shared_shadows, shared_layers, views, painted) = Default::default();
        Self {
            pipelines: Pipelines::new(gpu, &layouts),
            meshes: Meshes::new(gpu, &layouts),
            materials: Materials::new(),
            poses: Poses::new(gpu),
            uniforms: Uniforms::new(gpu),
            layouts,
            targets,
            shared_shadows,
            shared_layers,
            has_lacked_layers: false,
            views,
            painted,
        }
    }

    pub(super) fn begin_frame(&mut self) {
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
