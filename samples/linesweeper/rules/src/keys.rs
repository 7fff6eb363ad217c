/// A held direction repeats after this many ticks, and then after each of the second.
const SHIFT_DELAY: u32 = 10;
const SHIFT_REPEAT: u32 = 2;

/// What a player is holding down in one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys {
    /// Moves the piece.
    pub left: bool,
    /// Moves the piece.
    pub right: bool,
    /// Makes it fall twenty times as fast.
    pub soft_drop: bool,
    /// Drops it and locks it at once.
    pub hard_drop: bool,
    /// Turns it.
    pub clockwise: bool,
    /// Turns it the other way.
    pub counterclockwise: bool,
    /// Swaps it for the one that is held.
    pub hold: bool,
}

/// Turns keys that are held into things to do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Repeater {
    before: Keys,
    /// -1, 0 or 1. Of two that are held, it is the later.
    direction: i32,
    held_for: u32,
}

impl Repeater {
    /// The keys that act in this tick.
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
