use glam::UVec2;

use super::frame::{Canvas, Frame};
use crate::{
    gpu::{
        device::{FORMAT, error::GpuError, extent, size_of_texture},
        renderer::Renderer,
    },
    math::color::Color,
    resources::image::Image,
};

/// Large targets are read in bands of at most this many bytes, since a buffer has a limit too.
const BAND_BYTES: u32 = 1 << 24;

/// A target with no window, whose pixels can be read back. It is transparent where no view paints.
///
/// It belongs to the renderer that made it.
#[derive(Debug)]
pub struct Offscreen {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Offscreen {
    /// A target of `size` pixels.
    ///
    /// # Errors
    /// If a side is zero or longer than the device allows, or memory runs out.
    pub fn new(renderer: &Renderer, size: UVec2) -> Result<Self, GpuError> {
        renderer.check_target_size(size)?;
        let texture = renderer.gpu.attachment("offscreen target", size, FORMAT);
        let view = texture.create_view(&Default::default());
        renderer.gpu.faults.check()?;
        Ok(Self { texture, view })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> UVec2 {
        size_of_texture(&self.texture)
    }

    /// Starts a frame that replaces this target's picture.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn begin_frame<'a>(&self, renderer: &'a mut Renderer) -> Result<Frame<'a>, GpuError> {
        let (view, ground) = (self.view.clone(), wgpu::Color::TRANSPARENT);
        renderer.begin_frame(Canvas { view, ground, window: None })
    }

    /// Waits for the last frame and copies it to main memory.
    ///
    /// # Errors
    /// If the device has failed.
    pub fn read(&self, renderer: &Renderer) -> Result<Image, GpuError> {
        let (gpu, size) = (&renderer.gpu, self.size());
        let stride = (size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band = (BAND_BYTES / stride).min(size.y);
        let buffer = gpu.buffer("read-back", u64::from(stride * band), wgpu::BufferUsages::MAP_READ);
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };

        let mut pixels = Vec::with_capacity(size.element_product() as usize);
        for y in (0..size.y).step_by(band as usize) {
            let height = band.min(size.y - y);
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..self.texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent(size.with_y(height)),
            );
            gpu.queue.submit([encoder.finish()]);
            // A failure to map shows up again in `get_mapped_range`.
            buffer.map_async(wgpu::MapMode::Read, .., |_| {});
            gpu.faults.wait()?;
            let bytes = buffer.get_mapped_range(..).map_err(|cause| gpu.faults.explain(cause))?;
            for row in bytes.chunks(stride as usize).take(height as usize) {
                pixels.extend(
                    row.as_chunks().0[..size.x as usize].iter().copied().map(Color::from_premultiplied),
                );
            }
            drop(bytes);
            buffer.unmap();
        }
        Ok(Image::from_pixels(size, pixels))
    }
}
