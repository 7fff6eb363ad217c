//! Keyboards, mice and gamepads. Nothing here knows who is playing.

mod control;
mod devices;
mod event;
mod key;
mod keyboard;
mod mouse;
mod switches;

pub(crate) use self::{
    control::KeyNames,
    devices::{Devices, Source},
    mouse::Pointer,
};
pub use self::{
    control::{Control, MouseButton, Pad, PadFamily},
    event::{InputEvent, PadId, Rumble},
    key::Key,
    keyboard::Keyboard,
    mouse::Mouse,
};
