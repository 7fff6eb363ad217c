//! The lines of garbage that opponents send.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::{random::Random, well::WIDTH};

/// The number of ticks that an attack waits on the meter before it can enter the well.
const WARNING: u32 = 90;

/// The lines of garbage that have been sent to a player, and have not yet entered the well.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Garbage {
    /// The waiting lines, oldest first.
    lines: VecDeque<Line>,
    random: Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Line {
    hole: usize,
    ticks_left: u32,
}

impl Garbage {
    pub(crate) fn new(seed: u64) -> Self {
        Self { lines: VecDeque::new(), random: Random(!seed) }
    }

    /// Returns the number of lines that are waiting, due or not.
    pub fn waiting(&self) -> usize {
        self.lines.len()
    }

    /// Returns the number of lines that will rise when a piece next locks without clearing a line.
    pub fn due(&self) -> usize {
        self.lines.iter().take_while(|line| line.ticks_left == 0).count()
    }

    /// Adds an attack. All of its lines have their hole in the same random column.
    pub(crate) fn add(&mut self, lines: u32) {
        let line = Line { hole: self.random.below(WIDTH), ticks_left: WARNING };
        self.lines.extend((0..lines).map(|_| line));
    }

    pub(crate) fn step(&mut self) {
        for line in &mut self.lines {
            line.ticks_left = line.ticks_left.saturating_sub(1);
        }
    }

    /// Cancels the oldest lines with an attack, and returns how many lines of the attack are left.
    pub(crate) fn cancel(&mut self, attack: u32) -> u32 {
        let canceled = self.waiting().min(attack as usize);
        self.lines.drain(..canceled);
        attack - canceled as u32
    }

    /// Removes the lines that are due, and returns the column of each one's hole.
    pub(crate) fn take_due(&mut self) -> impl Iterator<Item = usize> {
        self.lines.drain(..self.due()).map(|line| line.hole)
    }
}
