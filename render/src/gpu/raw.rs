//! Access to the wgpu device, for custom render passes. No other part of the API names a wgpu type.
//!
//! The device has WebGL2's limits. A lost device is replaced, so store the [`device_number`](RawFrame::device_number)
//! with any resource that you create, and create the resource again when the number changes.

pub use wgpu;

use super::device::Gpu;

/// The wgpu objects of a frame that has been encoded but not yet submitted.
///
/// [`Frame::submit_with`](crate::Frame::submit_with) passes this to its callback.
#[derive(Debug)]
#[non_exhaustive]
pub struct RawFrame<'a> {
    /// The device that paints the frame.
    pub device: &'a wgpu::Device,
    /// A number that identifies the device. It differs from the number of every earlier device.
    pub device_number: u64,
    /// The device's queue.
    pub queue: &'a wgpu::Queue,
    /// The frame's command encoder. It already holds the renderer's passes, so custom passes run after them.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The frame's render target, to attach to a pass.
    ///
    /// Its colors are premultiplied and sRGB-encoded, in a texture format that does not decode them.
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
