//! Every sound, synthesized when the game starts.

use fanlight::{SoundError, Tone, Wave, prelude::*};

const SIXTEENTH: f32 = 0.115;

/// The name of a sound effect.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Cue {
    Zap,
    Bang,
    Rattle,
    Beam,
    Whoosh,
    Hit,
    Thud,
    Knockout,
    Blast,
    Pickup,
    Beep,
    Fanfare,
}

/// The music and the sound effects. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Sounds {
    pub(crate) music: Sound,
    /// The sound effects, in the order of [`Cue`].
    cues: [Sound; 12],
}

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let sweep = |wave, from, to, seconds, volume| {
            Tone::new(wave, from, seconds).sliding_to(to).with_volume(volume)
        };
        let run = |wave, keys: &[i32], step: f32, volume| {
            let note = |(&key, index): (&i32, u8)| {
                Tone::new(wave, Tone::key(key), 3.0 * step).at(f32::from(index) * step).with_volume(volume)
            };
            Sound::from_tones(keys.iter().zip(0..).map(note))
        };
        let crash = |seconds, volume| {
            let parts = [
                sweep(Wave::Noise, 4000.0, 150.0, seconds, volume),
                sweep(Wave::Sine, 130.0, 35.0, seconds, volume),
            ];
            Sound::from_tones(parts)
        };

        let cues = [
            Sound::from_tones([sweep(Wave::Square, 950.0, 260.0, 0.12, 0.08)])?,
            crash(0.3, 0.25)?,
            Sound::from_tones([sweep(Wave::Noise, 7000.0, 1200.0, 0.07, 0.12)])?,
            Sound::from_tones([sweep(Wave::Saw, 2400.0, 120.0, 0.45, 0.16)])?,
            Sound::from_tones([sweep(Wave::Noise, 900.0, 7000.0, 0.22, 0.13)])?,
            Sound::from_tones([sweep(Wave::Triangle, 320.0, 110.0, 0.12, 0.3)])?,
            crash(0.08, 0.12)?,
            Sound::from_tones([
                sweep(Wave::Saw, 420.0, 45.0, 0.6, 0.22),
                sweep(Wave::Noise, 2500.0, 200.0, 0.4, 0.2),
            ])?,
            crash(1.0, 0.42)?.with_range(400.0, 2200.0),
            run(Wave::Triangle, &[72, 76, 81], 0.05, 0.18)?,
            run(Wave::Square, &[69], 0.06, 0.1)?,
            run(Wave::Square, &[57, 64, 69, 73, 69, 73, 76], 0.1, 0.08)?,
        ];
        Ok(Self { music: Sound::from_tones(music())?.on_bus(Bus::MUSIC), cues })
    }
}

impl Cue {
    pub(crate) fn sound(self, scene: &Scene) -> Sound {
        scene.resource::<Sounds>().cues[self as usize].clone()
    }

    pub(crate) fn play_at(self, scene: &mut Scene, position: Vec2) {
        scene.play_at(&self.sound(scene), position);
    }
}

/// Returns the music: sixteen bars in A minor of drums and a bass, with a broken chord in the second half.
fn music() -> Vec<Tone> {
    const ROOTS: [i32; 8] = [33, 33, 29, 31, 33, 33, 36, 28];
    const BASS: [Option<i32>; 8] = [Some(0), None, Some(0), Some(12), None, Some(0), Some(10), Some(12)];

    // A silent tone gives the loop its exact length.
    let mut tones = vec![Tone::new(Wave::Sine, 1.0, 256.0 * SIXTEENTH).with_volume(0.0)];

    for step in 0..256 {
        let root = ROOTS[step / 16 % 8];
        let note = |wave, key, volume| Tone::new(wave, Tone::key(root + key), SIXTEENTH).with_volume(volume);
        let drum = match step % 8 {
            0 => Tone::new(Wave::Sine, 140.0, 0.16).sliding_to(40.0).with_volume(0.22),
            4 => Tone::new(Wave::Noise, 4500.0, 0.12).with_volume(0.06),
            beat => Tone::new(Wave::Noise, 11_000.0, 0.025).with_volume([0.025, 0.01][beat % 2]),
        };
        let bass = BASS[step % 8].map(|key| note(Wave::Saw, key, 0.07));
        let chord =
            (step >= 128).then(|| note(Wave::Triangle, [36, 43, 48, 50, 48, 43][step % 16 % 6], 0.06));
        tones
            .extend([Some(drum), bass, chord].into_iter().flatten().map(|it| it.at(step as f32 * SIXTEENTH)));
    }
    tones
}
