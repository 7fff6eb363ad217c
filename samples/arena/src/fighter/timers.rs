//! A fighter's cooldowns.

use serde::{Deserialize, Serialize};

/// A fighter's timers. Each holds the seconds left, and counts down to zero.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Timers {
    /// Seconds until the fighter can dash again.
    pub(crate) next_dash: f32,
    /// Seconds left of the reaction to being hit.
    pub(crate) hurt: f32,
    /// Seconds left of the protection that follows spawning.
    pub(super) shield: f32,
    /// Seconds until the weapon can fire again.
    pub(super) reload: f32,
}

impl Timers {
    pub(super) fn count_down(&mut self, dt: f32) {
        for timer in [&mut self.next_dash, &mut self.hurt, &mut self.shield, &mut self.reload] {
            *timer = (*timer - dt).max(0.0);
        }
    }
}
