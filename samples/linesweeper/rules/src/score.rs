//! Points, levels and the size of attacks.

use serde::{Deserialize, Serialize};

/// The kind of T-spin that a piece's last move counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spin {
    /// The move was not a T-spin.
    #[default]
    None,
    /// A T-spin that left a front corner open, and did not use the fifth wall kick.
    Mini,
    /// A T-spin with both front corners blocked, or that used the fifth wall kick.
    Full,
}

/// The lines, points and attack that locking one piece earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Clear {
    /// The number of lines cleared, from 0 to 4.
    pub lines: u32,
    /// The kind of T-spin, if the piece made one.
    pub spin: Spin,
    /// Whether this clear and the one before it were each four lines or a T-spin.
    pub is_back_to_back: bool,
    /// The number of pieces in a row that cleared lines before this one did. It is 0 if this piece cleared none.
    pub combo: u32,
    /// The points earned, with all bonuses and multiplied by the level.
    pub points: u64,
    /// The lines of garbage that the clear is worth, before any are spent on canceling.
    pub attack: u32,
}

/// A player's points, lines and level.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// The points scored so far.
    pub points: u64,
    /// The lines cleared so far.
    pub lines: u32,
    /// How many pieces in a row have cleared lines.
    streak: u32,
    /// Whether the last clear was four lines or a T-spin.
    was_difficult: bool,
}

impl Score {
    /// Returns the level, which starts at 1 and rises with every 10 lines.
    pub fn level(&self) -> u32 {
        self.lines / 10 + 1
    }

    /// Scores a piece that has locked, at the level it was played at, and returns what it earned.
    pub(crate) fn count(&mut self, lines: u32, spin: Spin) -> Clear {
        let (points, attack) = match spin {
            Spin::None => ([0, 100, 300, 500, 800][lines as usize], [0, 0, 1, 2, 4][lines as usize]),
            Spin::Mini => (100 << lines, 2 * lines),
            Spin::Full => (400 * u64::from(lines + 1), 2 * lines),
        };

        let is_difficult = lines == 4 || (lines > 0 && spin != Spin::None);
        let is_back_to_back = is_difficult && self.was_difficult;
        let combo = if lines > 0 { self.streak } else { 0 };
        let points = if is_back_to_back { points * 3 / 2 } else { points } + 50 * u64::from(combo);
        let points = points * u64::from(self.level());

        self.points += points;
        self.lines += lines;
        if lines > 0 {
            self.streak = combo + 1;
            self.was_difficult = is_difficult;
        } else {
            self.streak = 0;
        }

        Clear { lines, spin, is_back_to_back, combo, points, attack: attack + u32::from(is_back_to_back) }
    }
}
