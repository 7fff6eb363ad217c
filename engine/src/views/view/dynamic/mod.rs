//! Applies a dynamic split to views. `state` moves the cells and the cameras in each tick, and `frames` turns them into
//! the pictures of a frame. Both read the views through `cast`.

mod cast;
mod frames;
mod state;

pub(super) use self::frames::SplitFrame;
pub(crate) use self::state::Split;
