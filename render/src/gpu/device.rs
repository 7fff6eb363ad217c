use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use super::GpuError;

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
    pub(super) fn instance(self, mut descriptor: wgpu::InstanceDescriptor) -> wgpu::Instance {
        descriptor.backends = wgpu::Backends::PRIMARY | wgpu::Backends::GL;
        descriptor = descriptor.with_env();
        descriptor.backends = match self {
            Self::Auto => descriptor.backends,
            Self::Vulkan => wgpu::Backends::VULKAN,
            Self::Gl => wgpu::Backends::GL,
            Self::Noop => wgpu::Backends::NOOP,
        };
        descriptor.backend_options.noop.enable = self == Self::Noop;
        wgpu::Instance::new(descriptor)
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

/// An open device, whose faults are kept for the next check where wgpu would panic.
pub(super) struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    /// Only the first is kept, since the rest follow from it.
    fault: Arc<OnceLock<String>>,
}

impl Gpu {
    pub(super) async fn open(
        instance: wgpu::Instance,
        backend: Backend,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter.map_err(|cause| GpuError::NoAdapter { backend, cause: cause.to_string() })?;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("fanlight"),
            // Asking for no more than WebGL2 has makes every machine check that we stay within it.
            required_limits: wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits()),
            required_features: adapter.features() & shared_memory_features(&adapter),
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(device_error)?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, message| {
            on_loss.get_or_init(|| format!("it was lost ({message})"));
        });
        Ok(Self { instance, adapter, device, queue, fault })
    }

    pub(super) fn check(&self) -> Result<(), GpuError> {
        self.fault.get().map_or(Ok(()), |fault| Err(device_error(fault)))
    }

    pub(super) fn wait(&self) -> Result<(), GpuError> {
        self.check()?;
        // wgpu panics, and calls no handler, if the device is lost while it waits.
        let poll = AssertUnwindSafe(|| self.device.poll(wgpu::PollType::wait_indefinitely()));
        catch_unwind(poll).map_err(|_| device_error("it stopped responding"))?.map_err(device_error)?;
        self.check()
    }

    pub(super) fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A texture to draw to. Colors can be copied out of it.
    pub(super) fn attachment(
        &self,
        label: &str,
        size: glam::UVec2,
        format: wgpu::TextureFormat,
    ) -> wgpu::Texture {
        let copy = if format.has_color_aspect() {
            wgpu::TextureUsages::COPY_SRC
        } else {
            wgpu::TextureUsages::empty()
        };
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | copy,
            view_formats: &[],
            texture_binding_view_dimension: None,
        })
    }
}

pub(super) fn device_error(cause: impl fmt::Display) -> GpuError {
    GpuError::Device(cause.to_string())
}

/// A device that shares main memory can draw straight from a mapped buffer. For a discrete one, copying to
/// its own memory first is quicker.
fn shared_memory_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    match adapter.get_info().device_type {
        wgpu::DeviceType::IntegratedGpu | wgpu::DeviceType::Cpu => wgpu::Features::MAPPABLE_PRIMARY_BUFFERS,
        _ => wgpu::Features::empty(),
    }
}
