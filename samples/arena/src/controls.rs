//! What a fighter is told to do, and the keys that people tell it with.

use fanlight::{Keyboard, prelude::*};

/// The same for people and bots.
#[derive(Clone, Copy, Default)]
pub(crate) struct Intent {
    /// Of length 1 at most.
    pub(crate) movement: Vec2,
    /// Where to turn to, or zero to stay as it is.
    pub(crate) aim: Vec2,
    pub(crate) fire: bool,
}

/// One person's share of the keyboard.
pub(crate) struct Keys {
    /// Up, left, down, right.
    movement: [Key; 4],
    fire: Key,
    pub(crate) hint: &'static str,
}

pub(crate) const KEYS: [Keys; 4] = [
    Keys {
        movement: [Key::W, Key::A, Key::S, Key::D],
        fire: Key::Space,
        hint: "WASD to move, Space to fire",
    },
    Keys {
        movement: [Key::Up, Key::Left, Key::Down, Key::Right],
        fire: Key::Enter,
        hint: "Arrows to move, Enter to fire",
    },
    Keys { movement: [Key::I, Key::J, Key::K, Key::L], fire: Key::U, hint: "IJKL to move, U to fire" },
    Keys {
        movement: [Key::Numpad8, Key::Numpad4, Key::Numpad5, Key::Numpad6],
        fire: Key::Numpad0,
        hint: "Keypad 8456 to move, 0 to fire",
    },
];

impl Keys {
    pub(crate) fn intent(&self, keyboard: &Keyboard) -> Intent {
        let movement = keyboard.direction(self.movement);
        Intent { movement, aim: movement, fire: keyboard.is_down(self.fire) }
    }
}
