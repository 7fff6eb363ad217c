//! A kit for testing games: step one with [`Headless`], read its draw lists with no GPU, and compare its
//! frames with [`Golden`] images.

mod golden;

pub use self::golden::{BLESS_VARIABLE, Golden, GoldenError, differing_pixels};
pub use crate::app::Headless;

/// Runs a 3D game as [`Headless`] does a 2D one.
#[cfg(feature = "3d")]
pub type Headless3d = crate::app::HeadlessIn<crate::spatial::space::Space3d>;
