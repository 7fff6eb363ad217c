//! Every sound, made from arithmetic when the game starts.

use std::f32::consts::TAU;

use fanlight::{SoundError, prelude::*};

const RATE: u32 = 22_050;
const BEAT: f32 = 0.24;

/// Every scene has these as a resource.
#[derive(Clone)]
pub(crate) struct Sounds {
    pub(crate) shot: Sound,
    pub(crate) hit: Sound,
    pub(crate) knockout: Sound,
    pub(crate) heal: Sound,
    pub(crate) music: Sound,
}

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let mut rng = Rng::new(1);
        let mut noise = move || rng.range(-1.0..1.0);
        Ok(Self {
            shot: synthesize(0.12, |time| sweep(900.0, -5000.0, time) * pluck(time, 0.12) * 0.22)?,
            hit: synthesize(0.15, |time| {
                (sweep(220.0, -800.0, time) + noise() * 0.6) * pluck(time, 0.15) * 0.25
            })?,
            knockout: synthesize(0.7, |time| {
                (sweep(130.0, -140.0, time) + noise() * 0.5) * pluck(time, 0.7) * 0.4
            })?,
            heal: synthesize(0.3, |time| {
                sweep(note([3, 7, 10][(time * 10.0) as usize % 3] + 36), 0.0, time)
                    * pluck(time % 0.1, 0.1)
                    * 0.25
            })?,
            music: synthesize(32.0 * BEAT, music)?.on_bus(Bus::MUSIC),
        })
    }
}

/// Plays one of them at a point of the world.
pub(crate) fn play(scene: &mut Scene, which: fn(&Sounds) -> &Sound, position: Vec2) {
    scene.play_at(&which(scene.resource()).clone(), position);
}

fn synthesize(seconds: f32, mut wave: impl FnMut(f32) -> f32) -> Result<Sound, SoundError> {
    let samples: Vec<_> =
        (0..(seconds * RATE as f32) as u32).map(|index| wave(index as f32 / RATE as f32)).collect();
    Sound::from_samples(RATE, 1, &samples)
}

/// A broken chord over a bass note, through four chords of A minor.
fn music(time: f32) -> f32 {
    let (beat, into_beat) = ((time / BEAT) as usize, time % BEAT);
    let chord = [[0, 3, 7], [-4, 0, 3], [3, 7, 10], [-2, 2, 5]][beat / 8 % 4];
    let lead = sweep(note(chord[[0, 1, 2, 1][beat % 4]] + 24), 0.0, into_beat) * pluck(into_beat, BEAT);
    let into_pair = time % (2.0 * BEAT);
    lead * 0.05 + sweep(note(chord[0] + 12), 0.0, into_pair) * pluck(into_pair, 2.0 * BEAT) * 0.09
}

/// In hertz, this many semitones above a low A.
fn note(semitones: i32) -> f32 {
    55.0 * (semitones as f32 / 12.0).exp2()
}

/// A tone that starts at `hertz` and rises by `slope` hertz a second.
fn sweep(hertz: f32, slope: f32, time: f32) -> f32 {
    (TAU * time * (hertz + slope * time / 2.0)).sin()
}

/// Rises at once, and dies away to nothing at `length`.
fn pluck(time: f32, length: f32) -> f32 {
    (time / 0.004).min(1.0) * (1.0 - time / length).powi(2)
}
