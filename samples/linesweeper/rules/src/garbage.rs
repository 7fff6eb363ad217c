use std::collections::VecDeque;

use crate::{WIDTH, random::Random};

/// An attack cannot enter the well until it has been on the meter for this many ticks.
const WARNING: u32 = 90;

/// The lines that are on their way to a player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Garbage {
    /// Oldest first.
    lines: VecDeque<Line>,
    random: Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Line {
    hole: usize,
    ticks_left: u32,
}

impl Garbage {
    pub(crate) fn new(seed: u64) -> Self {
        Self { lines: VecDeque::new(), random: Random(!seed) }
    }

    /// How many lines are waiting.
    pub fn waiting(&self) -> usize {
        self.lines.len()
    }

    /// How many of them will rise when a piece next locks without clearing a line.
    pub fn due(&self) -> usize {
        self.lines.iter().take_while(|line| line.ticks_left == 0).count()
    }

    /// The lines of one attack have their holes in one column.
    pub(crate) fn add(&mut self, lines: u32) {
        let line = Line { hole: self.random.below(WIDTH), ticks_left: WARNING };
        self.lines.extend((0..lines).map(|_| line));
    }

    pub(crate) fn step(&mut self) {
        self.lines.iter_mut().for_each(|line| line.ticks_left = line.ticks_left.saturating_sub(1));
    }

    /// Spends an attack on the oldest lines, and returns what is left of it.
    pub(crate) fn cancel(&mut self, attack: u32) -> u32 {
        attack - self.lines.drain(..self.waiting().min(attack as usize)).count() as u32
    }

    /// The hole of each line that is due.
    pub(crate) fn take_due(&mut self) -> impl Iterator<Item = usize> {
        self.lines.drain(..self.due()).map(|line| line.hole)
    }
}
