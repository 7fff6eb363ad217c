//! The wgpu back end. It keeps within WebGL2's limits, and wgpu's types show only in [`raw`].

mod d2;
#[cfg(feature = "3d")]
mod d3;
mod device;
mod images;
pub mod raw;
mod renderer;
mod target;

pub use self::{
    device::{
        error::GpuError,
        options::{Backend, GpuOptions},
    },
    renderer::Renderer,
    target::{
        frame::{Cost, Frame},
        offscreen::Offscreen,
        surface::WindowSurface,
    },
};
