//! The game's states.

mod outcome;
mod play;
mod title;

pub(crate) use self::{play::Match, title::Title};
