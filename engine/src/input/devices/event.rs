use fanlight_render::glam::Vec2;

use super::{
    control::{MouseButton, Pad, PadFamily},
    key::Key,
};

/// Tells apart the gamepads that are plugged in now. One that comes back may have another's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PadId(pub usize);

/// Something that a device did. Windows, real gamepads and [tests](crate::testing::Headless::input) all
/// reach a game through these.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down, with `true`, or came up.
    Key(Key, bool),
    /// Something was typed.
    Text(String),
    /// The user's keyboard layout has these characters on its keys, which prompts then show. Other keys keep their US names.
    KeyLabels(Vec<(Key, char)>),
    /// A mouse button went down, with `true`, or came up.
    MouseButton(MouseButton, bool),
    /// The pointer is at this pixel of this window.
    MouseMoved(usize, Vec2),
    /// The pointer has left the windows.
    MouseLeft,
    /// The wheel turned this many notches away from the user.
    Wheel(f32),
    /// The keyboard and mouse have gone to another program, so their releases will not be heard.
    FocusLost,
    /// A gamepad was plugged in. Saying so twice does nothing.
    PadConnected(PadId, PadFamily),
    /// A gamepad was unplugged.
    PadDisconnected(PadId),
    /// A part of a gamepad is now pressed this far, from 0 to 1.
    Pad(PadId, Pad, f32),
}

/// A request to shake a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// Which one.
    pub pad: PadId,
    /// From 0 to 1.
    pub strength: f32,
    /// For how long.
    pub seconds: f32,
}
