use std::fmt;

use glam::UVec2;

use super::{
    Backend, GpuError,
    atlas::{self, Atlas},
    batch::PaneUniform,
    device::Gpu,
    pipelines::{Pipelines, STENCIL_FORMAT},
    scratch::Scratch,
    upload::Uploader,
};
use crate::{PixelRect, Recording, Texture};

const UNIFORM_BYTES: u64 = size_of::<PaneUniform>() as u64;

/// Paints [`Recording`]s with wgpu.
///
/// A frame starts at a target: [`Offscreen::begin_frame`](super::Offscreen::begin_frame) or
/// [`WindowSurface::begin_frame`](super::WindowSurface::begin_frame).
pub struct Renderer {
    pub(super) gpu: Gpu,
    pipelines: Pipelines,
    atlas: Atlas,
    uploader: Uploader,
    uniforms: Uniforms,
    scratch: Scratch,
}

struct Uniforms {
    buffer: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl Uniforms {
    fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, bytes: u64) -> Self {
        let buffer = gpu.buffer("panes", bytes, wgpu::BufferUsages::UNIFORM);
        let binding =
            wgpu::BufferBinding { buffer: &buffer, offset: 0, size: wgpu::BufferSize::new(UNIFORM_BYTES) };
        let bind_group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("panes"),
            layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(binding) }],
        });
        Self { buffer, bind_group }
    }
}

impl Renderer {
    /// Opens a device that needs no window. For a window, see
    /// [`WindowSurface::open`](super::WindowSurface::open).
    ///
    /// # Errors
    /// If there is no adapter, or it refuses to open.
    pub async fn new(backend: Backend) -> Result<Self, GpuError> {
        let instance = backend.instance(wgpu::InstanceDescriptor::new_without_display_handle());
        Self::on(Gpu::open(instance, backend, None).await?)
    }

    pub(super) fn on(gpu: Gpu) -> Result<Self, GpuError> {
        let pipelines = Pipelines::new(&gpu);
        let atlas = Atlas::new(&gpu, &pipelines.atlas_layout);
        let uniforms = Uniforms::new(&gpu, &pipelines.pane_layout, 16 * UNIFORM_BYTES);
        gpu.check()?;
        Ok(Self {
            uploader: Uploader::new(&gpu),
            gpu,
            pipelines,
            atlas,
            uniforms,
            scratch: Scratch::default(),
        })
    }

    /// The adapter's name and back end, for logs and benchmark reports.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// Blocks until the device has finished every frame submitted.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn wait(&self) -> Result<(), GpuError> {
        self.gpu.wait()
    }

    pub(super) fn check_target_size(&self, size: UVec2) -> Result<(), GpuError> {
        let limit = self.gpu.max_side().min(crate::Image::MAX_SIDE);
        crate::image::check_size(size, limit).map_err(|_| GpuError::TargetSize { size, limit })
    }

    pub(super) fn begin_frame(&mut self, canvas: Canvas) -> Result<Frame<'_>, GpuError> {
        self.gpu.check()?;
        self.atlas.packer.begin_frame();
        self.uploader.begin_frame();
        self.scratch.begin_frame();
        let encoder = self.gpu.device.create_command_encoder(&Default::default());
        Ok(Frame { renderer: self, encoder, canvas })
    }

    /// A pass cannot draw to the atlas that it reads, so each texture is painted elsewhere and copied in.
    fn encode_textures(&mut self, encoder: &mut wgpu::CommandEncoder) {
        for index in 0..self.uploader.textures.len() {
            let ((place, size), format) = (self.uploader.textures[index], atlas::FORMAT);
            let view = self.scratch.get(&self.gpu, size, format);
            let canvas = Canvas { view, format, size, ground: wgpu::Color::TRANSPARENT, window: None };
            self.encode_pass(encoder, &canvas, Some(index));
            self.atlas.receive(encoder, canvas.view.texture(), place);
        }
    }

    fn encode_pass(&mut self, encoder: &mut wgpu::CommandEncoder, canvas: &Canvas, texture: Option<usize>) {
        let batches = self.uploader.batches.list.iter().filter(|batch| batch.area.texture == texture);
        let has_stencil = batches.clone().any(|batch| batch.area.mask > 0);
        let stencil = has_stencil.then(|| self.scratch.get(&self.gpu, canvas.size, STENCIL_FORMAT));
        let variants = self.pipelines.variants(&self.gpu, canvas.format);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("views"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &canvas.view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations {
                    load: wgpu::LoadOp::Clear(canvas.ground),
                    store: wgpu::StoreOp::Store,
                },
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
        pass.set_bind_group(1, &self.atlas.bind_group, &[]);
        for batch in batches {
            let (viewport, scissor) = (batch.area.viewport.to_rect(), batch.scissor);
            pass.set_pipeline(variants.for_batch(batch, has_stencil));
            pass.set_stencil_reference(batch.area.mask.into());
            pass.set_bind_group(0, &self.uniforms.bind_group, &[batch.uniform as u32 * UNIFORM_BYTES as u32]);
            let block = &self.uploader.staging.blocks[batch.block];
            pass.set_vertex_buffer(0, block.buffer.slice(block.offset..));
            pass.set_viewport(viewport.min.x, viewport.min.y, viewport.size().x, viewport.size().y, 0.0, 1.0);
            pass.set_scissor_rect(scissor.x, scissor.y, scissor.width, scissor.height);
            pass.draw(0..4, batch.instances.clone());
        }
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(&self.adapter()).finish()
    }
}

/// What a frame is painted on.
pub(super) struct Canvas {
    pub(super) view: wgpu::TextureView,
    pub(super) format: wgpu::TextureFormat,
    pub(super) size: UVec2,
    /// What shows where no view paints.
    pub(super) ground: wgpu::Color,
    /// The window's texture, to present when the frame is done.
    pub(super) window: Option<wgpu::SurfaceTexture>,
}

/// A frame being put together, one view after another. Dropping it paints nothing.
#[must_use = "a frame is painted only by `submit`"]
pub struct Frame<'a> {
    renderer: &'a mut Renderer,
    encoder: wgpu::CommandEncoder,
    canvas: Canvas,
}

impl Frame<'_> {
    /// The target's size in pixels.
    pub fn size(&self) -> UVec2 {
        self.canvas.size
    }

    /// Uploads a view, to be painted over those added before it, and returns how many draw calls it takes.
    ///
    /// # Errors
    /// If the atlas cannot hold the frame's images, the frame has over 255 masks, or the device has failed.
    ///
    /// # Panics
    /// If the viewport reaches outside the target.
    pub fn add(&mut self, recording: &Recording) -> Result<usize, GpuError> {
        let viewport = recording.viewport;
        if viewport.is_empty() {
            return Ok(0);
        }
        let size = recording.texture.as_ref().map_or(self.size(), Texture::size);
        let inside = viewport.intersection(PixelRect::from_size(size)) == viewport;
        assert!(inside, "{viewport:?} reaches outside a target of {size}");
        let Renderer { gpu, atlas, uploader, .. } = &mut *self.renderer;
        let before = uploader.batches.list.len();
        uploader.add(gpu, &mut self.encoder, &mut atlas.packer, recording)?;
        Ok(uploader.batches.list.len() - before)
    }

    /// Sends the frame to the device, and presents it if the target is a window.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn submit(self) -> Result<(), GpuError> {
        let Self { renderer, mut encoder, canvas } = self;
        renderer.atlas.upload(&renderer.gpu);
        let bytes = renderer.uploader.batches.uniforms.len() as u64 * UNIFORM_BYTES;
        if bytes > renderer.uniforms.buffer.size() {
            renderer.uniforms =
                Uniforms::new(&renderer.gpu, &renderer.pipelines.pane_layout, bytes.next_power_of_two());
        }
        renderer.gpu.check()?;
        let Uploader { staging, batches, .. } = &mut renderer.uploader;
        staging.write(&mut encoder, &renderer.uniforms.buffer, bytemuck::cast_slice(&batches.uniforms));
        renderer.encode_textures(&mut encoder);
        renderer.encode_pass(&mut encoder, &canvas, None);
        renderer.uploader.staging.submit(&renderer.gpu, encoder);
        if let Some(window) = canvas.window {
            renderer.gpu.queue.present(window);
        }
        renderer.gpu.check()
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("size", &self.size()).finish_non_exhaustive()
    }
}
