//! Every sound, synthesized when the game starts.

use fanlight::{SoundError, Tone, Wave, d3::*, prelude::*};

/// The name of a sound effect.
#[derive(Clone, Copy)]
pub(crate) enum Cue {
    Shot,
    Blast,
    Blow,
    Groan,
    Horn,
}

/// The sound effects, in the order of [`Cue`]. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Sounds([Sound; 5]);

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let sweep = |wave, from, to, seconds, volume| {
            Tone::new(wave, from, seconds).sliding_to(to).with_volume(volume)
        };
        let blast = [sweep(Wave::Noise, 2200.0, 60.0, 0.9, 0.4), sweep(Wave::Sine, 110.0, 35.0, 0.5, 0.5)];
        let horn = [45, 52, 57].map(|key| Tone::new(Wave::Saw, Tone::key(key), 1.4).with_volume(0.08));

        Ok(Self([
            Sound::from_tones([sweep(Wave::Square, 900.0, 220.0, 0.09, 0.05)])?,
            Sound::from_tones(blast)?.with_range(15.0, 90.0),
            Sound::from_tones([sweep(Wave::Noise, 900.0, 150.0, 0.12, 0.25)])?,
            Sound::from_tones([sweep(Wave::Saw, 190.0, 70.0, 0.35, 0.12)])?,
            Sound::from_tones(horn)?,
        ]))
    }
}

impl Cue {
    pub(crate) fn play(self, scene: &mut Scene3d) {
        scene.play(&scene.resource::<Sounds>().0[self as usize].clone());
    }

    pub(crate) fn play_at(self, scene: &mut Scene3d, position: Vec3) {
        scene.play_at(&scene.resource::<Sounds>().0[self as usize].clone(), position);
    }
}
