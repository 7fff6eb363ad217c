//! The geometry of sharing a window among panes. This folder uses neither views nor scenes.

mod glide;
mod grid;
mod plan;
pub(super) mod split;

pub use self::plan::{Layout, ThreePanes, TwoPanes};
pub(crate) use self::{
    glide::{Glide, PaneOwner, Roster},
    grid::share_of,
};

use smallvec::SmallVec;

/// A list with an item for each view. Every frame makes many such lists, so up to 16 items need no allocation.
pub(crate) type PerView<T> = SmallVec<[T; 16]>;
