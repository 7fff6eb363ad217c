//! Keeps a game's ticks in step with real time.

use std::mem;

use web_time::Instant;

use super::{driver::Driver, space_runtime::SpaceRuntime};
#[cfg(feature = "gamepads")]
use crate::input::gamepads::Gamepads;
use crate::{base::error::Error, platform::clock::Clock};

/// Runs ticks in step with real time, and polls the gamepads just before them.
pub(super) struct TickPacer {
    #[cfg(feature = "gamepads")]
    pub(super) gamepads: Option<Gamepads>,
    /// Whether a gamepad has sent input since the screen saver guard was last updated.
    #[cfg(feature = "gamepads")]
    pub(super) has_pad_input: bool,
    clock: Clock,
    /// When the clock was last advanced.
    clock_read: Instant,
}

impl TickPacer {
    pub(super) fn new() -> Self {
        Self {
            #[cfg(feature = "gamepads")]
            gamepads: None,
            #[cfg(feature = "gamepads")]
            has_pad_input: false,
            clock: Clock::default(),
            clock_read: Instant::now(),
        }
    }

    /// Runs the ticks that have come due, and returns whether there were any.
    pub(super) fn run_ticks<S: SpaceRuntime>(&mut self, driver: &mut Driver<S>) -> Result<bool, Error> {
        #[cfg(feature = "gamepads")]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(|event| {
                self.has_pad_input = true;
                driver.input(event);
            });
            driver.input_source.rumbles.drain(..).for_each(|rumble| gamepads.rumble(rumble));
        }

        let now = Instant::now();
        let elapsed = now - mem::replace(&mut self.clock_read, now);
        #[cfg(feature = "online")]
        let elapsed =
            driver.online_match.as_ref().map_or(elapsed, |online_match| elapsed.mul_f32(online_match.pace()));
        self.clock.advance(elapsed);

        let ticks_before = driver.stats.ticks;
        while !driver.is_done() && self.clock.take_tick(driver.game.tick_rate()) {
            driver.tick()?;
            if driver.wants_save_picture() {
                break;
            }
        }

        Ok(driver.stats.ticks > ticks_before)
    }

    /// Drops the time that has passed since the last ticks, so that it is not made up for.
    pub(super) fn skip_to_now(&mut self) {
        self.clock_read = Instant::now();
    }

    /// Returns how far a frame is between the last two ticks, from 0 to 1. A finished game shows its last tick.
    pub(super) fn fraction<S: SpaceRuntime>(&self, driver: &Driver<S>) -> f32 {
        if driver.is_done() { 1.0 } else { self.clock.fraction(driver.game.tick_rate()) }
    }

    /// Returns when the next tick is due.
    pub(super) fn next_tick(&self, tick_rate: u32) -> Instant {
        self.clock_read + self.clock.until_next_tick(tick_rate)
    }
}
