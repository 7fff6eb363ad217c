//! Camera shake, which the 2D and 3D rigs share.

use fanlight_render::glam::Vec2;

/// The horizontal and vertical frequencies, in radians a second. They have no common period, so a shake never repeats.
const RATES: Vec2 = Vec2::new(83.0, 61.7);

/// An oscillation whose amplitude decays linearly.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Shake {
    /// The current amplitude, in world units.
    distance: f32,
    /// The amplitude lost in each second.
    decay: f32,
    /// The seconds since the amplitude was last zero, which give the phase.
    age: f32,
}

impl Shake {
    /// Starts a shake, unless a stronger one is under way or an argument is not valid.
    pub(super) fn start(&mut self, distance: f32, seconds: f32) {
        if distance >= self.distance && distance.is_finite() && seconds > 0.0 && seconds.is_finite() {
            self.distance = distance;
            self.decay = distance / seconds;
        }
    }

    /// Advances the shake by `seconds`, and returns the camera's offset.
    pub(super) fn advance(&mut self, seconds: f32) -> Vec2 {
        self.age = if self.distance > 0.0 { self.age + seconds } else { 0.0 };
        let offset = (RATES * self.age).map(f32::sin) * self.distance;
        self.distance = (self.distance - self.decay * seconds).max(0.0);
        offset
    }
}
