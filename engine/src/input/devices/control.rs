//! Controls: the keys, buttons and stick directions of all devices, and their names.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::key::Key;

/// One physical input with a value from 0 to 1: a key, a mouse button, a gamepad button or a direction of a stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A key of the keyboard.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad's button, or one direction of a stick.
    Pad(Pad),
    /// The motion of the mouse. A game can [give it to a stick](crate::Declaration::mouse_motion), but a player cannot
    /// bind it.
    MouseMotion,
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseButton {
    /// The primary mouse button.
    Left,
    /// The secondary mouse button.
    Right,
    /// The wheel, pressed in.
    Middle,
    /// The thumb button that goes back.
    Back,
    /// The thumb button that goes forward.
    Forward,
}

/// A gamepad's button, or one direction of a stick. Buttons are named for their place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pad {
    /// The lowest face button: A on an Xbox pad.
    South,
    /// The right face button: B on an Xbox pad.
    East,
    /// The left face button: X on an Xbox pad.
    West,
    /// The top face button: Y on an Xbox pad.
    North,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger, which may be analog.
    LeftTrigger,
    /// The right trigger, which may be analog.
    RightTrigger,
    /// The left of the two middle buttons.
    Select,
    /// The right of the two middle buttons.
    Start,
    /// The left stick, pressed in.
    LeftStickPress,
    /// The right stick, pressed in.
    RightStickPress,
    /// The direction pad, up.
    DPadUp,
    /// The direction pad, left.
    DPadLeft,
    /// The direction pad, down.
    DPadDown,
    /// The direction pad, right.
    DPadRight,
    /// The left stick, up.
    LeftStickUp,
    /// The left stick, left.
    LeftStickLeft,
    /// The left stick, down.
    LeftStickDown,
    /// The left stick, right.
    LeftStickRight,
    /// The right stick, up.
    RightStickUp,
    /// The right stick, left.
    RightStickLeft,
    /// The right stick, down.
    RightStickDown,
    /// The right stick, right.
    RightStickRight,
}

/// The maker's family of a gamepad, which decides the names of its buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PadFamily {
    /// Microsoft's pads, with A, B, X and Y. Unknown pads also use this family.
    #[default]
    Xbox,
    /// Sony's pads, with Cross, Circle, Square and Triangle.
    PlayStation,
    /// Nintendo's pads, on which A and B, and X and Y, have the opposite places to an Xbox pad's.
    Nintendo,
}

/// # Clusters
///
/// A cluster of four is in the order up, left, down, right.
impl Pad {
    /// The left stick's left and right, for an [`Axis`](crate::Axis).
    pub const LEFT_STICK_X: [Self; 2] = [Self::LeftStickLeft, Self::LeftStickRight];
    /// The direction pad's left and right, for an [`Axis`](crate::Axis).
    pub const DPAD_X: [Self; 2] = [Self::DPadLeft, Self::DPadRight];
    /// The four directions of the direction pad, for a [`Stick`](crate::Stick).
    pub const DPAD: [Self; 4] = [Self::DPadUp, Self::DPadLeft, Self::DPadDown, Self::DPadRight];
    /// The four directions of the left stick, for a [`Stick`](crate::Stick).
    pub const LEFT_STICK: [Self; 4] =
        [Self::LeftStickUp, Self::LeftStickLeft, Self::LeftStickDown, Self::LeftStickRight];
    /// The four directions of the right stick, for a [`Stick`](crate::Stick).
    pub const RIGHT_STICK: [Self; 4] =
        [Self::RightStickUp, Self::RightStickLeft, Self::RightStickDown, Self::RightStickRight];

    pub(crate) fn is_stick(self) -> bool {
        Self::LEFT_STICK.contains(&self) || Self::RIGHT_STICK.contains(&self)
    }
}

impl From<Pad> for [Pad; 1] {
    fn from(pad: Pad) -> Self {
        [pad]
    }
}

impl Control {
    /// Returns the control's name on a US keyboard, or on a pad of this `family`.
    ///
    /// [`Player::label`](crate::Player::label) follows the user's own keyboard layout.
    pub fn label(self, family: PadFamily) -> String {
        match self {
            Self::Key(key) => key_label(key),
            Self::Mouse(button) => format!("{button:?} click"),
            Self::Pad(pad) => pad_label(pad, family),
            Self::MouseMotion => "Mouse".into(),
        }
    }

    /// Returns the English name of the cluster that the controls of an axis or a stick belong to, if it has one.
    pub(crate) fn cluster_name(controls: &[Self]) -> Option<&'static str> {
        let named = [
            (Key::ARROWS.map(Self::Key), "Arrows"),
            (Key::NUMPAD.map(Self::Key), "Keypad 8456"),
            (Pad::DPAD.map(Self::Pad), "D-pad"),
            (Pad::LEFT_STICK.map(Self::Pad), "Left stick"),
            (Pad::RIGHT_STICK.map(Self::Pad), "Right stick"),
        ];
        let is_it = |cluster: &[Self; 4]| {
            [&cluster[..], &[cluster[1], cluster[3]], &[cluster[0], cluster[2]]].contains(&controls)
        };
        named.into_iter().find(|(cluster, _)| is_it(cluster)).map(|(_, name)| name)
    }

    /// Joins the names of the controls of an axis or a stick, as in "WASD" or "Q/E".
    pub(crate) fn joined_labels(labels: Vec<String>) -> String {
        let are_letters = labels.len() == 4 && labels.iter().all(|label| label.chars().count() == 1);
        labels.join(if are_letters { "" } else { "/" })
    }
}

/// The characters that the user's layout has on its keys.
#[derive(Clone, Debug, Default)]
pub(crate) struct KeyNames(Arc<BTreeMap<Key, char>>);

impl KeyNames {
    /// The end of the Cyrillic blocks. Keyboards for other scripts have Latin letters too.
    const LAST_SHOWN: char = '\u{52f}';

    pub(crate) fn new(labels: &[(Key, char)]) -> Self {
        let is_shown = |&(key, character): &(Key, char)| {
            key.is_named_by_layout()
                && character <= Self::LAST_SHOWN
                && !character.is_control()
                && !character.is_whitespace()
        };
        Self(Arc::new(labels.iter().copied().filter(is_shown).collect()))
    }

    pub(crate) fn label(&self, control: Control, family: PadFamily) -> String {
        let character = if let Control::Key(key) = control { self.0.get(&key) } else { None };
        match character {
            // The capital of ß is two letters.
            Some(character) if character.to_uppercase().len() == 1 => character.to_uppercase().to_string(),
            Some(character) => character.to_string(),
            None => control.label(family),
        }
    }
}

fn key_label(key: Key) -> String {
    let label = match key {
        Key::Escape => "Esc",
        Key::Backquote => "`",
        Key::Minus => "-",
        Key::Equal => "=",
        Key::BracketLeft => "[",
        Key::BracketRight => "]",
        Key::Backslash | Key::IntlBackslash => "\\",
        Key::Semicolon => ";",
        Key::Quote => "'",
        Key::Comma => ",",
        Key::Period => ".",
        Key::Slash => "/",
        _ => {
            let name = format!("{key:?}")
                .replace("Numpad", "Keypad")
                .replace("Digit", "")
                .replace("Control", "Ctrl");
            let sided = |side: &str| {
                Some(format!("{side} {}", name.strip_suffix(side).filter(|rest| !rest.is_empty())?))
            };
            let is_function_key = (Key::F1..=Key::F12).contains(&key);
            return sided("Left")
                .or_else(|| sided("Right"))
                .unwrap_or_else(|| if is_function_key { name.clone() } else { words(&name) });
        }
    };
    label.to_owned()
}

fn pad_label(pad: Pad, family: PadFamily) -> String {
    let names = match pad {
        Pad::South => ["A", "Cross", "B"],
        Pad::East => ["B", "Circle", "A"],
        Pad::West => ["X", "Square", "Y"],
        Pad::North => ["Y", "Triangle", "X"],
        Pad::LeftBumper => ["LB", "L1", "L"],
        Pad::RightBumper => ["RB", "R1", "R"],
        Pad::LeftTrigger => ["LT", "L2", "ZL"],
        Pad::RightTrigger => ["RT", "R2", "ZR"],
        Pad::Select => ["View", "Share", "Minus"],
        Pad::Start => ["Menu", "Options", "Plus"],
        _ => return words(&format!("{pad:?}").replace("DPad", "D-pad")),
    };
    names[family as usize].to_owned()
}

/// Splits a name into words: `PageUp` becomes "Page up", and `Keypad0` becomes "Keypad 0".
fn words(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        if !words.is_empty() && (character.is_ascii_uppercase() || character.is_ascii_digit()) {
            words.extend([' ', character.to_ascii_lowercase()]);
        } else {
            words.push(character);
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_read_as_the_keys_and_buttons_do() {
        let keys =
            [Key::Digit7, Key::F10, Key::ControlLeft, Key::Left, Key::Numpad0, Key::PageUp, Key::BracketLeft];
        assert_eq!(keys.map(key_label), ["7", "F10", "Left Ctrl", "Left", "Keypad 0", "Page up", "["]);
        let pads =
            [Pad::South, Pad::DPadUp, Pad::LeftStickPress].map(|pad| pad_label(pad, PadFamily::PlayStation));
        assert_eq!(pads, ["Cross", "D-pad up", "Left stick press"]);
    }

    #[test]
    fn every_label_that_is_a_word_has_a_message_with_that_word() {
        use {MouseButton as M, Pad::*};

        let buttons = [South, East, West, North, Select, Start, LeftStickPress, RightStickPress];
        let pads = [&buttons[..], &Pad::DPAD, &Pad::LEFT_STICK, &Pad::RIGHT_STICK].concat();
        let clicks = [M::Left, M::Right, M::Middle, M::Back, M::Forward].map(Control::Mouse);
        let controls = Key::ALL
            .iter()
            .copied()
            .map(Control::Key)
            .chain(clicks)
            .chain(pads.into_iter().map(Control::Pad));
        let families = [PadFamily::Xbox, PadFamily::PlayStation, PadFamily::Nintendo];

        let translator = crate::language::Translator::default();
        for label in controls.flat_map(|control| families.map(|family| control.label(family))) {
            if label.contains(char::is_lowercase) {
                assert_eq!(translator.text(&crate::language::message_id("control", &label)), label);
            }
        }
    }
}
