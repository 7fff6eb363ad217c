//! Changes the sample rate of a later part of a chained Ogg file, since a sound has only one rate.

use kira::Frame;

/// Interpolates linearly, across the ends of packets too.
#[derive(Default)]
pub(super) struct Resampler {
    previous: Frame,
    /// The position of the next output frame, in input frames after `previous`.
    position: f64,
}

impl Resampler {
    /// Resamples one packet. Each output frame is `step` input frames after the last.
    pub(super) fn resample(&mut self, input: &[Frame], step: f64) -> Vec<Frame> {
        let mut output = Vec::new();
        for &next in input {
            while self.position < 1.0 {
                output.push(self.previous + (next - self.previous) * self.position as f32);
                self.position += step;
            }
            self.position -= 1.0;
            self.previous = next;
        }
        output
    }
}
