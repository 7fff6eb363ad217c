//! A very small synthesizer, so that a game can have sound before it has files.

use std::f64::consts::TAU;

use crate::base::random::Rng;

/// The seconds over which a tone rises from silence, so that it does not click.
const ATTACK: f32 = 0.004;

/// The waveform of a [`Tone`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wave {
    /// A sine wave, which sounds pure.
    Sine,
    /// A triangle wave, which sounds soft, like a flute.
    Triangle,
    /// A square wave, which sounds hollow.
    Square,
    /// A sawtooth wave, which sounds bright.
    Saw,
    /// Random noise: a hiss when its pitch is high, and a rumble when its pitch is low.
    Noise,
}

/// A synthesized note that starts at once and dies away.
///
/// [`Sound::from_tones`](super::Sound::from_tones) mixes any number of tones into a sound.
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
    /// The pitch at the start and at the end.
    hertz: [f32; 2],
    start: f32,
    seconds: f32,
    volume: f32,
}

impl Tone {
    /// The sample rate of synthesized sounds, in hertz.
    pub(super) const RATE: u32 = 24_000;

    /// Creates a tone with this pitch and length. Its volume is 0.25, which leaves room for other tones.
    pub const fn new(wave: Wave, hertz: f32, seconds: f32) -> Self {
        Self { wave, hertz: [hertz; 2], start: 0.0, seconds, volume: 0.25 }
    }

    /// Returns the pitch in hertz of a MIDI note number: 60 is middle C, and each next number is a semitone higher.
    pub fn key(number: i32) -> f32 {
        440.0 * ((number as f32 - 69.0) / 12.0).exp2()
    }

    /// Returns the tone with its pitch sliding to `hertz` over its length.
    #[must_use]
    pub const fn sliding_to(self, hertz: f32) -> Self {
        Self { hertz: [self.hertz[0], hertz], ..self }
    }

    /// Returns the tone starting this many seconds into the sound. The default is 0.
    #[must_use]
    pub const fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// Returns the tone with this peak amplitude, from 0 to 1. The default is 0.25. With 0 the tone is a rest, which
    /// can fill out the last bar of a loop.
    #[must_use]
    pub const fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }

    /// Adds the tone to `samples`, lengthening them as needed up to `most`.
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

        // Noise slides from one random level to the next in each cycle, which gives it a pitch.
        let mut rng = Rng::new(first as u64);
        let mut noise = [0.0; 2];
        let mut cycles = 0.0;
        for (index, sample) in samples[first..end].iter_mut().enumerate() {
            let time = index as f32 / Self::RATE as f32;
            let phase = f64::fract(cycles) as f32;
            let level = match wave {
                Wave::Sine => (cycles * TAU).sin() as f32,
                Wave::Triangle => 1.0 - 4.0 * ((phase + 0.25).fract() - 0.5).abs(),
                Wave::Square => (0.5 - phase).signum(),
                Wave::Saw => 2.0 * phase - 1.0,
                Wave::Noise => noise[0] + (noise[1] - noise[0]) * phase,
            };
            *sample += level * volume * (time / ATTACK).min(1.0) * (1.0 - time / seconds).powi(2);

            // The pitch slides geometrically, which the ear hears as an even slide.
            let next = cycles + f64::from(from * (to / from).powf(time / seconds)) / f64::from(Self::RATE);
            if next.floor() != cycles.floor() {
                noise = [noise[1], rng.range(-1.0..1.0)];
            }
            cycles = next;
        }
        Ok(())
    }
}
