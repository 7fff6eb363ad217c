//! Keeps the ticks that are run again after a restore from repeating their sounds and rumbles.

use std::collections::VecDeque;

/// The effects of the last second's ticks. Each is kept with the number of its tick.
pub(crate) struct RecentEffects<T> {
    done: VecDeque<(u64, T)>,
    /// The effects of the ticks that a restore has taken back, and that have not been run again yet.
    undone: VecDeque<(u64, T)>,
    /// The tick that was run last.
    tick: u64,
    /// The furthest tick that has been reached since the game last jumped.
    present: u64,
}

impl<T> Default for RecentEffects<T> {
    fn default() -> Self {
        Self { done: VecDeque::new(), undone: VecDeque::new(), tick: 0, present: 0 }
    }
}

impl<T> RecentEffects<T> {
    /// Starts on the effects of `tick`. Returns whether the game has jumped: forward, or back by more than `tick_rate`
    /// ticks. Players take a jump for a new moment, so all effects are then forgotten.
    pub(crate) fn begin(&mut self, tick: u64, tick_rate: u32) -> bool {
        let has_jumped = tick > self.tick + 1 || tick + u64::from(tick_rate) <= self.present;
        if has_jumped {
            *self = Self::default();
        }

        while let Some(effect) = self.done.pop_back_if(|(own, _)| *own >= tick) {
            self.undone.push_front(effect);
        }
        while self.done.pop_front_if(|(own, _)| *own + u64::from(tick_rate) < tick).is_some() {}

        self.tick = tick;
        self.present = self.present.max(tick);
        has_jumped
    }

    /// Whether more ticks must be run before the game is back where it was.
    #[cfg(feature = "audio")]
    pub(crate) fn is_catching_up(&self) -> bool {
        self.tick < self.present
    }

    /// Notes an effect of this tick. If the tick had one that `is_same` when it was first run, returns that one.
    pub(crate) fn add(&mut self, effect: T, is_same: impl Fn(&T, &T) -> bool) -> Option<T> {
        let mut earlier = self.undone.iter().take_while(|(tick, _)| *tick <= self.tick);
        let index = earlier.position(|(_, other)| is_same(other, &effect));
        self.done.push_back((self.tick, effect));
        Some(self.undone.remove(index?)?.1)
    }

    /// Takes an effect that the tick had when it was first run, and has not had this time.
    pub(crate) fn take_undone(&mut self) -> Option<T> {
        Some(self.undone.pop_front_if(|(tick, _)| *tick <= self.tick)?.1)
    }
}
