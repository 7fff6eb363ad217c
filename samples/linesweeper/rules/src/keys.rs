//! A player's keys, and the repeating of a held direction.

use serde::{Deserialize, Serialize};

/// The number of ticks before a held direction starts to repeat.
const SHIFT_DELAY: u32 = 10;
/// The number of ticks from one repeat to the next.
const SHIFT_REPEAT: u32 = 2;

/// The keys that a player is holding down in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keys {
    /// Moves the piece left.
    pub left: bool,
    /// Moves the piece right.
    pub right: bool,
    /// Makes the piece fall twenty times as fast.
    pub soft_drop: bool,
    /// Drops the piece and locks it at once.
    pub hard_drop: bool,
    /// Turns the piece clockwise.
    pub clockwise: bool,
    /// Turns the piece counterclockwise.
    pub counterclockwise: bool,
    /// Swaps the piece for the one on hold.
    pub hold: bool,
}

/// A filter that turns held keys into actions: a direction repeats, a soft drop lasts, and the rest act once a press.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Repeater {
    before: Keys,
    /// The held direction: -1 for left, 1 for right, or 0. If both keys are held, the later one wins.
    direction: i32,
    held_for: u32,
}

impl Repeater {
    /// Takes the keys that are held in this tick, and returns those that act.
    pub(crate) fn step(&mut self, now: Keys) -> Keys {
        let before = std::mem::replace(&mut self.before, now);
        let direction = match (now.left, now.right) {
            (true, true) if !before.right => 1,
            (true, true) if !before.left => -1,
            (true, true) => self.direction,
            (left, right) => i32::from(right) - i32::from(left),
        };

        self.held_for = if direction == self.direction { self.held_for.wrapping_add(1) } else { 0 };
        self.direction = direction;
        let shifts = self.held_for == 0
            || self.held_for.checked_sub(SHIFT_DELAY).is_some_and(|since| since % SHIFT_REPEAT == 0);

        Keys {
            left: shifts && direction < 0,
            right: shifts && direction > 0,
            soft_drop: now.soft_drop,
            hard_drop: now.hard_drop && !before.hard_drop,
            clockwise: now.clockwise && !before.clockwise,
            counterclockwise: now.counterclockwise && !before.counterclockwise,
            hold: now.hold && !before.hold,
        }
    }
}
