//! What a device is opened with.

use std::fmt;

/// Which device to open, and how its frames reach the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuOptions {
    /// The graphics interface to draw with.
    pub backend: Backend,
    /// Whether to refuse textures and targets with a side over 2,048 pixels, as the weakest WebGL2 device would. Every
    /// other limit is always WebGL2's.
    pub smallest_limits: bool,
    /// Whether to wait for the display between frames. On by default. OpenGL on Linux always does.
    pub vsync: bool,
    /// How many frames may wait for the display. The default of 1 has the least input lag; 2 rides out
    /// uneven frames better.
    pub frame_latency: u32,
}

impl Default for GpuOptions {
    fn default() -> Self {
        Self { backend: Backend::Auto, smallest_limits: false, vsync: true, frame_latency: 1 }
    }
}

impl GpuOptions {
    /// Asking for no more than WebGL2 has makes every machine check that we stay within it.
    pub(in crate::gpu) fn limits(self, adapter: &wgpu::Adapter) -> wgpu::Limits {
        let limits = wgpu::Limits::downlevel_webgl2_defaults();
        if self.smallest_limits { limits } else { limits.using_resolution(adapter.limits()) }
    }
}

/// The graphics interface to draw with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// The one that `WGPU_BACKEND` names (`vulkan`, `gl`, `metal` or `dx12`), or else the best there is.
    #[default]
    Auto,
    /// Vulkan.
    Vulkan,
    /// OpenGL or OpenGL ES.
    Gl,
    /// A device that validates and uploads but paints nothing, for measuring the engine's own cost.
    Noop,
}

impl Backend {
    /// Whether OpenGL is the only interface that this choice leaves on this machine.
    #[doc(hidden)]
    pub async fn needs_gl(self) -> bool {
        let mut descriptor = self.descriptor(wgpu::InstanceDescriptor::new_without_display_handle());
        let allows_gl = descriptor.backends.contains(wgpu::Backends::GL);
        descriptor.backends -= wgpu::Backends::GL;
        allows_gl
            && wgpu::Instance::new(descriptor).enumerate_adapters(wgpu::Backends::all()).await.is_empty()
    }

    pub(in crate::gpu) fn instance(self, descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        wgpu::Instance::new(self.descriptor(descriptor))
    }

    fn descriptor(self, mut descriptor: wgpu::InstanceDescriptor) -> wgpu::InstanceDescriptor {
        descriptor.backends = wgpu::Backends::PRIMARY | wgpu::Backends::GL;
        descriptor = descriptor.with_env();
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
