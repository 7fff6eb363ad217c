//! A render target with no window.

use glam::UVec2;

use super::frame::{Frame, FrameTarget};
use crate::{
    gpu::{
        device::{FORMAT, error::GpuError, extent, size_of_texture},
        renderer::Renderer,
    },
    math::color::Color,
    resources::image::Image,
};

/// The most bytes that are read back at once. A large target is read in bands, since buffers have a size limit.
const BAND_BYTES: u32 = 1 << 24;

/// A render target with no window, whose pixels can be read back. It is transparent where no view paints.
///
/// A target works only with the [`Renderer`] that created it, which has an example.
#[derive(Debug)]
pub struct Offscreen {
    texture: wgpu::Texture,
    view: wgpu::TextureView,
}

impl Offscreen {
    /// Creates a target of `size` pixels.
    ///
    /// # Errors
    /// Fails if a side is zero or longer than the device allows, or memory runs out.
    pub fn new(renderer: &Renderer, size: UVec2) -> Result<Self, GpuError> {
        renderer.check_target_size(size)?;
        let texture = renderer.gpu.attachment("offscreen target", size, FORMAT);
        let view = texture.create_view(&Default::default());
        renderer.gpu.faults.check()?;
        Ok(Self { texture, view })
    }

    /// Returns the target's width and height, in pixels.
    pub fn size(&self) -> UVec2 {
        size_of_texture(&self.texture)
    }

    /// Starts a frame that will replace the target's pixels.
    ///
    /// # Errors
    /// Fails if the device has been lost or has reported an error.
    pub fn begin_frame<'a>(&self, renderer: &'a mut Renderer) -> Result<Frame<'a>, GpuError> {
        renderer.begin_frame(FrameTarget {
            view: self.view.clone(),
            background: wgpu::Color::TRANSPARENT,
            window: None,
        })
    }

    /// Waits for the last submitted frame, and copies the target's pixels to an image in main memory.
    ///
    /// # Errors
    /// Fails if the device has been lost or has reported an error.
    pub fn read(&self, renderer: &Renderer) -> Result<Image, GpuError> {
        let gpu = &renderer.gpu;
        let size = self.size();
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
