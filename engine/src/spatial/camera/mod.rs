//! Camera rigs: how a camera follows nodes, shakes, and fits the pane that it is shown in. They use only the renderer's
//! types, and are given node positions by the views.

mod d2;
#[cfg(feature = "3d")]
mod d3;
mod scaling;
mod shake;
#[cfg(feature = "3d")]
mod walls;

#[cfg(feature = "3d")]
pub use self::d3::{Mount, Rig3d};
pub use self::{d2::Rig, scaling::Scaling};
