//! The wgpu back end. It keeps within WebGL2's limits, and none of wgpu's types shows in its interface.

mod batch;
mod compose;
mod device;
mod effects;
mod error;
mod images;
mod offscreen;
mod packer;
mod passes;
mod pipelines;
mod renderer;
mod resident;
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
