//! Encodes the passes that 3D views have queued.

use std::mem;

use wgpu::{BindingResource, LoadOp, StoreOp};

use super::{
    DrawStep, MeshDraw, ShadowPass, State3d, ViewPass,
    layouts::bind,
    targets::ShadowArray,
    uniforms::{CameraUniform, SceneryUniform},
};
use crate::{
    gpu::{
        d2::pipelines::Attachment,
        device::{DEPTH_FORMAT, FORMAT, error::GpuError, size_of_texture, staging::Staging},
        renderer::Renderer,
    },
    list::d3::lighting::Lighting,
};

/// The resources that every 3D pass of a frame binds.
struct SharedBindings {
    eye: wgpu::BindGroup,
    shadows: ShadowArray,
}

impl Renderer {
    /// Encodes every pass of a frame that has 3D views.
    pub(in crate::gpu) fn encode_3d(
        &mut self,
        state_3d: &mut State3d,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let gpu = &self.gpu;
        state_3d.uniforms.upload(gpu, &mut self.plan.uploader.staging, encoder)?;
        state_3d.poses.upload(gpu)?;

        let common = SharedBindings {
            eye: bind(
                gpu,
                &state_3d.layouts.eye,
                [
                    state_3d.uniforms.binding::<CameraUniform>(),
                    BindingResource::TextureView(&state_3d.poses.view),
                ],
            ),
            shadows: state_3d.targets.shadows(gpu, true, Lighting::MAP_SIDE, state_3d.shared_shadows.len()),
        };
        self.encode_shadows(encoder, &common, &state_3d.shared_shadows, &common.shadows);

        let views = mem::take(&mut state_3d.views);
        for number in self.plan.passes.in_order() {
            match views.iter().find(|view| view.number == number) {
                Some(view) => self.encode_view(state_3d, encoder, &common, view),
                None => self.encode_pass(encoder, number, target),
            }

            // 3D materials do not read the atlas, so they get their own copy of a painted texture.
            let copy = state_3d.painted.iter().find(|(pass, _)| *pass == number);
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

    /// Encodes each of `passes` into the matching layer of `maps`.
    fn encode_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
        passes: &[ShadowPass],
        maps: &ShadowArray,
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
                if let DrawStep::Meshes(draw) = step {
                    draw.encode(&mut pass, &self.plan.uploader.staging);
                }
            }
        }
    }

    /// Encodes a view's cascades, and then the view itself.
    fn encode_view(
        &mut self,
        state_3d: &mut State3d,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
        view: &ViewPass,
    ) {
        let gpu = &self.gpu;
        let own = &self.plan.passes.list[view.number];
        let cascades = state_3d.targets.shadows(
            gpu,
            false,
            view.cascades.first().map_or(0, |it| it.side),
            view.cascades.len(),
        );
        self.encode_shadows(encoder, common, &view.cascades, &cascades);

        let shadows = [&common.shadows.all, &cascades.all].map(BindingResource::TextureView);
        let resources = [state_3d.uniforms.binding::<SceneryUniform>()].into_iter().chain(shadows);
        let scenery = bind(
            gpu,
            &state_3d.layouts.scenery,
            resources.chain([BindingResource::Sampler(&state_3d.layouts.shadow_sampler)]),
        );

        let picture = own.scratch.clone().expect("a 3D view has a sheet of its own");
        let background = own.background;
        let mut attachment = |format| {
            state_3d.targets.attachment(gpu, size_of_texture(picture.texture()), format, view.samples)
        };
        let depth = attachment(DEPTH_FORMAT);
        let samples = (view.samples > 1).then(|| attachment(FORMAT));
        let store = if samples.is_some() { StoreOp::Discard } else { StoreOp::Store };

        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("3D view"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&picture),
                depth_slice: None,
                resolve_target: samples.as_ref().and(Some(&picture)),
                ops: wgpu::Operations { load: LoadOp::Clear(background), store },
            })],
            depth_stencil_attachment: Some(cleared(&depth, StoreOp::Discard)),
            ..Default::default()
        });

        // Billboards use the 2D pipelines, which change the viewport and the bind groups, so those are set again
        // afterward.
        let mut is_bound = false;
        for step in &view.steps {
            if !mem::replace(&mut is_bound, !matches!(step, DrawStep::Billboards { .. })) {
                pass.set_viewport(0.0, 0.0, view.size.x as f32, view.size.y as f32, 0.0, 1.0);
                pass.set_scissor_rect(0, 0, view.size.x, view.size.y);
                pass.set_bind_group(0, &common.eye, &[view.eye]);
                pass.set_bind_group(2, &state_3d.meshes.no_morphs, &[]);
                pass.set_bind_group(3, &scenery, &[view.scenery]);
            }

            match step {
                DrawStep::Meshes(draw) => draw.encode(&mut pass, &self.plan.uploader.staging),
                DrawStep::Sky(pipeline, material) => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(1, material, &[]);
                    pass.draw(0..3, 0..1);
                }
                DrawStep::Billboards { batches, depths } => {
                    pass.set_vertex_buffer(2, self.plan.uploader.staging.blocks[*depths].slice(0));
                    for batch in batches.clone() {
                        self.encode_batch(&mut pass, batch, FORMAT, Attachment::Depth(view.samples));
                    }
                }
            }
        }
    }
}

impl MeshDraw {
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

/// Returns a depth attachment that is cleared to the far plane.
fn cleared(view: &wgpu::TextureView, store: StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
