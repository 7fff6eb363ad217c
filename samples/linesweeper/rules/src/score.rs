/// What a piece's last move counts as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Spin {
    /// Nothing special.
    #[default]
    None,
    /// A T-spin with a front corner open, that did not use the fifth kick.
    Mini,
    /// Any other T-spin.
    Full,
}

/// What locking a piece has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clear {
    /// From 0 to 4.
    pub lines: u32,
    /// Whether it was a T-spin.
    pub spin: Spin,
    /// Whether this and the last clear were each four lines or a T-spin.
    pub is_back_to_back: bool,
    /// How many pieces in a row have cleared lines before this one did.
    pub combo: u32,
    /// Its points.
    pub points: u64,
    /// The lines of garbage that it is worth.
    pub attack: u32,
}

/// How a player stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// Points so far.
    pub points: u64,
    /// Lines cleared so far.
    pub lines: u32,
    /// How many pieces in a row have cleared lines.
    streak: u32,
    was_difficult: bool,
}

impl Score {
    /// From 1, rising with each 10 lines.
    pub fn level(&self) -> u32 {
        self.lines / 10 + 1
    }

    /// Counts a piece that has locked, at the level it was played at.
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
        (self.streak, self.was_difficult) =
            if lines > 0 { (combo + 1, is_difficult) } else { (0, self.was_difficult) };
        Clear { lines, spin, is_back_to_back, combo, points, attack: attack + u32::from(is_back_to_back) }
    }
}
