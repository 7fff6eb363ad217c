//! The wgpu back end. It keeps within WebGL2's limits, and none of wgpu's types shows in its interface.

mod atlas;
mod batch;
mod device;
mod error;
mod offscreen;
mod packer;
mod pipelines;
mod renderer;
mod scratch;
mod staging;
mod surface;
mod upload;

pub use self::{
    device::Backend,
    error::GpuError,
    offscreen::Offscreen,
    renderer::{Frame, Renderer},
    surface::{Presentation, WindowSurface},
};
