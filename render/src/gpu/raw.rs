//! The wgpu device, for a pass of your own. No other part of the API names a wgpu type.
//!
//! The device has WebGL2's limits. It is replaced if it is lost, so keep what you make on it under its
//! [`device_number`](RawFrame::device_number).

pub use wgpu;

use super::device::Gpu;

/// A frame that has been painted, and is yet to be submitted.
#[derive(Debug)]
#[non_exhaustive]
pub struct RawFrame<'a> {
    /// The device that paints it.
    pub device: &'a wgpu::Device,
    /// Differs from that of every earlier device.
    pub device_number: u64,
    /// The device's queue.
    pub queue: &'a wgpu::Queue,
    /// It holds the renderer's passes, and yours come after them.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The picture, to attach to a pass. Its colors are premultiplied and sRGB-encoded, in a format that does not decode them.
    pub target: &'a wgpu::TextureView,
}

impl<'a> RawFrame<'a> {
    pub(super) fn new(
        gpu: &'a Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &'a wgpu::TextureView,
    ) -> Self {
        Self { device: &gpu.device, device_number: gpu.number, queue: &gpu.queue, encoder, target }
    }
}
