//! The input actions and their default bindings. People and bots use the same actions.

use fanlight::{Players, prelude::*};

pub(crate) const MOVE: Stick = Stick::new("Move");
pub(crate) const AIM: Stick = Stick::new("Aim");
pub(crate) const FIRE: Button = Button::new("Fire");
pub(crate) const GRENADE: Button = Button::new("Grenade");
pub(crate) const VIEW: Button = Button::new("First person");

pub(crate) fn declare(players: &mut Players) {
    use Key::*;
    players.declare(MOVE).pad(Pad::LEFT_STICK).pad(Pad::DPAD).keys(Key::CLUSTERS);
    players.declare(AIM).pad(Pad::RIGHT_STICK).mouse_motion(1200.0);
    players.declare(VIEW).pad(Pad::North).keys([E, Period, P, Numpad7]);

    let fire = players.declare(FIRE).pad(Pad::South).pad(Pad::RightTrigger);
    fire.keys([Space, Enter, U, Numpad0]).mouse(MouseButton::Left);
    let grenade = players.declare(GRENADE).pad(Pad::West).pad(Pad::LeftTrigger);
    grenade.keys([Q, Slash, O, Numpad9]).mouse(MouseButton::Right);
}
