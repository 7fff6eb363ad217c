//! Input, as each tick sees it.

mod key;
mod keyboard;

pub use self::{key::Key, keyboard::Keyboard};
