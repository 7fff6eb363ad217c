//! The rumble motors of one pad.

use std::time::{Duration, Instant};

use gilrs_core::FfDevice;

/// A motor needs about this long to be felt.
const SHORTEST_RUMBLE: Duration = Duration::from_millis(50);
/// Linux stops the motors by itself after the time that it was given, which has a limit. A long rumble is renewed this often.
const RENEWAL: Duration = Duration::from_secs(1);

/// The motors of one pad. The strengths of overlapping rumbles add up.
pub(super) struct Motors {
    device: FfDevice,
    /// Each rumble's strength, and when it ends.
    rumbles: Vec<(f32, Instant)>,
    /// The time at which the motors must next be set, or `None` if they are at rest.
    next_change: Option<Instant>,
}

impl Motors {
    pub(super) fn new(device: FfDevice) -> Self {
        Self { device, rumbles: Vec::new(), next_change: None }
    }

    pub(super) fn add(&mut self, strength: f32, seconds: f32) {
        let now = Instant::now();
        self.rumbles.push((strength, now + Duration::from_secs_f32(seconds).max(SHORTEST_RUMBLE)));
        self.next_change = Some(now);
        self.update();
    }

    pub(super) fn update(&mut self) {
        let now = Instant::now();
        if self.next_change.is_none_or(|next| now < next) {
            return;
        }

        self.rumbles.retain(|&(_, end)| now < end);
        let ends = self.rumbles.iter().map(|&(_, end)| end);
        self.next_change = ends.clone().min().map(|end| end.min(now + RENEWAL));

        let strength: f32 = self.rumbles.iter().map(|(strength, _)| strength).sum();
        let magnitude = (strength * f32::from(u16::MAX)) as u16;
        let length =
            ends.max().map_or(SHORTEST_RUMBLE, |end| (end - now).clamp(SHORTEST_RUMBLE, 2 * RENEWAL));
        self.device.set_ff_state(magnitude, magnitude, length);
    }
}

/// Windows would leave the motors running.
impl Drop for Motors {
    fn drop(&mut self) {
        if cfg!(windows) && self.next_change.is_some() {
            self.device.set_ff_state(0, 0, SHORTEST_RUMBLE);
        }
    }
}
