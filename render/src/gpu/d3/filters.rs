//! The pipelines of `filters.wgsl`, which are built when they are first needed.

use rustc_hash::FxHashMap;

use super::{layouts::Layouts, targets::OCCLUSION_FORMAT};
use crate::{
    gpu::device::Gpu,
    resources::{d3::shading::FILTERS, shading::PRIVATE},
};

/// A pass over a whole target, which reads only the scenery's bind group.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum FilterPass {
    /// Paints the level of a filtered sky that the draw call's first triangle is numbered for.
    Sky,
    FindOcclusion,
    SmoothOcclusion,
}

#[derive(Default)]
pub(super) struct FilterPipelines {
    module: Option<wgpu::ShaderModule>,
    pipelines: FxHashMap<FilterPass, wgpu::RenderPipeline>,
}

impl FilterPipelines {
    pub(super) fn len(&self) -> usize {
        self.pipelines.len()
    }

    pub(super) fn get(&mut self, gpu: &Gpu, layouts: &Layouts, pass: FilterPass) -> wgpu::RenderPipeline {
        let label = Some("filters");
        let module = self.module.get_or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(FILTERS.as_str().into());
            gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
        });

        let (entry_point, format) = match pass {
            FilterPass::Sky => ("filter_sky", gpu.hdr_format),
            FilterPass::FindOcclusion => ("find_occlusion", OCCLUSION_FORMAT),
            FilterPass::SmoothOcclusion => ("smooth_occlusion", OCCLUSION_FORMAT),
        };
        let build = || {
            let bind_group_layouts = &[None, None, None, Some(&layouts.scenery)];
            let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts, immediate_size: 0 };
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: Some(&gpu.device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: Default::default(),
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(&format!("{PRIVATE}{entry_point}")),
                    compilation_options: Default::default(),
                    targets: &[Some(format.into())],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        self.pipelines.entry(pass).or_insert_with(build).clone()
    }
}
