//! The states. The title is at the bottom of the stack, and the lobby above it gives way to one round after another.

mod options;
mod round;
mod scoreboard;
mod title;

pub(crate) use self::{round::Round, title::Title};
