//! Sharing a window among panes. Nothing here knows what a view is.

mod cells;
mod glide;
mod grid;
mod plan;
mod split;

pub use self::plan::{Layout, ThreePanes, TwoPanes};
pub(crate) use self::{
    cells::{Edge, cell},
    glide::{Glide, Roster, Tenant},
    grid::{Panes, share_of},
    split::{Subject, leash, step_cameras},
};

use fanlight_render::glam::UVec2;
use smallvec::SmallVec;

/// Something for each view. Every frame makes many of these, which up to this length allocate nothing.
pub(crate) type PerView<T> = SmallVec<[T; 16]>;

/// The window or image that a frame is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target {
    pub(crate) size: UVec2,
    /// Which window it is, from 0.
    pub(crate) window: usize,
    pub(crate) windows: usize,
}

impl From<UVec2> for Target {
    fn from(size: UVec2) -> Self {
        Self { size, window: 0, windows: 1 }
    }
}
