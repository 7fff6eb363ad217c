//! What a player can do. People and bots work the same three actions.

use fanlight::{Players, prelude::*};

pub(crate) const MOVE: Stick = Stick::new("Move");
pub(crate) const AIM: Stick = Stick::new("Aim");
pub(crate) const FIRE: Button = Button::new("Fire");

pub(crate) fn declare(players: &mut Players) {
    players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
    players
        .declare(FIRE)
        .pad(Pad::RightTrigger)
        .pad(Pad::South)
        .keys([Key::Space, Key::Enter, Key::U, Key::Numpad0])
        .mouse(MouseButton::Left);
    players.declare(AIM).pad(Pad::RIGHT_STICK).dead_zone(0.35);
}
