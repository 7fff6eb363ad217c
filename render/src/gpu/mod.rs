//! The wgpu back end. It keeps within WebGL2's limits, and none of wgpu's types shows in its interface.

mod batch;
mod compose;
#[cfg(feature = "3d")]
mod d3;
mod device;
mod effects;
mod error;
mod frame;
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
    frame::{Cost, Frame},
    offscreen::Offscreen,
    renderer::Renderer,
    surface::{Presentation, WindowSurface},
};
