//! Every sound, synthesized when the game starts.

use std::f32::consts::TAU;

use fanlight::{SoundError, Tone, Wave, d3::*, prelude::*};

/// The sample rate of the engine and crowd sounds, in hertz.
const RATE: u32 = 22_050;

/// The name of a sound effect.
#[derive(Clone, Copy)]
pub(crate) enum Cue {
    Engine,
    Thump,
    Crunch,
    Hop,
    Beep,
    Whistle,
    Horn,
}

/// The crowd's noise and the sound effects. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Sounds {
    pub(crate) crowd: Sound,
    /// The sound effects, in the order of [`Cue`].
    cues: [Sound; 7],
}

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let sweep = |wave, from, to, seconds, volume| {
            Tone::new(wave, from, seconds).sliding_to(to).with_volume(volume)
        };
        let horn = [50, 57, 62, 66].map(|key| Tone::new(Wave::Saw, Tone::key(key), 1.6).with_volume(0.09));

        let cues = [
            engine()?.looped().with_range(3.0, 35.0),
            Sound::from_tones([
                sweep(Wave::Sine, 170.0, 55.0, 0.18, 0.6),
                sweep(Wave::Noise, 1800.0, 300.0, 0.06, 0.2),
            ])?
            .with_range(8.0, 90.0),
            Sound::from_tones([
                sweep(Wave::Noise, 3200.0, 250.0, 0.22, 0.3),
                sweep(Wave::Square, 90.0, 45.0, 0.14, 0.12),
            ])?,
            Sound::from_tones([sweep(Wave::Triangle, 180.0, 420.0, 0.16, 0.2)])?,
            Sound::from_tones([sweep(Wave::Square, 520.0, 520.0, 0.14, 0.08)])?,
            Sound::from_tones([2750.0, 2810.0].map(|pitch| sweep(Wave::Sine, pitch, pitch, 0.55, 0.08)))?,
            Sound::from_tones(horn.into_iter().chain([sweep(Wave::Noise, 2500.0, 120.0, 1.2, 0.3)]))?,
        ];
        Ok(Self { crowd: crowd()?.on_bus(Bus::MUSIC), cues })
    }
}

/// Returns the hum of an engine. It is one second of whole cycles, so that it loops without a click.
fn engine() -> Result<Sound, SoundError> {
    let sample = |number: u32| {
        let partial =
            |(hertz, volume): (f32, f32)| (TAU * hertz * number as f32 / RATE as f32).sin() * volume;
        [(30.0, 0.012), (60.0, 0.03), (120.0, 0.018), (181.0, 0.01), (300.0, 0.005)]
            .into_iter()
            .map(partial)
            .sum()
    };
    Sound::from_samples(RATE, 1, &Vec::from_iter((0..RATE).map(sample)))
}

/// Returns the sound of the crowd: muffled noise that swells and sinks.
fn crowd() -> Result<Sound, SoundError> {
    let mut rng = Rng::new(1);
    let mut level = 0.0;
    let length = 6 * RATE;

    let sample = |number: u32| {
        level += (rng.range(-1.0..1.0) - level) * 0.12;
        level * (0.09 + 0.025 * (TAU * number as f32 / length as f32).sin())
    };
    Sound::from_samples(RATE, 1, &Vec::from_iter((0..length).map(sample)))
}

impl Cue {
    pub(crate) fn sound(self, scene: &Scene3d) -> Sound {
        scene.resource::<Sounds>().cues[self as usize].clone()
    }

    pub(crate) fn play(self, scene: &mut Scene3d) {
        scene.play(&self.sound(scene));
    }

    pub(crate) fn play_at(self, scene: &mut Scene3d, position: Vec3, volume: f32) {
        scene.play_at(&self.sound(scene).with_volume(volume.min(1.0)), position);
    }
}
