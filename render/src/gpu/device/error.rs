//! The error type of the GPU back end.

use glam::UVec2;

use super::options::Backend;

/// The reason that the GPU could not be set up, or could not draw a frame.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// No graphics driver offers the requested back end.
    #[error(
        "found no graphics adapter for {backend}. Install a graphics driver, or Mesa's software drivers \
         (on Debian and Ubuntu: apt-get install mesa-vulkan-drivers libegl1 libgl1-mesa-dri), and check \
         that WGPU_BACKEND, if set, names a back end that this machine has ({cause})"
    )]
    #[non_exhaustive]
    NoAdapter {
        /// The back end that was requested.
        backend: Backend,
        /// The error message from wgpu, which says what it tried.
        cause: String,
    },
    /// No driver can draw to a Wayland window.
    #[error(
        "found no graphics adapter for {backend} on Wayland, where some OpenGL drivers cannot be used. Install a Vulkan \
         driver (on Debian and Ubuntu: apt-get install mesa-vulkan-drivers), or turn on XWayland for OpenGL, and check \
         that WGPU_BACKEND, if set, names a back end that this machine has ({cause})"
    )]
    #[non_exhaustive]
    NoWaylandAdapter {
        /// The back end that was requested.
        backend: Backend,
        /// The error message from wgpu, which says what it tried.
        cause: String,
    },
    /// The browser offers neither WebGPU nor WebGL2.
    #[error(
        "this browser offers neither WebGPU nor WebGL2, and the game needs one of them. Turn on graphics acceleration \
         in the browser's settings, or try another browser ({cause})"
    )]
    #[non_exhaustive]
    NoBrowserAdapter {
        /// The error message from wgpu, which says what it tried.
        cause: String,
    },
    /// The device refused to open, or rejected a command.
    #[error("the graphics device failed: {0}")]
    Device(String),
    /// The device was lost, for example because its driver was reset.
    ///
    /// Open another renderer to carry on. Every texture and mesh keeps its source data, so nothing needs reloading.
    #[error("the graphics device was lost ({0})")]
    Lost(String),
    /// The device has no memory left.
    #[error("the graphics device ran out of memory. Try a smaller window, fewer effects or smaller textures")]
    OutOfMemory,
    /// The window cannot be drawn to.
    #[error("cannot draw to the window: {0}")]
    Surface(String),
    /// A render target is empty, or too large for the device.
    #[error("cannot draw {}x{} pixels: on this device each side must be from 1 to {limit}", size.x, size.y)]
    #[non_exhaustive]
    TargetSize {
        /// The size that was requested, in pixels.
        size: UVec2,
        /// The longest side that the device allows, in pixels.
        limit: u32,
    },
    /// A single frame needs more of some resource than the device can hold.
    #[error("one frame has more than {limit} {what}")]
    #[non_exhaustive]
    TooMany {
        /// A description of the resource that ran out.
        what: &'static str,
        /// The most of that resource that a frame can have.
        limit: usize,
    },
    /// A texture is too large for the device.
    #[error("cannot draw a texture of {}x{} pixels: this device allows {limit} on a side", size.x, size.y)]
    #[non_exhaustive]
    TextureSize {
        /// The texture's size, in pixels.
        size: UVec2,
        /// The longest side that the device allows, in pixels.
        limit: u32,
    },
}
