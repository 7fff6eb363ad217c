//! How a camera follows what it is given, and suits the pane that it is shown in.

mod d2;
#[cfg(feature = "3d")]
mod d3;
mod scaling;
mod shake;

#[cfg(feature = "3d")]
pub use self::d3::{Mount, Rig3d};
pub use self::{d2::Rig, scaling::Scaling};
