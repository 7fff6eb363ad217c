//! The game's states. The title is at the bottom of the stack. Above it, the lobby is replaced by one round after
//! another.
//!
//! This folder may use every other module.

pub(crate) mod options;
pub(crate) mod round;
pub(crate) mod scoreboard;
pub(crate) mod title;

pub(crate) use self::{round::Round, title::Title};
