//! Input, as each tick sees it.

mod key;
mod keyboard;
mod queue;

pub(crate) use self::queue::KeyQueue;
pub use self::{key::Key, keyboard::Keyboard};
