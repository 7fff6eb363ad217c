//! How a camera follows what it is given, and suits the pane that it is shown in.

mod rig;
#[cfg(feature = "3d")]
mod rig_3d;
mod scaling;
mod shake;

#[cfg(feature = "3d")]
pub use self::rig_3d::{Mount, Rig3d};
pub use self::{rig::Rig, scaling::Scaling};
