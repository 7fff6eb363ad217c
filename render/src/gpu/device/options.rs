//! The options that a device is opened with.

use std::fmt;

/// Options that choose the graphics device and how its frames reach the screen.
///
/// ```
/// use fanlight_render::{Backend, GpuOptions};
///
/// let mut options = GpuOptions::default();
/// options.backend = Backend::Vulkan;
/// options.vsync = false;
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuOptions {
    /// The graphics API to draw with. The default is [`Backend::Auto`].
    pub backend: Backend,
    /// Whether to refuse textures and targets with a side over 2,048 pixels, as the weakest WebGL2 device would.
    ///
    /// Off by default. Every other limit is always WebGL2's.
    pub smallest_limits: bool,
    /// Whether to wait for the display between frames. On by default. OpenGL on Linux always waits.
    pub vsync: bool,
    /// The most frames that may be on their way from the game's input to the display. The default is 2.
    ///
    /// With 2, the CPU prepares a frame while the GPU paints the previous frame, so each has a whole refresh for its
    /// work. With 1, input lag is up to a frame shorter, but the CPU and the GPU take turns within one refresh. A value
    /// of 0 counts as 1.
    pub frame_latency: u32,
}

impl Default for GpuOptions {
    fn default() -> Self {
        Self { backend: Backend::Auto, smallest_limits: false, vsync: true, frame_latency: 2 }
    }
}

impl GpuOptions {
    /// Returns the limits to request. Asking for no more than WebGL2's makes every machine enforce them.
    pub(in crate::gpu) fn limits(self, adapter: &wgpu::Adapter) -> wgpu::Limits {
        let limits = wgpu::Limits::downlevel_webgl2_defaults();
        if self.smallest_limits { limits } else { limits.using_resolution(adapter.limits()) }
    }
}

/// The graphics API to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The API that the `WGPU_BACKEND` environment variable names (`vulkan`, `gl`, `metal` or `dx12`), or else the best
    /// available. In a browser, WebGPU or else WebGL2. The default.
    #[default]
    Auto,
    /// Vulkan only.
    Vulkan,
    /// OpenGL, OpenGL ES or WebGL2 only.
    Gl,
    /// A device that validates and uploads but paints nothing, for measuring the engine's own cost.
    Noop,
}

impl Backend {
    /// Returns whether OpenGL is the only API that this choice leaves on this machine.
    pub(crate) async fn needs_gl(self) -> bool {
        let mut descriptor = self.descriptor(wgpu::InstanceDescriptor::new_without_display_handle());
        let allows_gl = descriptor.backends.contains(wgpu::Backends::GL);
        descriptor.backends -= wgpu::Backends::GL;
        allows_gl
            && wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::all()).await.is_empty()
    }

    /// Creates an instance. In a browser, WebGPU is chosen only if it has an adapter.
    pub(in crate::gpu) async fn instance(self, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        let descriptor = self.descriptor(descriptor);
        if cfg!(target_family = "wasm") {
            wgpu::util::new_instance_with_webgpu_detection(descriptor).await
        } else {
            wgpu::Instance::new(descriptor)
        }
    }

    fn descriptor(self, mut descriptor: wgpu::InstanceDescriptor) -> wgpu::InstanceDescriptor {
        descriptor.backends = wgpu::Backends::PRIMARY | wgpu::Backends::GL;
        descriptor = descriptor.with_env();

        // An explicit choice overrides the environment.
        descriptor.backends = match self {
            Self::Auto => descriptor.backends,
            Self::Vulkan => wgpu::Backends::VULKAN,
            Self::Gl => wgpu::Backends::GL,
            Self::Noop => wgpu::Backends::NOOP,
        };
        descriptor.backend_options.noop.enable = self == Self::Noop;
        descriptor
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Auto => "any back end",
            Self::Vulkan => "Vulkan",
            Self::Gl => "OpenGL",
            Self::Noop => "the no-op back end",
        })
    }
}
