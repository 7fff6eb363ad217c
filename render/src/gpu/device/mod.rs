//! The wgpu device: opening it, its errors, and helpers that create buffers and textures on it.
//!
//! `staging` and `scratch` hold the memory and the textures that are reused every frame. The folder may use `base` and
//! `resources`, and nothing else in `gpu`.

pub(super) mod error;
mod faults;
pub(super) mod options;
pub(super) mod scratch;
pub(super) mod staging;

use glam::UVec2;
use wgpu::TextureUsages;

use self::{error::GpuError, faults::Faults, options::GpuOptions};
use crate::{base::id, resources::shading::UNIFORM_BYTES};

/// The format of color textures, other than a window's.
pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// The format of the stencil buffer that masks views.
pub(super) const STENCIL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Stencil8;

/// The format of depth buffers and shadow maps.
pub(super) const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// An open device, with its queue and the bind group layouts that all 2D pipelines share.
pub(super) struct Gpu {
    pub(super) instance: wgpu::Instance,
    pub(super) adapter: wgpu::Adapter,
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) uniform_layout: wgpu::BindGroupLayout,
    pub(super) image_layout: wgpu::BindGroupLayout,
    /// A pane's uniform, with the depths of a 3D view's opaque meshes.
    pub(super) billboard_layout: wgpu::BindGroupLayout,
    /// The sampler for a view's depths. WebGL2 gives zeros for a depth texture that is read with no sampler, because wgpu
    /// leaves such a texture's own filter linear.
    #[cfg_attr(not(feature = "3d"), expect(dead_code))]
    pub(super) depth_sampler: wgpu::Sampler,
    pub(super) faults: Faults,
    /// A number that no other device has in this run of the program.
    pub(super) number: u64,
    /// The format of a 2D view's light buffer. Half floats have room for any number of lights on a pixel.
    pub(super) light_format: wgpu::TextureFormat,
    /// The format of a 3D view's linear light. Without half floats, light ends at full brightness.
    #[cfg(feature = "3d")]
    pub(super) hdr_format: wgpu::TextureFormat,
}

impl Gpu {
    /// Opens a device, on an adapter that can draw to `surface` if one is given.
    pub(super) async fn open(
        instance: wgpu::Instance,
        settings: GpuOptions,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let adapter = adapter
            .map_err(|cause| GpuError::NoAdapter { backend: settings.backend, cause: cause.to_string() })?;

        let descriptor = wgpu::DeviceDescriptor {
            label: Some("fanlight"),
            required_limits: settings.limits(&adapter),
            required_features: adapter.features() & shared_memory_features(&adapter),
            ..Default::default()
        };
        let opened = adapter.request_device(&descriptor).await;
        let (device, queue) = opened.map_err(|cause| GpuError::Device(cause.to_string()))?;

        let faults = Faults::watch(&device);
        let [uniform_layout, image_layout, billboard_layout] = layouts(&device);
        let depth_sampler = device.create_sampler(&wgpu::SamplerDescriptor::default());

        // WebGL2 needs an extension to blend into half floats, which nearly every device has.
        let floats = adapter.get_texture_format_features(wgpu::TextureFormat::Rgba16Float);
        let has_floats = floats.allowed_usages.contains(TextureUsages::RENDER_ATTACHMENT)
            && floats.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);

        Ok(Self {
            light_format: if has_floats { wgpu::TextureFormat::Rgba16Float } else { FORMAT },
            #[cfg(feature = "3d")]
            hdr_format: if has_floats && floats.flags.sample_count_supported(4) {
                wgpu::TextureFormat::Rgba16Float
            } else {
                FORMAT.add_srgb_suffix()
            },
            billboard_layout,
            depth_sampler,
            instance,
            adapter,
            device,
            queue,
            uniform_layout,
            image_layout,
            faults,
            number: id::unique(),
        })
    }

    /// Returns the capacity, in items, for a buffer that must hold `count` items of `item_bytes` each.
    ///
    /// Fails if no buffer can be that large. `what` names the items in the error.
    pub(super) fn room_for(
        &self,
        what: &'static str,
        count: usize,
        item_bytes: usize,
    ) -> Result<usize, GpuError> {
        let limit = self.device.limits().max_buffer_size as usize / item_bytes;
        if count > limit {
            Err(GpuError::TooMany { what, limit })
        } else {
            Ok(count.next_power_of_two().min(limit))
        }
    }

    /// Returns the longest side that a texture can have, in pixels.
    pub(super) fn max_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// Creates a buffer that can be copied to, besides having `usage`.
    pub(super) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Creates a texture to render to. If it has a color format, it can also be copied from.
    pub(super) fn attachment(&self, label: &str, size: UVec2, format: wgpu::TextureFormat) -> wgpu::Texture {
        let copy = if format.has_color_aspect() { TextureUsages::COPY_SRC } else { TextureUsages::empty() };
        let usage = TextureUsages::RENDER_ATTACHMENT | copy;
        self.device.create_texture(&wgpu::TextureDescriptor { format, usage, ..texture(label, size) })
    }

    /// Creates a texture for shaders to read. `extent` is its number of layers and its number of mipmap levels.
    pub(super) fn readable(&self, size: UVec2, extent: [u32; 2], usage: TextureUsages) -> ShaderTexture {
        self.readable_of(FORMAT, size, extent, usage)
    }

    /// Creates a texture of any format for shaders to read, with the given numbers of layers and mipmap levels.
    pub(super) fn readable_of(
        &self,
        format: wgpu::TextureFormat,
        size: UVec2,
        [layers, levels]: [u32; 2],
        usage: TextureUsages,
    ) -> ShaderTexture {
        let mut descriptor = texture("image", size);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        descriptor.size.depth_or_array_layers = layers;
        descriptor.mip_level_count = levels;
        descriptor.format = format;
        descriptor.usage = TextureUsages::TEXTURE_BINDING | usage;
        // OpenGL would otherwise treat an array of one layer as a plain 2D texture.
        descriptor.texture_binding_view_dimension = dimension;

        let texture = self.device.create_texture(&descriptor);
        let view = texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() });
        ShaderTexture {
            texture,
            bind_group: self.bind(&self.image_layout, wgpu::BindingResource::TextureView(&view)),
        }
    }

    /// Creates a bind group that holds one resource.
    pub(super) fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resource: wgpu::BindingResource,
    ) -> wgpu::BindGroup {
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource }];
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries })
    }
}

/// A texture, with the bind group through which 2D shaders read it.
#[derive(Clone)]
pub(super) struct ShaderTexture {
    pub(super) texture: wgpu::Texture,
    pub(super) bind_group: wgpu::BindGroup,
}

pub(super) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}

pub(super) fn size_of_texture(texture: &wgpu::Texture) -> UVec2 {
    UVec2::new(texture.width(), texture.height())
}

/// Returns the descriptor of a plain 2D color texture with no usages, for the caller to adjust.
pub(super) fn texture(label: &str, size: UVec2) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: extent(size),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: TextureUsages::empty(),
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// Creates the bind group layouts of a uniform, of an image, and of a uniform with a 3D view's depths.
fn layouts(device: &wgpu::Device) -> [wgpu::BindGroupLayout; 3] {
    let uniform = wgpu::BindingType::Buffer {
        ty: wgpu::BufferBindingType::Uniform,
        has_dynamic_offset: true,
        min_binding_size: wgpu::BufferSize::new(UNIFORM_BYTES as u64),
    };
    let texture = |view_dimension| wgpu::BindingType::Texture {
        sample_type: wgpu::TextureSampleType::Float { filterable: false },
        view_dimension,
        multisampled: false,
    };

    let entry = |binding, visibility, ty| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let uniform = entry(0, wgpu::ShaderStages::VERTEX_FRAGMENT, uniform);
    let image = entry(0, wgpu::ShaderStages::FRAGMENT, texture(wgpu::TextureViewDimension::D2Array));
    let depths = entry(1, wgpu::ShaderStages::FRAGMENT, texture(wgpu::TextureViewDimension::D2));
    let nearest = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering);
    let depth_sampler = entry(2, wgpu::ShaderStages::FRAGMENT, nearest);
    [&[uniform][..], &[image], &[uniform, depths, depth_sampler]].map(|entries| {
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
    })
}

/// Returns the features to request if the device shares main memory, so that it can draw from a mapped buffer.
///
/// A discrete GPU is quicker if the data is first copied to its own memory.
fn shared_memory_features(adapter: &wgpu::Adapter) -> wgpu::Features {
    match adapter.get_info().device_type {
        wgpu::DeviceType::IntegratedGpu | wgpu::DeviceType::Cpu => wgpu::Features::MAPPABLE_PRIMARY_BUFFERS,
        _ => wgpu::Features::empty(),
    }
}
