//! The input actions and their default bindings. People and bots use the same actions.

use fanlight::{Players, prelude::*};

pub(crate) const STEER: Axis = Axis::new("Steer");
pub(crate) const DRIVE: Axis = Axis::new("Drive");
pub(crate) const JUMP: Button = Button::new("Jump");
pub(crate) const BOOST: Button = Button::new("Boost");

pub(crate) fn declare(players: &mut Players) {
    use Key::*;
    let steer = players.declare(STEER).ends("left", "right").pad(Pad::LEFT_STICK_X).pad(Pad::DPAD_X);
    steer.keys(Key::CLUSTERS.map(|[_, left, _, right]| [left, right]));

    let drive = players
        .declare(DRIVE)
        .ends("backward", "forward")
        .pad([Pad::LeftTrigger, Pad::RightTrigger])
        .dead_zone(0.05);
    drive.keys(Key::CLUSTERS.map(|[up, _, down, _]| [down, up]));

    players.declare(JUMP).pad(Pad::South).keys([Space, Enter, U, Numpad0]);
    players.declare(BOOST).pad(Pad::West).pad(Pad::RightBumper).keys([Q, Slash, O, Numpad9]);
}
