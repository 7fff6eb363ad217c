use fanlight_render::glam::Vec2;

use super::{
    control::{MouseButton, Pad, PadFamily},
    key::Key,
};

/// The identifier of a connected gamepad. A pad that is plugged in again may get a different identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PadId(pub usize);

/// An event from an input device.
///
/// Windows, real gamepads and [tests](crate::testing::Headless::input) all send their input to a game as these events.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down, with `true`, or came up.
    Key(Key, bool),
    /// The user typed this text.
    Text(String),
    /// An input method is composing this text, which is not typed yet. An empty text ends the composition.
    Composing(String),
    /// The user's keyboard layout has these characters on its keys, which prompts then show. Other keys keep their US names.
    KeyLabels(Vec<(Key, char)>),
    /// A mouse button went down, with `true`, or came up.
    MouseButton(MouseButton, bool),
    /// The pointer moved. The fields are the number of the window, from 0, and the position in pixels.
    MouseMoved(usize, Vec2),
    /// The mouse itself moved by this many of its own counts, whether or not the pointer could follow.
    MouseMotion(Vec2),
    /// The pointer has left the windows.
    MouseLeft,
    /// The wheel turned this many notches away from the user.
    Wheel(f32),
    /// Another program took the keyboard focus. Every held key and mouse button is released.
    FocusLost,
    /// A gamepad was plugged in. A second event for the same pad is ignored.
    PadConnected(PadId, PadFamily),
    /// A gamepad was unplugged.
    PadDisconnected(PadId),
    /// A part of a gamepad is now pressed this far, from 0 to 1.
    Pad(PadId, Pad, f32),
}

/// A request to vibrate a gamepad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The gamepad to vibrate.
    pub pad: PadId,
    /// The strength of the vibration, from 0 to 1.
    pub strength: f32,
    /// The duration of the vibration, in seconds.
    pub seconds: f32,
}
