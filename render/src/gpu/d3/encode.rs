//! Encodes the passes that 3D views have queued.

use std::mem;

use glam::UVec2;
use wgpu::{BindingResource, LoadOp, StoreOp};

use super::{
    DrawStep, MeshDraw, ShadowPass, State3d, ViewPass,
    filters::FilterPass,
    layouts::bind,
    skies::{self, SkyTextures},
    targets::{Purpose, ShadowArray},
    uniforms::{CameraUniform, SceneryUniform},
};
use crate::{
    gpu::{
        d2::{batch::scissor, pipelines::Attachment},
        device::{Gpu, error::GpuError, size_of_texture, staging::Staging},
        renderer::Renderer,
    },
    list::d3::lighting::Lighting,
    math::d2::{PixelRect, Rect},
    resources::shading::UNIFORM_BYTES,
};

/// The resources that every 3D pass of a frame binds.
struct SharedBindings {
    eye: wgpu::BindGroup,
    /// The shadow maps of point lights and spotlights.
    shadows: ShadowArray,
    /// Stand-ins for all the scenery's textures, and their bind group, for passes that write only depth.
    blank: SceneryTextures,
    blank_group: wgpu::BindGroup,
}

/// The textures of `scenery.wgsl`.
#[derive(Clone)]
struct SceneryTextures {
    shared_shadows: wgpu::TextureView,
    cascades: wgpu::TextureView,
    sky: SkyTextures,
    opaque_depths: wgpu::TextureView,
    occlusion: wgpu::TextureView,
}

impl SceneryTextures {
    fn bind(&self, gpu: &Gpu, state_3d: &State3d) -> wgpu::BindGroup {
        use BindingResource::{Sampler, TextureView};

        let resources = [
            state_3d.uniforms.binding::<SceneryUniform>(),
            TextureView(&self.shared_shadows),
            TextureView(&self.cascades),
            Sampler(&state_3d.layouts.shadow_sampler),
            TextureView(&self.sky.panorama),
            Sampler(&self.sky.panorama_sampler),
            TextureView(&self.sky.filtered),
            Sampler(&self.sky.sampler),
            TextureView(&self.opaque_depths),
            TextureView(&self.occlusion),
            Sampler(&gpu.depth_sampler),
        ];
        bind(gpu, &state_3d.layouts.scenery, resources)
    }
}

impl SharedBindings {
    fn new(gpu: &Gpu, state_3d: &mut State3d) -> Self {
        let no_shadows = state_3d.targets.shadows(gpu, false, 0, 0).all;
        let blank = SceneryTextures {
            shared_shadows: no_shadows.clone(),
            cascades: no_shadows,
            sky: state_3d.skies.none(gpu, &mut state_3d.materials.maps),
            opaque_depths: state_3d.skies.nothing.clone(),
            occlusion: state_3d.skies.nothing.clone(),
        };

        let eye = [
            state_3d.uniforms.binding::<CameraUniform>(),
            BindingResource::TextureView(&state_3d.poses.view),
        ];
        Self {
            eye: bind(gpu, &state_3d.layouts.eye, eye),
            shadows: state_3d.targets.shadows(gpu, true, Lighting::MAP_SIDE, state_3d.shared_shadows.len()),
            blank_group: blank.bind(gpu, state_3d),
            blank,
        }
    }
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

        let common = SharedBindings::new(gpu, state_3d);
        self.filter_skies(state_3d, encoder, &common);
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

    /// Paints each level of the skies that are new in this frame.
    fn filter_skies(
        &self,
        state_3d: &mut State3d,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
    ) {
        for (sky, scenery) in mem::take(&mut state_3d.skies.unfiltered) {
            let pipeline = state_3d.filters.get(&self.gpu, &state_3d.layouts, FilterPass::Sky);
            let source = SkyTextures { filtered: state_3d.skies.nothing.clone(), ..sky.clone() };
            let group = SceneryTextures { sky: source, ..common.blank.clone() }.bind(&self.gpu, state_3d);

            for level in 0..skies::LEVELS {
                let descriptor = wgpu::TextureViewDescriptor {
                    base_mip_level: level,
                    mip_level_count: Some(1),
                    ..Default::default()
                };
                let target = sky.filtered.texture().create_view(&descriptor);
                begin_filter(encoder, &target, &pipeline, &group, scenery)
                    .draw(3 * level..3 * level + 3, 0..1);
            }
        }
    }

    /// Encodes each of `passes` into the matching layer of `maps`.
    fn encode_shadows(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
        passes: &[ShadowPass],
        maps: &ShadowArray,
    ) {
        for (ShadowPass { eye, draws, .. }, layer) in passes.iter().zip(&maps.layers) {
            let mut pass = begin_depths(encoder, layer, None, common, [*eye, 0]);
            draws.iter().for_each(|draw| draw.encode(&mut pass, &self.plan.uploader.staging));
        }
    }

    /// Encodes the passes that a view reads, and returns their results, and the surfaces for its decals if it has any.
    /// `size` is that of the view's attachments.
    fn prepare_view(
        &self,
        state_3d: &mut State3d,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
        view: &ViewPass,
        size: UVec2,
    ) -> (SceneryTextures, Option<wgpu::BindGroup>) {
        let gpu = &self.gpu;
        let side = view.cascades.first().map_or(0, |it| it.side);
        let cascades = state_3d.targets.shadows(gpu, false, side, view.cascades.len());
        self.encode_shadows(encoder, common, &view.cascades, &cascades);

        let mut textures = SceneryTextures {
            shared_shadows: common.shadows.all.clone(),
            cascades: cascades.all,
            sky: view.sky.clone(),
            ..common.blank.clone()
        };
        let receivers = view.has_decals.then(|| state_3d.targets.attachment(gpu, size, Purpose::Receivers));
        if !view.depth_draws.is_empty() {
            textures.opaque_depths = state_3d.targets.attachment(gpu, size, Purpose::OpaqueDepths);
            let mut pass = begin_depths(
                encoder,
                &textures.opaque_depths,
                receivers.as_ref(),
                common,
                [view.eye, view.scenery],
            );
            view.confine(&mut pass);
            view.depth_draws.iter().for_each(|draw| draw.encode(&mut pass, &self.plan.uploader.staging));
        }

        let filters = [
            (FilterPass::FindOcclusion, Purpose::RawOcclusion),
            (FilterPass::SmoothOcclusion, Purpose::Occlusion),
        ];
        for (filter, purpose) in filters.into_iter().filter(|_| view.has_occlusion) {
            let group = textures.bind(gpu, state_3d);
            let pipeline = state_3d.filters.get(gpu, &state_3d.layouts, filter);
            textures.occlusion = state_3d.targets.attachment(gpu, size, purpose);
            let mut pass = begin_filter(encoder, &textures.occlusion, &pipeline, &group, view.scenery);
            view.confine(&mut pass);
            pass.draw(0..3, 0..1);
        }

        (textures, receivers.map(|view| state_3d.layouts.bind_receivers(gpu, &view)))
    }

    fn encode_view(
        &mut self,
        state_3d: &mut State3d,
        encoder: &mut wgpu::CommandEncoder,
        common: &SharedBindings,
        view: &ViewPass,
    ) {
        let own = &self.plan.passes.list[view.number];
        let light = own.scratch.clone().expect("a 3D view has a texture of its own");
        let size = size_of_texture(light.texture());
        let (textures, receivers) = self.prepare_view(state_3d, encoder, common, view, size);
        let scenery = textures.bind(&self.gpu, state_3d);

        let depth = state_3d.targets.attachment(&self.gpu, size, Purpose::Depth(view.samples));
        let samples = (view.samples > 1)
            .then(|| state_3d.targets.attachment(&self.gpu, size, Purpose::Samples(view.samples)));
        let store = if samples.is_some() { StoreOp::Discard } else { StoreOp::Store };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("3D view"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: samples.as_ref().unwrap_or(&light),
                depth_slice: None,
                resolve_target: samples.as_ref().and(Some(&light)),
                ops: wgpu::Operations { load: LoadOp::Clear(own.background), store },
            })],
            depth_stencil_attachment: Some(cleared(&depth, StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_blend_constant(if view.has_coverage {
            wgpu::Color::WHITE
        } else {
            wgpu::Color::TRANSPARENT
        });
        // Billboards use the 2D pipelines, which change the scissor and the bind groups, so those are set again afterward.
        let mut is_bound = false;
        let mut billboard_group = None;
        for step in &view.steps {
            if !mem::replace(&mut is_bound, !matches!(step, DrawStep::Billboards { .. })) {
                view.confine(&mut pass);
                pass.set_bind_group(0, &common.eye, &[view.eye]);
                pass.set_bind_group(2, &state_3d.meshes.no_morphs, &[]);
                pass.set_bind_group(3, &scenery, &[view.scenery]);
            }

            match step {
                DrawStep::Meshes(draw) => draw.encode(&mut pass, &self.plan.uploader.staging),
                DrawStep::Decals(draw) => {
                    draw.encode_with(&mut pass, &self.plan.uploader.staging, receivers.as_ref());
                    pass.set_bind_group(2, &state_3d.meshes.no_morphs, &[]);
                }
                DrawStep::Sky(pipeline, material) => {
                    pass.set_pipeline(pipeline);
                    pass.set_bind_group(1, material, &[]);
                    pass.draw(0..3, 0..1);
                }
                DrawStep::Billboards { batches, sheets } => {
                    let group = billboard_group.get_or_insert_with(|| {
                        let resources = [
                            self.pane_binding(),
                            BindingResource::TextureView(&textures.opaque_depths),
                            BindingResource::Sampler(&self.gpu.depth_sampler),
                        ];
                        bind(&self.gpu, &self.gpu.billboard_layout, resources)
                    });
                    pass.set_vertex_buffer(2, self.plan.uploader.staging.blocks[*sheets].slice(0));
                    batches.clone().for_each(|batch| self.encode_billboards(&mut pass, view, batch, group));
                }
            }
        }
    }

    /// Encodes the 2D batch with the index `number` into a 3D view. `group` holds the panes and the view's depths.
    fn encode_billboards(
        &mut self,
        pass: &mut wgpu::RenderPass,
        view: &ViewPass,
        number: usize,
        group: &wgpu::BindGroup,
    ) {
        self.bind_batch(pass, number, self.gpu.hdr_format, Attachment::Depth(view.samples));
        let batch = &self.plan.uploader.batches.list[number];
        let scale = view.size.as_vec2() / batch.settings.area.viewport.size().as_vec2();
        let Rect { min, max } = batch.settings.scissor.to_rect();
        let clip = scissor(PixelRect::from_size(view.size), Rect { min: min * scale, max: max * scale });

        pass.set_bind_group(0, group, &[(batch.settings.pane * UNIFORM_BYTES) as u32]);
        pass.set_scissor_rect(clip.x, clip.y, clip.width, clip.height);
        pass.draw(0..4, batch.instances.clone());
    }
}

impl ViewPass {
    /// Makes `pass` draw to the view's part of its attachments.
    fn confine(&self, pass: &mut wgpu::RenderPass) {
        pass.set_viewport(0.0, 0.0, self.size.x as f32, self.size.y as f32, 0.0, 1.0);
        pass.set_scissor_rect(0, 0, self.size.x, self.size.y);
    }
}

/// Begins a pass that writes only depth and any `receivers`, with the uniforms at these offsets.
fn begin_depths<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    receivers: Option<&wgpu::TextureView>,
    common: &SharedBindings,
    [eye, scenery]: [u32; 2],
) -> wgpu::RenderPass<'a> {
    let attachment = [receivers.map(plain_attachment)];
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("depths"),
        color_attachments: &attachment[..usize::from(receivers.is_some())],
        depth_stencil_attachment: Some(cleared(target, StoreOp::Store)),
        ..Default::default()
    });
    pass.set_bind_group(0, &common.eye, &[eye]);
    pass.set_bind_group(3, &common.blank_group, &[scenery]);
    pass
}

/// Begins a pass of `filters.wgsl`, with the scenery's `group` and its uniform at the offset `scenery`.
fn begin_filter<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    pipeline: &wgpu::RenderPipeline,
    group: &wgpu::BindGroup,
    scenery: u32,
) -> wgpu::RenderPass<'a> {
    let descriptor = wgpu::RenderPassDescriptor {
        label: Some("filter"),
        color_attachments: &[Some(plain_attachment(target))],
        ..Default::default()
    };
    let mut pass = encoder.begin_render_pass(&descriptor);
    pass.set_pipeline(pipeline);
    pass.set_bind_group(3, group, &[scenery]);
    pass
}

impl MeshDraw {
    fn encode(&self, pass: &mut wgpu::RenderPass, staging: &Staging) {
        self.encode_with(pass, staging, None);
    }

    /// Encodes the draw call, with `receivers` in place of the mesh's morph targets if it is of decals.
    fn encode_with(
        &self,
        pass: &mut wgpu::RenderPass,
        staging: &Staging,
        receivers: Option<&wgpu::BindGroup>,
    ) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, &self.material, &[]);
        pass.set_bind_group(2, receivers.unwrap_or(&self.mesh.morphs), &[]);
        pass.set_vertex_buffer(0, self.mesh.vertices.slice(..));
        pass.set_vertex_buffer(1, staging.blocks[self.block].slice(0));
        if let Some(skin) = &self.mesh.skin {
            pass.set_vertex_buffer(2, skin.slice(..));
        }
        pass.set_index_buffer(self.mesh.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..self.mesh.index_count, 0, self.instances.clone());
    }
}

/// Returns a color attachment that is cleared to zero.
fn plain_attachment(view: &wgpu::TextureView) -> wgpu::RenderPassColorAttachment<'_> {
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() }
}

/// Returns a depth attachment that is cleared to the far plane.
fn cleared(view: &wgpu::TextureView, store: StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: LoadOp::Clear(0.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}
