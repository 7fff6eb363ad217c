//! The input actions and their default bindings. People and bots use the same actions.

use fanlight::{Players, prelude::*};

pub(crate) const MOVE: Stick = Stick::new("Move");
pub(crate) const AIM: Stick = Stick::new("Aim");
pub(crate) const FIRE: Button = Button::new("Fire");
pub(crate) const DASH: Button = Button::new("Dash");
pub(crate) const MINE: Button = Button::new("Mine");

pub(crate) fn declare(players: &mut Players) {
    use Key::*;
    players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
    players
        .declare(FIRE)
        .pad(Pad::RightTrigger)
        .pad(Pad::South)
        .keys([Space, Enter, U, Numpad0])
        .mouse(MouseButton::Left);
    players
        .declare(DASH)
        .pad(Pad::LeftTrigger)
        .pad(Pad::East)
        .keys([Q, Backspace, O, Numpad9])
        .mouse(MouseButton::Right);
    players.declare(MINE).pad(Pad::West).pad(Pad::RightBumper).keys([E, Slash, P, Numpad7]);
    players.declare(AIM).pad(Pad::RIGHT_STICK).dead_zone(0.35);
}
