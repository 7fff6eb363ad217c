//! Encodes the passes that 3D views have queued.

use wgpu::{BindingResource, LoadOp, StoreOp};

use super::{
    Draw, ShadowPass, Stage, Step, ViewPass,
    layouts::bind,
    targets::Shadows,
    uniforms::{Eye, Scenery},
};
use crate::{
    gpu::{
        d2::pipelines::{Attachment, DEPTH_FORMAT},
        device::{FORMAT, error::GpuError, size_of_texture, staging::Staging},
        renderer::Renderer,
    },
    list::d3::lighting::Lighting,
};

/// What every 3D pass of a frame uses.
struct Common {
    eye: wgpu::BindGroup,
    shadows: Shadows,
}

impl Renderer {
    /// Encodes every pass of a frame that has 3D views.
    pub(in crate::gpu) fn encode_3d(
        &mut self,
        stage: &mut Stage,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        stage.uniforms.upload(gpu, &mut self.plan.uploader.staging, encoder)?;
        stage.poses.upload(gpu)?;
        let common = Common {
            eye: bind(
                gpu,
                &stage.layouts.eye,
                [stage.uniforms.binding::<Eye>(), BindingResource::TextureView(&stage.poses.view)],
            ),
            shadows: stage.targets.shadows(gpu, true, Lighting::MAP_SIDE, stage.shared_shadows.len()),
        };
        self.encode_shadows(encoder, &common, &stage.shared_shadows, &common.shadows);

        let views = std::mem::take(&mut stage.views);
        for number in self.plan.passes.in_order() {
            match views.iter().find(|view| view.number == number) {
                Some(view) => self.encode_view(stage, encoder, &common, view),
                None => self.encode_pass(encoder, number, target),
            }
            let copy = stage.painted.iter().find(|(pass, _)| *pass == number);
            if let Some(((_, copy), picture)) = copy.zip(self.plan.passes.list[number].scratch.as_ref()) {
                encoder.copy_texture_to_texture(
                    picture.texture().as_image_copy(),
                    copy.as_image_copy(),
                    copy.size(),
                );
            }
        }
        Ok(())
    }

    fn encode_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        common: &Common,
        passes: &[ShadowPass],
        maps: &Shadows,
    ) {
        for (ShadowPass { eye, steps, .. }, layer) in passes.iter().zip(&maps.layers) {
            let depth_stencil_attachment = Some(cleared(layer, StoreOp::Store));
            let descriptor = wgpu::RenderPassDescriptor {
                label: Some("shadows"),
                depth_stencil_attachment,
                ..Default::default()
            };
            let mut pass = encoder.begin_render_pass(&descriptor);
            pass.set_bind_group(0, &common.eye, &[*eye]);
            for step in steps {
                if let Step::Meshes(draw) = step {
                    draw.encode(&mut pass, &self.plan.uploader.staging);
                }
            }
        }
    }

    fn encode_view(
        &mut self,
        stage: &mut Stage,
        encoder: &mut wgpu::CommandEncoder,
        common: &Common,
        view: &ViewPass,
    ) {
        let (gpu, own) = (&self.gpu, &self.plan.passes.list[view.number]);
        let cascades = stage.targets.shadows(
            gpu,
            false,
            view.cascades.first().map_or(0, |it| it.side),
            view.cascades.len(),
        );
        self.encode_shadows(encoder, common, &view.cascades, &cascades);
        let shadows = [&common.shadows.all, &cascades.all].map(BindingResource::TextureView);
        let resources = [stage.uniforms.binding::<Scenery>()].into_iter().chain(shadows);
        let scenery = bind(
            gpu,
            &stage.layouts.scenery,
            resources.chain([BindingResource::Sampler(&stage.layouts.shadow_sampler)]),
        );

        let (picture, ground) = (own.scratch.clone().expect("a 3D view has a sheet of its own"), own.ground);
        let mut attachment =
            |format| stage.targets.attachment(gpu, size_of_texture(picture.texture()), format, view.samples);
        let (depth, samples) = (attachment(DEPTH_FORMAT), (view.samples > 1).then(|| attachment(FORMAT)));
        let store = if samples.is_some() { StoreOp::Discard } else { StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("3D view"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&picture),
                depth_slice: None,
                resolve_target: samples.as_ref().and(Some(&picture)),
                ops: wgpu::Operations { load: LoadOp::Clear(ground), store },
            })],
            depth_stencil_attachment: Some(cleared(&depth, StoreOp::Discard)),
            ..Default::default()
        });
        let mut is_bound = false;
        for step in &view.steps {
            if !std::mem::replace(&mut is_bound, !matches!(step, Step::Billboards { .. })) {
                pass.set_viewport(0.0, 0.0, view.size.x as f32, view.size.y as f32, 0.0, 1.0);
                pass.set_scissor_rect(0, 0, view.size.x, view.size.y);
                pass.set_bind_group(0, &common.eye, &[view.eye]);
                pass.set_bind_group(2, &stage.meshes.no_morphs, &[]);
                pass.set_bind_group(3, &scenery, &[view.scenery]);
            }
            match step {
                Step::Meshes(draw) => draw.encode(&mut pass, &self.plan.uploader.staging),
                Step::Sky(pipeline, material) => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(1, material, &[]);
                    pass.draw(0..3, 0..1);
                }
                Step::Billboards { batches, depths } => {
                    pass.set_vertex_buffer(2, self.plan.uploader.staging.blocks[*depths].slice(0));
                    batches.clone().for_each(|batch| {
                        self.encode_batch(&mut pass, batch, FORMAT, Attachment::Depth(view.samples))
                    });
                }
            }
        }
    }
}

impl Draw {
    fn encode(&self, pass: &mut wgpu::RenderPass, staging: &Staging) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.material, &[]);
        pass.set_bind_group(2, &self.mesh.morphs, &[]);
        pass.set_vertex_buffer(0, self.mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, staging.blocks[self.block].slice(0));
        if let Some(skin) = &self.mesh.skin {
            pass.set_vertex_buffer(2, skin.slice(..));
        }
        pass.set_index_buffer(self.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.mesh.index_count, 0, self.instances.clone());
    }
}

/// To the far plane.
fn cleared(view: &wgpu::TextureView, store: StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
