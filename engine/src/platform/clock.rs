//! The accumulator of the fixed time step.

use std::time::Duration;

/// The most time that is made up for after a stall. The rest is dropped, so that a slow frame cannot cause a slower
/// one.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(125);

/// Turns real time into whole ticks and a remainder.
#[derive(Debug, Default)]
pub(crate) struct Clock {
    /// Real time that no tick has accounted for.
    owed: Duration,
}

impl Clock {
    /// Adds the real time that has passed since the last call.
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.owed += elapsed.min(LONGEST_CATCH_UP);
    }

    /// Returns whether a tick is due, and counts the tick as run if so.
    pub(crate) fn take_tick(&mut self, tick_rate: u32) -> bool {
        let Some(rest) = self.owed.checked_sub(tick_length(tick_rate)) else { return false };
        self.owed = rest;
        true
    }

    /// Returns the progress from the last tick to the next, from 0 to 1.
    pub(crate) fn fraction(&self, tick_rate: u32) -> f32 {
        self.owed.div_duration_f32(tick_length(tick_rate)).min(1.0)
    }

    /// Returns how long to wait for the next tick. The wait is capped, since the time beyond the cap would be dropped.
    pub(crate) fn until_next_tick(&self, tick_rate: u32) -> Duration {
        tick_length(tick_rate).saturating_sub(self.owed).min(LONGEST_CATCH_UP)
    }
}

fn tick_length(tick_rate: u32) -> Duration {
    Duration::from_secs(1) / tick_rate
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_after(clock: &mut Clock, elapsed: Duration) -> usize {
        clock.advance(elapsed);
        std::iter::from_fn(|| clock.take_tick(60).then_some(())).count()
    }

    #[test]
    fn ticks_and_the_fraction_add_up_to_real_time_at_any_frame_rate() {
        for frame_rate in [20, 60, 144] {
            let mut clock = Clock::default();
            let mut ticks = 0;
            for frame in 1..=1000 {
                ticks += ticks_after(&mut clock, Duration::from_secs(1) / frame_rate);
                let expected = f64::from(frame) * 60.0 / f64::from(frame_rate);
                assert!((ticks as f64 + f64::from(clock.fraction(60)) - expected).abs() < 1e-3);
            }
        }
    }

    #[test]
    fn a_stall_brings_no_avalanche_of_ticks() {
        let mut clock = Clock::default();
        assert_eq!(ticks_after(&mut clock, Duration::from_secs(10)), 7);
        assert_eq!(ticks_after(&mut clock, Duration::ZERO), 0);
    }
}
