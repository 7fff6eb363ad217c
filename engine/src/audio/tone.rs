//! A very small synthesizer, so that a game can have sound before it has files.

use std::f64::consts::TAU;

use crate::base::random::Rng;

/// A tone swells for this many seconds, so that it does not click.
const ATTACK: f32 = 0.004;

/// What a [`Tone`] sounds like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wave {
    /// Pure.
    Sine,
    /// Soft, like a flute.
    Triangle,
    /// Hollow.
    Square,
    /// Bright.
    Saw,
    /// A hiss when its pitch is high, and a rumble when it is low.
    Noise,
}

/// A note that starts at once and dies away. [`Sound::from_tones`](super::Sound::from_tones) adds several up.
///
/// ```
/// use fanlight::{Sound, Tone, Wave};
///
/// let laser = Sound::from_tones([Tone::new(Wave::Saw, 1400.0, 0.15).sliding_to(200.0)])?;
/// let coin = [(83, 0.0), (88, 0.08)].map(|(key, start)| Tone::new(Wave::Square, Tone::key(key), 0.2).at(start));
/// let coin = Sound::from_tones(coin)?;
/// # Ok::<(), fanlight::SoundError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tone {
    wave: Wave,
    hertz: [f32; 2],
    start: f32,
    seconds: f32,
    volume: f32,
}

impl Tone {
    pub(super) const RATE: u32 = 24_000;

    /// At a quarter of full volume, which leaves room for others.
    pub const fn new(wave: Wave, hertz: f32, seconds: f32) -> Self {
        Self { wave, hertz: [hertz; 2], start: 0.0, seconds, volume: 0.25 }
    }

    /// The pitch in hertz of a key as MIDI numbers them: 60 is middle C, and each next is a semitone higher.
    pub fn key(number: i32) -> f32 {
        440.0 * ((number as f32 - 69.0) / 12.0).exp2()
    }

    /// Sliding to another pitch as it goes.
    #[must_use]
    pub const fn sliding_to(self, hertz: f32) -> Self {
        Self { hertz: [self.hertz[0], hertz], ..self }
    }

    /// Starting this many seconds into the sound.
    #[must_use]
    pub const fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// Peaking at this level, from 0 to 1. With 0 it is a rest, which can fill out the last bar of a loop.
    #[must_use]
    pub const fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Lengthens `samples` as it needs to, up to `most`.
    pub(super) fn add_to(self, samples: &mut Vec<f32>, most: usize) -> Result<(), &'static str> {
        let Self { wave, hertz: [from, to], start, seconds, volume } = self;
        if !((from + to + start + seconds + volume).is_finite()
            && from.min(to) > 0.0
            && start.min(seconds) >= 0.0)
        {
            return Err("a tone needs finite numbers, a pitch above zero, and no negative time");
        }
        let [first, end] = [start, start + seconds].map(|time| (time * Self::RATE as f32).round() as usize);
        if end > most {
            return Err("a tone ends later than a sound can");
        }
        samples.resize(samples.len().max(end), 0.0);
        let (mut rng, mut cycles, mut noise) = (Rng::new(first as u64), 0.0, [0.0; 2]);
        for (index, sample) in samples[first..end].iter_mut().enumerate() {
            let (time, phase) = (index as f32 / Self::RATE as f32, f64::fract(cycles) as f32);
            let level = match wave {
                Wave::Sine => (cycles * TAU).sin() as f32,
                Wave::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
                Wave::Square => (0.5 - phase).signum(),
                Wave::Saw => 2.0 * phase - 1.0,
                Wave::Noise => noise[0] + (noise[1] - noise[0]) * phase,
            };
            *sample += level * volume * (time / ATTACK).min(1.0) * (1.0 - time / seconds).powi(2);
            let next = cycles + f64::from(from * (to / from).powf(time / seconds)) / f64::from(Self::RATE);
            if next.floor() != cycles.floor() {
                noise = [noise[1], rng.range(-1.0..1.0)];
            }
            cycles = next;
        }
        Ok(())
    }
}
