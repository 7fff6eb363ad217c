//! The state of keyboards, mice and gamepads. This folder does not use players or seats.

mod control;
mod event;
mod key;
mod keyboard;
mod mouse;
mod state;
mod switches;

#[cfg(feature = "online")]
pub(crate) use self::state::TickEvents;
pub(crate) use self::{
    control::KeyNames,
    mouse::Pointer,
    state::{ControlSource, Devices},
};
pub use self::{
    control::{Control, MouseButton, Pad, PadFamily},
    event::{InputEvent, PadId, Rumble},
    key::Key,
    keyboard::Keyboard,
    mouse::Mouse,
};
