//! The window or image that a frame is for.

use fanlight_render::glam::UVec2;

/// The window or offscreen image that a frame is painted on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderTarget {
    /// The target's size in physical pixels.
    pub(crate) size: UVec2,
    /// The window's number, from 0.
    pub(crate) window: usize,
    /// The number of windows that the game has.
    pub(crate) windows: usize,
}

impl From<UVec2> for RenderTarget {
    fn from(size: UVec2) -> Self {
        Self { size, window: 0, windows: 1 }
    }
}
