//! Sharing a window among panes. Nothing here knows what a view is.

mod cells;
mod glide;
mod grid;
mod plan;
mod split;

pub use self::plan::{Layout, ThreePanes, TwoPanes};
pub(crate) use self::{
    cells::{Edge, cell},
    glide::{Glide, PaneOwner, Roster},
    grid::share_of,
    split::{Subject, leash, step_cameras},
};

use smallvec::SmallVec;

/// Something for each view. Every frame makes many of these, which up to this length allocate nothing.
pub(crate) type PerView<T> = SmallVec<[T; 16]>;
