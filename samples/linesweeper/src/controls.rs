//! The input actions, and converting between them and the rules' [`Keys`]. People and bots use the same actions.

use fanlight::{Pilot, Player, Players, prelude::*};
use linesweeper_rules::Keys;

pub(crate) const LEFT: Button = Button::new("Left");
pub(crate) const RIGHT: Button = Button::new("Right");
pub(crate) const TURN: Button = Button::new("Turn");
pub(crate) const TURN_BACK: Button = Button::new("Turn back");
pub(crate) const SOFT_DROP: Button = Button::new("Soft drop");
pub(crate) const HARD_DROP: Button = Button::new("Hard drop");
pub(crate) const HOLD: Button = Button::new("Hold");

pub(crate) fn declare(players: &mut Players) {
    use Key::*;
    players.declare(LEFT).pad(Pad::DPadLeft).pad(Pad::LeftStickLeft).keys([A, Left, J, Numpad4]);
    players.declare(RIGHT).pad(Pad::DPadRight).pad(Pad::LeftStickRight).keys([D, Right, L, Numpad6]);
    players.declare(TURN).pad(Pad::South).keys([W, Up, I, Numpad8]);
    players.declare(TURN_BACK).pad(Pad::East).keys([Q, Slash, Y, Numpad7]);
    players.declare(SOFT_DROP).pad(Pad::DPadDown).pad(Pad::LeftStickDown).keys([S, Down, K, Numpad5]);
    players.declare(HARD_DROP).pad(Pad::DPadUp).pad(Pad::North).keys([Space, Enter, U, Numpad0]);
    players.declare(HOLD).pad(Pad::LeftBumper).pad(Pad::RightBumper).keys([E, Backspace, O, Numpad9]);
}

/// Reads a player's controls as the rules' keys. An action that happens once a press counts only in the tick of the
/// press, so that the key that closes a menu drops no piece.
pub(crate) fn read(player: Player) -> Keys {
    Keys {
        left: player.is_down(LEFT),
        right: player.is_down(RIGHT),
        soft_drop: player.is_down(SOFT_DROP),
        hard_drop: player.pressed(HARD_DROP),
        clockwise: player.pressed(TURN),
        counterclockwise: player.pressed(TURN_BACK),
        hold: player.pressed(HOLD),
    }
}

/// Sets the controls of a bot's seat to `keys`.
pub(crate) fn apply(mut pilot: Pilot, keys: Keys) {
    pilot
        .set_button(LEFT, keys.left)
        .set_button(RIGHT, keys.right)
        .set_button(SOFT_DROP, keys.soft_drop)
        .set_button(HARD_DROP, keys.hard_drop)
        .set_button(TURN, keys.clockwise)
        .set_button(TURN_BACK, keys.counterclockwise)
        .set_button(HOLD, keys.hold);
}
