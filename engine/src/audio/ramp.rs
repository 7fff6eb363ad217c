//! Fades. They are straight lines in amplitude; kira's own are straight in decibels, and so leave a hole
//! in the middle of a crossfade.

/// A level on its way to a target.
#[derive(Clone, Copy)]
pub(super) struct Ramp {
    pub(super) value: f32,
    target: f32,
    /// The change of the value in a second.
    speed: f32,
}

impl Ramp {
    pub(super) fn at(value: f32) -> Self {
        Self { value, target: value, speed: 0.0 }
    }

    /// Starts a fade that reaches `target` in this many seconds, unless the ramp is already heading there.
    pub(super) fn head_for(&mut self, target: f32, seconds: f32) -> &mut Self {
        let target = if target > 0.0 { target.min(100.0) } else { 0.0 };
        if target != self.target {
            self.target = target;
            self.speed =
                if seconds > 0.0 { (target - self.value).abs() / seconds.min(3600.0) } else { f32::INFINITY };
        }
        self
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        let step = self.speed * seconds;
        self.value = self.target.clamp(self.value - step, self.value + step);
    }
}
