//! A window as a render target.

use std::{
    fmt,
    pin::pin,
    sync::Arc,
    task::{Context, Poll, Waker},
};

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle};
use wgpu::CurrentSurfaceTexture;

use super::{
    frame::{Frame, FrameTarget},
    surface_retry::{Recovery, SurfaceFailure, SurfaceRetry},
};
use crate::gpu::{
    device::{Gpu, error::GpuError, options::GpuOptions},
    renderer::Renderer,
};

/// A window as a render target. It is black where no view paints.
pub struct WindowSurface {
    window: Arc<dyn wgpu::DisplayAndWindowHandle>,
    surface: wgpu::Surface<'static>,
    options: GpuOptions,
    format: wgpu::TextureFormat,
    /// The size that the surface is configured for, unless it must be configured again.
    configured: Option<UVec2>,
    retry: SurfaceRetry,
}

impl WindowSurface {
    /// Opens a device that can draw to `window`, and returns its renderer and the window's surface.
    ///
    /// # Errors
    /// Fails if no graphics adapter can draw to the window.
    pub async fn open<W>(window: Arc<W>, options: GpuOptions) -> Result<(Renderer, Self), GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + fmt::Debug + Send + Sync + 'static,
    {
        let display = Box::new(Arc::clone(&window));
        let backend = options.backend;
        let instance = backend.instance(wgpu::InstanceDescriptor::new_with_display_handle(display)).await;
        // With no driver at all, this is what fails first.
        let surface = instance.create_surface(Arc::clone(&window));

        let is_wayland =
            window.display_handle().is_ok_and(|it| matches!(it.as_raw(), RawDisplayHandle::Wayland(_)));
        let with_advice = |error| match error {
            GpuError::NoAdapter { backend, cause } if is_wayland => {
                GpuError::NoWaylandAdapter { backend, cause }
            }
            GpuError::NoAdapter { cause, .. } if cfg!(target_family = "wasm") => {
                GpuError::NoBrowserAdapter { cause }
            }
            other => other,
        };

        let surface = surface
            .map_err(|cause| with_advice(GpuError::NoAdapter { backend, cause: cause.to_string() }))?;
        let gpu = Gpu::open(instance, options, Some(&surface)).await.map_err(with_advice)?;
        let surface = Self::new(window, surface, &gpu, options)?;
        Ok((Renderer::on(gpu)?, surface))
    }

    /// Creates a surface for another window of the same program, which shares the first window's renderer.
    ///
    /// The new surface has vsync off where the back end allows, since waiting for each of two displays would halve the
    /// frame rate.
    ///
    /// # Errors
    /// Fails if the device cannot draw to that window.
    pub fn beside<W>(renderer: &Renderer, window: Arc<W>) -> Result<Self, GpuError>
    where
        W: HasWindowHandle + HasDisplayHandle + fmt::Debug + Send + Sync + 'static,
    {
        let surface = renderer.gpu.instance.create_surface(Arc::clone(&window)).map_err(surface_error)?;
        Self::new(window, surface, &renderer.gpu, GpuOptions { vsync: false, ..GpuOptions::default() })
    }

    /// Sets whether frames wait for the display's refresh, from the next frame on.
    pub fn set_vsync(&mut self, vsync: bool) {
        if vsync != self.options.vsync {
            self.options.vsync = vsync;
            self.configured = None;
        }
    }

    fn new(
        window: Arc<dyn wgpu::DisplayAndWindowHandle>,
        surface: wgpu::Surface<'static>,
        gpu: &Gpu,
        options: GpuOptions,
    ) -> Result<Self, GpuError> {
        // Blending is done on sRGB-encoded values, so the surface must not encode them again.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let offered = surface.get_capabilities(&gpu.adapter).formats;

        let format = plain.into_iter().find(|format| offered.contains(format));
        let format = format.ok_or_else(|| surface_error(format!("it offers only {offered:?}")))?;
        Ok(Self { window, surface, options, format, configured: None, retry: SurfaceRetry::default() })
    }

    /// Starts a frame for the window, whose current size is `size` physical pixels. May wait for the display.
    ///
    /// Returns `None` when there is nothing to draw to for now, because the window is minimized, hidden or in the
    /// middle of changing. Try again on the next frame.
    ///
    /// # Errors
    /// Fails if the window is larger than the device allows or keeps failing, or the device has failed.
    pub fn begin_frame<'a>(
        &mut self,
        renderer: &'a mut Renderer,
        size: UVec2,
    ) -> Result<Option<Frame<'a>>, GpuError> {
        if size.min_element() == 0 || self.retry.is_resting() {
            return Ok(None);
        }
        renderer.check_target_size(size)?;
        renderer.gpu.faults.check()?;

        let texture = match self.acquire(&renderer.gpu, size) {
            Ok(texture) => texture,
            Err(failure) => return self.recover(&renderer.gpu, failure).map(|()| None),
        };
        self.retry = SurfaceRetry::default();

        let view = texture.texture.create_view(&Default::default());
        let target = FrameTarget { view, background: wgpu::Color::BLACK, window: Some(texture) };
        renderer.begin_frame(target).map(Some)
    }

    /// Returns the window's next texture, configuring the surface first if need be.
    fn acquire(&mut self, gpu: &Gpu, size: UVec2) -> Result<wgpu::SurfaceTexture, SurfaceFailure> {
        if self.configured != Some(size) {
            // Acquiring from a surface that has never been configured would panic.
            with_error_scope(gpu, || self.surface.configure(&gpu.device, &self.configuration(size)))?;
            gpu.faults.wait().map_err(|cause| SurfaceFailure::Broken(cause.to_string()))?;
            self.configured = Some(size);
        }

        let current = with_error_scope(gpu, || self.surface.get_current_texture())?;
        if matches!(current, CurrentSurfaceTexture::Suboptimal(_)) {
            self.configured = None;
        }
        SurfaceFailure::classify(current)
    }

    /// Responds to a failure to acquire a texture, so that a later frame can succeed.
    fn recover(&mut self, gpu: &Gpu, failure: SurfaceFailure) -> Result<(), GpuError> {
        // It may be the device that has failed, and not the window.
        gpu.faults.wait()?;

        match self.retry.recovery(failure).map_err(GpuError::Surface)? {
            Recovery::Wait => {}
            Recovery::Configure => self.configured = None,
            Recovery::Replace => {
                self.surface =
                    gpu.instance.create_surface(Arc::clone(&self.window)).map_err(surface_error)?;
                self.configured = None;
            }
        }
        Ok(())
    }

    fn configuration(&self, size: UVec2) -> wgpu::SurfaceConfiguration {
        let GpuOptions { vsync, frame_latency, .. } = self.options;
        wgpu::SurfaceConfiguration {
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            format: self.format,
            color_space: Default::default(),
            width: size.x,
            height: size.y,
            present_mode: if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync },
            desired_maximum_frame_latency: frame_latency.max(1),
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats: Vec::new(),
        }
    }
}

/// Runs `work` in an error scope, so that its validation errors do not count as a failure of the device.
///
/// wgpu reports a window that has changed as invalid use.
fn with_error_scope<R>(gpu: &Gpu, work: impl FnOnce() -> R) -> Result<R, SurfaceFailure> {
    let scope = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let result = work();
    match pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Some(error)) => Err(SurfaceFailure::Broken(error.to_string())),
        _ => Ok(result),
    }
}

fn surface_error(cause: impl ToString) -> GpuError {
    GpuError::Surface(cause.to_string())
}

impl fmt::Debug for WindowSurface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WindowSurface").field("configured", &self.configured).finish_non_exhaustive()
    }
}
