//! The geometry of sharing a window among panes. This folder uses neither views nor scenes.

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

/// A list with an item for each view. Every frame makes many such lists, so up to 16 items need no allocation.
pub(crate) type PerView<T> = SmallVec<[T; 16]>;
