//! The wgpu back end, which paints draw lists. It keeps within WebGL2's limits, and wgpu's types are public only in
//! [`raw`].
//!
//! A frame begins at a `target`. Each view that is added is uploaded and queued as passes by `d2` or `d3`, with its
//! textures kept by `images`. On submission, `renderer` encodes those passes for the `device`.
//!
//! This is the top layer, and may use `base`, `math`, `resources` and `list`.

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
