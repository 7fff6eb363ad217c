//! The game's states: the title screen, a match and its outcome.
//!
//! This folder may use every other module.

pub(crate) mod outcome;
pub(crate) mod play;
pub(crate) mod title;

pub(crate) use self::{play::Match, title::Title};
