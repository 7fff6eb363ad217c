//! Keeps the whole mix within full scale.
//!
//! kira's compressor treats each channel alone, which moves sounds sideways, and has no hold time, which flattens every
//! peak.

use kira::{Frame, effect::Effect, info::Info};

/// The largest sample that comes out. A mix that stays within it passes unchanged.
const CEILING: f32 = 0.99;
/// The seconds for which the gain holds after a peak. This is longer than a cycle of the lowest note, so a steady sound
/// keeps its waveform.
const HOLD: f32 = 0.05;
/// The time constant with which the gain returns, in seconds.
const RELEASE: f32 = 0.15;
/// A peak that is at least this share of the envelope renews the hold.
const NEARLY: f32 = 0.98;

/// A peak limiter with no look-ahead, and so no delay.
#[derive(Default)]
pub(super) struct Limiter {
    /// The recent peak of both channels.
    envelope: f32,
    /// The seconds until the envelope starts to fall.
    hold: f32,
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], seconds_each: f64, _: &Info) {
        let seconds_each = seconds_each as f32;
        let decay = (-seconds_each / RELEASE).exp();

        for frame in frames {
            let peak = frame.left.abs().max(frame.right.abs());
            if peak >= self.envelope * NEARLY {
                self.hold = HOLD;
            } else if self.hold > 0.0 {
                self.hold -= seconds_each;
            } else {
                self.envelope *= decay;
            }

            self.envelope = self.envelope.max(peak).max(CEILING);
            *frame *= CEILING / self.envelope;
        }
    }
}
