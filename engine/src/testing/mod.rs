//! A kit for testing games: step one with [`Headless`], read its draw lists with no GPU, and compare its
//! frames with [`Golden`] images.
//!
//! The kit is the engine's last layer, and may use all the others.

mod golden;

pub use self::golden::{BLESS_VARIABLE, Golden, GoldenError, differing_pixels};
pub use crate::app::Headless;
#[cfg(feature = "3d")]
use crate::{app::HeadlessIn, spatial::space::Space3d};

/// Runs a 3D game one step at a time with no window, as [`Headless`] does a 2D game.
#[cfg(feature = "3d")]
pub type Headless3d = HeadlessIn<Space3d>;
