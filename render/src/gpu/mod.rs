//! The wgpu back end. It keeps within WebGL2's limits, and wgpu's types show only in [`raw`].

mod batch;
mod compose;
#[cfg(feature = "3d")]
mod d3;
mod device;
mod effects;
mod error;
mod faults;
mod frame;
mod images;
mod mipmaps;
mod offscreen;
mod options;
mod packer;
mod passes;
mod pipelines;
pub mod raw;
mod renderer;
mod resident;
mod scratch;
mod setbacks;
mod staging;
mod surface;
mod upload;

pub use self::{
    error::GpuError,
    frame::{Cost, Frame},
    offscreen::Offscreen,
    options::{Backend, GpuOptions},
    renderer::Renderer,
    surface::WindowSurface,
};
