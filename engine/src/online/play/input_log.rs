//! The input of the ticks that are not final yet.

use std::collections::VecDeque;

use crate::input::players::InputChanges;

/// The input of each tick from some tick on, real or predicted. Ticks are numbered from 0.
#[derive(Default)]
pub(super) struct InputLog {
    first: u64,
    ticks: VecDeque<InputChanges>,
    /// The first tick whose input has been replaced since [`take_first_change`](Self::take_first_change).
    first_change: Option<u64>,
}

impl InputLog {
    /// Returns the number of the first tick that has no input.
    pub(super) fn end(&self) -> u64 {
        self.first + self.ticks.len() as u64
    }

    pub(super) fn get(&self, tick: u64) -> &InputChanges {
        &self.ticks[(tick - self.first) as usize]
    }

    /// Sets the input of the ticks from `first` on, and drops that of any later ticks.
    pub(super) fn replace(&mut self, first: u64, inputs: Vec<InputChanges>) {
        if first < self.end() {
            self.first_change = Some(self.first_change.map_or(first, |earlier| earlier.min(first)));
        }
        self.ticks.truncate((first - self.first) as usize);
        self.ticks.extend(inputs);
    }

    pub(super) fn take_first_change(&mut self) -> Option<u64> {
        self.first_change.take()
    }

    /// Removes the input of the ticks before `end`, and returns it.
    pub(super) fn take_until(&mut self, end: u64) -> impl Iterator<Item = InputChanges> {
        let count = end - self.first;
        self.first = end;
        self.ticks.drain(..count as usize)
    }
}
