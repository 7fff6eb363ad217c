//! The actions, and their default controls.

use fanlight::{Players, prelude::*};

pub(crate) const MOVE: Stick = Stick::new("Move");
pub(crate) const ATTACK: Button = Button::new("Attack");
pub(crate) const USE: Button = Button::new("Use");
pub(crate) const BAG: Button = Button::new("Bag");

pub(crate) fn declare(players: &mut Players) {
    players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys([
        Key::WASD,
        Key::ARROWS,
        Key::IJKL,
        Key::NUMPAD,
    ]);
    players.declare(USE).pad(Pad::South).keys([Key::Space, Key::Enter, Key::U, Key::Numpad0]);
    players.declare(ATTACK).pad(Pad::West).keys([Key::E, Key::Slash, Key::P, Key::Numpad7]);
    players.declare(BAG).pad(Pad::North).keys([Key::Q, Key::Backspace, Key::O, Key::Numpad9]);
}
