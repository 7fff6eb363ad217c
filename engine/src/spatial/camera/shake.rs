use fanlight_render::glam::Vec2;

/// In radians a second, across and down. They have no common rhythm, so a shake never repeats.
const RATES: Vec2 = Vec2::new(83.0, 61.7);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Shake {
    distance: f32,
    /// How much of `distance` it loses in a second.
    decay: f32,
    age: f32,
}

impl Shake {
    pub(super) fn start(&mut self, distance: f32, seconds: f32) {
        if distance >= self.distance && distance.is_finite() && seconds > 0.0 && seconds.is_finite() {
            (self.distance, self.decay) = (distance, distance / seconds);
        }
    }

    /// Moves on by this many seconds, and says how far the picture is off.
    pub(super) fn advance(&mut self, seconds: f32) -> Vec2 {
        self.age = if self.distance > 0.0 { self.age + seconds } else { 0.0 };
        let offset = (RATES * self.age).map(f32::sin) * self.distance;
        self.distance = (self.distance - self.decay * seconds).max(0.0);
        offset
    }
}
