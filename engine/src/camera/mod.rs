//! How a 2D camera follows what it is given, and suits the pane that it is shown in.

mod rig;
mod scaling;

pub use self::{rig::Rig, scaling::Scaling};
