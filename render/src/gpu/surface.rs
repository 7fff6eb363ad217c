use std::{fmt, sync::Arc};

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use wgpu::CurrentSurfaceTexture;

use super::{Backend, Frame, GpuError, Renderer, device::Gpu, frame::Canvas};

/// How frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Presentation {
    /// Whether to wait for the display between frames. On by default.
    pub vsync: bool,
    /// How many frames may wait for the display. The default of 1 has the least input lag; 2 rides out
    /// uneven frames better.
    pub frame_latency: u32,
}

impl Default for Presentation {
    fn default() -> Self {
        Self { vsync: true, frame_latency: 1 }
    }
}

/// A window as a target. It is black where no view paints.
pub struct WindowSurface {
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: wgpu::Surface<'static>,
    presentation: Presentation,
    format: wgpu::TextureFormat,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<UVec2>,
}

impl WindowSurface {
    /// Opens a device that can draw to `window`.
    ///
    /// # Errors
    /// If no adapter can.
    pub async fn open<W>(
        window: Arc<W>,
        backend: Backend,
        presentation: Presentation,
    ) -> Result<(Renderer, Self), GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + fmt::Debug + Send + Sync + 'static,
    {
        let display = Box::new(Arc::clone(&window));
        let instance = backend.instance(wgpu::InstanceDescriptor::new_with_display_handle(display));
        // With no driver at all, this is what fails first.
        let surface = instance.create_surface(Arc::clone(&window));
        let surface = surface.map_err(|cause| GpuError::NoAdapter { backend, cause: cause.to_string() })?;
        let gpu = Gpu::open(instance, backend, Some(&surface)).await?;
        let format = plain_format(&surface, &gpu)?;
        Ok((Renderer::on(gpu)?, Self { window, surface, presentation, format, configured: None }))
    }

    /// A surface for another window of the same program, which shares the first one's renderer.
    ///
    /// It never waits for its display, since waiting for each of two would halve the frame rate.
    ///
    /// # Errors
    /// If the device cannot draw to that window.
    pub fn beside<W>(renderer: &Renderer, window: Arc<W>) -> Result<Self, GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + fmt::Debug + Send + Sync + 'static,
    {
        let surface = renderer.gpu.instance.create_surface(Arc::clone(&window));
        let surface = surface.map_err(|cause| GpuError::Surface(cause.to_string()))?;
        let format = plain_format(&surface, &renderer.gpu)?;
        let presentation = Presentation { vsync: false, frame_latency: 2 };
        Ok(Self { window, surface, presentation, format, configured: None })
    }

    /// Starts a frame for a window that is now `size` pixels, waiting for the display if need be.
    ///
    /// Gives `None` when there is nothing to draw to just now: the window is minimized, hidden or in the
    /// middle of changing. Try again for the next frame.
    ///
    /// # Errors
    /// If the window is larger than the device allows, or the device has failed.
    pub fn begin_frame<'a>(
        &mut self,
        renderer: &'a mut Renderer,
        size: UVec2,
    ) -> Result<Option<Frame<'a>>, GpuError> {
        if size.min_element() == 0 {
            return Ok(None);
        }
        if self.configured != Some(size) {
            self.configure(renderer, size)?;
        }
        let Some(texture) = self.acquire(&renderer.gpu)? else { return Ok(None) };
        let view = texture.texture.create_view(&Default::default());
        let canvas = Canvas { view, ground: wgpu::Color::BLACK, window: Some(texture) };
        renderer.begin_frame(canvas).map(Some)
    }

    fn configure(&mut self, renderer: &Renderer, size: UVec2) -> Result<(), GpuError> {
        renderer.check_target_size(size)?;
        let Presentation { vsync, frame_latency } = self.presentation;
        let configuration = wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width: size.x,
            height: size.y,
            present_mode: if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync },
            desired_maximum_frame_latency: frame_latency.max(1),
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        };
        self.surface.configure(&renderer.gpu.device, &configuration);
        self.configured = Some(size);
        renderer.gpu.check()
    }

    fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => return Ok(Some(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = None;
                return Ok(Some(texture));
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => {}
            CurrentSurfaceTexture::Outdated => self.configured = None,
            CurrentSurfaceTexture::Lost => {
                let surface = gpu.instance.create_surface(Arc::clone(&self.window));
                self.surface = surface.map_err(|cause| GpuError::Surface(cause.to_string()))?;
                self.configured = None;
            }
            CurrentSurfaceTexture::Validation => gpu.check()?,
        }
        Ok(None)
    }
}

/// Blending is done on sRGB-encoded values, so the surface must not encode them again.
fn plain_format(surface: &wgpu::Surface, gpu: &Gpu) -> Result<wgpu::TextureFormat, GpuError> {
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    let offered = surface.get_capabilities(&gpu.adapter).formats;
    let format = plain.into_iter().find(|format| offered.contains(format));
    format.ok_or_else(|| GpuError::Surface(format!("it offers only {offered:?}")))
}

impl fmt::Debug for WindowSurface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WindowSurface").field("configured", &self.configured).finish_non_exhaustive()
    }
}
