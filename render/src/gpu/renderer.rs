//! The renderer, which owns the device and encodes each frame's 2D passes.

use std::{collections::VecDeque, fmt};

use glam::UVec2;

use super::{
    d2::{
        batch::{BatchState, QuadBatch},
        compose::FramePlan,
        passes::clear_color,
        pipelines::{Attachment, QuadPipelines, QuadVariant, reads_next},
        upload::Uploader,
    },
    device::{Gpu, error::GpuError, options::GpuOptions, size_of_texture},
    target::frame::{Frame, FrameTarget},
};
use crate::{
    list::d2::Instance,
    resources::{
        image::{Image, check_size},
        shading::UNIFORM_BYTES,
    },
};

/// A GPU device and its resources, which paints [`Recording`](crate::Recording)s with wgpu.
///
/// Start each frame from a render target, with [`Offscreen::begin_frame`](super::Offscreen::begin_frame) or
/// [`WindowSurface::begin_frame`](super::WindowSurface::begin_frame).
///
/// ```no_run
/// use fanlight_render::{
///     Camera, Color, DrawList, GpuError, GpuOptions, Image, Offscreen, PixelRect, Recording, Renderer, ViewInfo,
///     glam::{Vec2, uvec2},
/// };
///
/// async fn paint_circle() -> Result<Image, GpuError> {
///     let size = uvec2(64, 64);
///     let mut renderer = Renderer::new(GpuOptions::default()).await?;
///     let target = Offscreen::new(&renderer, size)?;
///
///     let mut list = DrawList::new(ViewInfo::new(size, Camera::default()));
///     list.circle(Vec2::ZERO, 20.0, Color::RED);
///
///     let mut frame = target.begin_frame(&mut renderer)?;
///     frame.add(&Recording::new(PixelRect::from_size(size), Color::BLACK, list))?;
///     frame.submit()?;
///     target.read(&renderer)
/// }
/// ```
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) pipelines: QuadPipelines,
    pub(super) plan: FramePlan,
    uniforms: QuadUniforms,
    /// The last submission since [`pace`](Self::pace) was called.
    pub(super) last_submission: Option<wgpu::SubmissionIndex>,
    /// The last submission of each frame that has not been waited for, oldest first.
    frames_in_flight: VecDeque<wgpu::SubmissionIndex>,
}

/// The buffer that holds a frame's pane and material uniforms, each bound by a dynamic offset.
struct QuadUniforms {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl QuadUniforms {
    fn new(gpu: &Gpu, count: usize) -> Self {
        let buffer = gpu.buffer("uniforms", (count * UNIFORM_BYTES) as u64, wgpu::BufferUsages::UNIFORM);
        let bind_group = gpu.bind(&gpu.uniform_layout, Self::binding(&buffer));
        Self { buffer, bind_group }
    }

    fn binding(buffer: &wgpu::Buffer) -> wgpu::BindingResource<'_> {
        let size = wgpu::BufferSize::new(UNIFORM_BYTES as u64);
        wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
    }

    fn bind(&self, pass: &mut wgpu::RenderPass, group: u32, index: usize) {
        pass.set_bind_group(group, &self.bind_group, &[(index * UNIFORM_BYTES) as u32]);
    }
}

impl Renderer {
    /// Opens a device for offscreen rendering. To draw to a window, use
    /// [`WindowSurface::open`](super::WindowSurface::open) instead.
    ///
    /// # Errors
    /// Fails if there is no graphics adapter, or if the adapter refuses to open a device.
    pub async fn new(options: GpuOptions) -> Result<Self, GpuError> {
        let instance = options.backend.instance(wgpu::InstanceDescriptor::new_without_display_handle()).await;
        Self::on(Gpu::open(instance, options, None).await?)
    }

    /// Creates a renderer on a device that is already open.
    pub(super) fn on(gpu: Gpu) -> Result<Self, GpuError> {
        let pipelines = QuadPipelines::new(&gpu);
        let plan = FramePlan::new(&gpu);
        let uniforms = QuadUniforms::new(&gpu, 16);
        gpu.faults.check()?;
        Ok(Self { gpu, pipelines, plan, uniforms, last_submission: None, frames_in_flight: VecDeque::new() })
    }

    /// Returns the graphics adapter's name and back end, for logs and benchmark reports.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Blocks until the device has finished every frame submitted.
    ///
    /// # Errors
    /// Fails if the device has been lost or has reported an error.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.gpu.faults.wait()
    }

    /// Blocks until the device has fewer than `frame_latency` frames left to finish, so that the next may begin.
    ///
    /// Call this once for each frame of the game, after submitting to all its windows. A `frame_latency` of 1 waits for
    /// the frame just submitted, and 2 waits only for the frame before it. A browser paces frames itself, so there this
    /// never blocks.
    ///
    /// # Errors
    /// Fails if the device has been lost or has reported an error.
    pub fn pace(&mut self, frame_latency: u32) -> Result<(), GpuError> {
        self.frames_in_flight.extend(self.last_submission.take());
        while self.frames_in_flight.len() >= frame_latency.max(1) as usize {
            self.gpu.faults.wait_for(self.frames_in_flight.pop_front())?;
        }
        self.gpu.faults.check()
    }

    pub(super) fn pipeline_count(&self) -> usize {
        let count = self.pipelines.len();
        #[cfg(feature = "3d")]
        let count = count + self.plan.state_3d.as_ref().map_or(0, |state| state.pipeline_count());
        count
    }

    pub(super) fn check_target_size(&self, size: UVec2) -> Result<(), GpuError> {
        let limit = self.gpu.max_side().min(Image::MAX_SIDE);
        check_size(size, limit).map_err(|_| GpuError::TargetSize { size, limit })
    }

    pub(super) fn begin_frame(&mut self, target: FrameTarget) -> Result<Frame<'_>, GpuError> {
        self.gpu.faults.check()?;
        self.plan.begin_frame(target.background);
        self.pipelines.begin_frame(&self.gpu, target.view.texture().format());

        let encoder = self.gpu.device.create_command_encoder(&Default::default());
        Ok(Frame { renderer: self, encoder, target })
    }

    /// Uploads the images and uniforms that the frame's views have queued, and encodes the frame's passes.
    pub(super) fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) -> Result<(), GpuError> {
        let Self { gpu, plan: FramePlan { images, uploader, .. }, uniforms, .. } = self;
        images.upload(gpu);

        let bytes = uploader.batches.uniforms.as_flattened();
        if bytes.len() as u64 > uniforms.buffer.size() {
            let count =
                gpu.room_for("changes of material or clip", uploader.batches.uniforms.len(), UNIFORM_BYTES)?;
            *uniforms = QuadUniforms::new(gpu, count);
        }
        gpu.faults.check()?;
        uploader.staging.write(gpu, encoder, &uniforms.buffer, bytes)?;

        // The 3D state is taken out for the call, which also needs the rest of the renderer.
        #[cfg(feature = "3d")]
        if let Some(mut state_3d) = self.plan.state_3d.take() {
            let result = self.encode_3d(&mut state_3d, encoder, target);
            self.plan.state_3d = Some(state_3d);
            return result;
        }

        for pass in self.plan.passes.in_order() {
            self.encode_pass(encoder, pass, target);
        }
        Ok(())
    }

    /// Encodes the 2D pass with the index `number`, and copies its result to the texture that it is for, if any.
    pub(super) fn encode_pass(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        number: usize,
        target: &wgpu::TextureView,
    ) {
        let FramePlan { uploader: Uploader { batches, .. }, passes, scratch, .. } = &mut self.plan;
        let view = &passes.list[number].scratch.as_ref().unwrap_or(target).clone();
        let background = passes.list[number].background;

        // Where the panes' backgrounds tile the target in one color, the clear paints them and their draw calls are
        // skipped.
        let common = batches.common_background(number, size_of_texture(view.texture()));
        let background = common.map_or(background, |(color, _)| clear_color(color));

        let has_stencil =
            batches.list.iter().any(|it| it.settings.area.pass == number && it.settings.area.mask > 0);
        let stencil = has_stencil.then(|| scratch.stencil(&self.gpu, size_of_texture(view.texture())));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("views"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(background), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: stencil.as_ref().map(|view| wgpu::RenderPassDepthStencilAttachment {
                view,
                depth_ops: None,
                stencil_ops: Some(wgpu::Operations {
                    load: wgpu::LoadOp::Clear(0),
                    store: wgpu::StoreOp::Discard,
                }),
            }),
            ..Default::default()
        });

        for batch in 0..batches.list.len() {
            let QuadBatch { settings: BatchState { area, writes_mask, .. }, fill, .. } =
                self.plan.uploader.batches.list[batch];
            let is_cleared = fill.is_some() && common.is_some_and(|(_, last)| batch <= last);
            let attachment = match has_stencil {
                false => Attachment::None,
                true if writes_mask => Attachment::WrittenStencil,
                true => Attachment::TestedStencil,
            };
            if area.pass == number && !is_cleared {
                self.encode_batch(&mut pass, batch, view.texture().format(), attachment);
            }
        }
        // On WebGL2, wgpu presents a frame through the last scissor rectangle that was set.
        pass.set_scissor_rect(0, 0, view.texture().width(), view.texture().height());
        drop(pass);

        if let Some(receiver) = self.plan.passes.list[number].copy_to {
            self.plan.images.receive(&self.gpu, encoder, view.texture(), receiver);
        }
    }

    /// Encodes the draw call of the 2D batch with the index `number`.
    fn encode_batch(
        &mut self,
        pass: &mut wgpu::RenderPass,
        number: usize,
        format: wgpu::TextureFormat,
        attachment: Attachment,
    ) {
        self.bind_batch(pass, number, format, attachment);
        let batch = &self.plan.uploader.batches.list[number];
        let BatchState { area, scissor, pane, .. } = batch.settings;
        let viewport = area.viewport.to_rect();

        self.uniforms.bind(pass, 0, pane);
        pass.set_stencil_reference(area.mask.into());
        pass.set_viewport(viewport.min.x, viewport.min.y, viewport.size().x, viewport.size().y, 0.0, 1.0);
        pass.set_scissor_rect(scissor.x, scissor.y, scissor.width, scissor.height);
        pass.draw(0..4, batch.instances.clone());
    }

    /// Returns the binding of one pane's uniform, whose offset each draw call supplies.
    #[cfg(feature = "3d")]
    pub(super) fn pane_binding(&self) -> wgpu::BindingResource<'_> {
        QuadUniforms::binding(&self.uniforms.buffer)
    }

    /// Sets the pipeline, the images, the material and the instances of the 2D batch with the index `number`.
    pub(super) fn bind_batch(
        &mut self,
        pass: &mut wgpu::RenderPass,
        number: usize,
        format: wgpu::TextureFormat,
        attachment: Attachment,
    ) {
        let FramePlan { images, uploader: Uploader { batches, staging }, .. } = &self.plan;
        let batch = &batches.list[number];
        let BatchState { blend, custom, .. } = batch.settings;
        let variant = QuadVariant { format, shading: batch.shading, blend, attachment };
        pass.set_pipeline(self.pipelines.get(
            &self.gpu,
            custom.map(|it| &batches.shaders[it.shader]),
            variant,
        ));

        pass.set_bind_group(1, &images.get(batch.settings.images).bind_group, &[]);
        if let Some(custom) = custom {
            self.uniforms.bind(pass, 2, custom.uniform);
            pass.set_bind_group(3, &images.get(custom.texture).bind_group, &[]);
        }

        let block = &staging.blocks[batch.settings.block];
        pass.set_vertex_buffer(0, block.slice(0));
        if reads_next(batch.shading) {
            pass.set_vertex_buffer(1, block.slice(size_of::<Instance>()));
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(&self.adapter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, uvec2};

    use super::*;
    use crate::{
        gpu::{images::Images, target::offscreen::Offscreen},
        list::d2::{DrawList, Recording, SpriteStyle},
        math::{color::Color, d2::PixelRect},
        resources::texture::Texture,
    };

    #[test]
    fn pacing_leaves_one_frame_fewer_in_flight_than_the_latency_however_many_targets_a_frame_has() {
        let mut renderer = pollster::block_on(Renderer::new(GpuOptions::default())).unwrap();
        let target = Offscreen::new(&renderer, uvec2(4, 4)).unwrap();

        for (latency, expected) in [(3, 1), (3, 2), (3, 2), (2, 1), (1, 0), (0, 0)] {
            for _ in 0..2 {
                target.begin_frame(&mut renderer).unwrap().submit().unwrap();
            }
            renderer.pace(latency).unwrap();
            assert_eq!(renderer.frames_in_flight.len(), expected);
        }
    }

    #[test]
    fn a_frame_that_overfills_the_atlas_still_draws_everything() {
        let mut renderer = pollster::block_on(Renderer::new(GpuOptions::default())).unwrap();
        renderer.plan.images = Images::new(&renderer.gpu, 1);
        let target = Offscreen::new(&renderer, uvec2(40, 20)).unwrap();
        let colors = [Color::RED, Color::GREEN, Color::BLUE];
        let pages =
            colors.map(|color| Texture::new(Image::from_fn(UVec2::splat(2048), |_, _| color).unwrap()));

        for _ in 0..2 {
            let mut list = DrawList::default();
            for (x, page) in (0..).zip(&pages) {
                list.sprite_with(
                    page,
                    Vec2::new(x as f32 + 0.5, 0.5),
                    &SpriteStyle::new().with_size(Vec2::ONE),
                );
            }
            list.text("\u{2588}", Vec2::new(10.0, 0.0), 20.0, Color::YELLOW);

            let mut frame = target.begin_frame(&mut renderer).unwrap();
            frame.add(&Recording::new(PixelRect::from_size(target.size()), Color::BLACK, list)).unwrap();
            frame.submit().unwrap();

            let image = target.read(&renderer).unwrap();
            assert_eq!((&image.pixels()[..3], image.pixel(15, 10)), (&colors[..], Color::YELLOW));
        }
    }
}
