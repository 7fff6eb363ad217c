//! Every sound, synthesized when the game starts.

use fanlight::{SoundError, prelude::*};

/// Every scene has the sounds as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Sounds {
    pub(crate) music: Sound,
    pub(crate) tick: Sound,
    pub(crate) chime: Sound,
    pub(crate) swing: Sound,
    pub(crate) hit: Sound,
    pub(crate) hurt: Sound,
    pub(crate) blast: Sound,
}

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let sweep = |wave, from, to, seconds, volume| {
            Sound::from_tones([Tone::new(wave, from, seconds).sliding_to(to).with_volume(volume)])
        };
        let note = |key, at| Tone::new(Wave::Triangle, Tone::key(key), 0.12).at(at).with_volume(0.15);

        Ok(Self {
            music: Sound::from_tones(music())?.on_bus(Bus::MUSIC),
            tick: sweep(Wave::Square, 660.0, 620.0, 0.03, 0.04)?,
            chime: Sound::from_tones([note(74, 0.0), note(81, 0.06)])?,
            swing: sweep(Wave::Noise, 1500.0, 6000.0, 0.09, 0.06)?,
            hit: sweep(Wave::Square, 300.0, 90.0, 0.08, 0.08)?,
            hurt: sweep(Wave::Saw, 380.0, 70.0, 0.25, 0.15)?,
            blast: sweep(Wave::Noise, 3000.0, 100.0, 0.7, 0.3)?,
        })
    }
}

/// Plays one of the sounds from a point of the scene.
pub(crate) fn play(scene: &mut Scene, position: Vec2, pick: fn(&Sounds) -> &Sound) {
    let sound = pick(scene.resource()).clone();
    scene.play_at(&sound, position);
}

/// Returns the music: slow broken chords in D minor over a bass.
fn music() -> Vec<Tone> {
    const BEAT: f32 = 0.32;
    const CHORDS: [[i32; 3]; 8] = [
        [62, 65, 69],
        [62, 65, 70],
        [60, 65, 69],
        [61, 64, 69],
        [62, 65, 69],
        [62, 67, 70],
        [62, 64, 69],
        [61, 64, 67],
    ];

    let mut tones = Vec::new();
    for (bar, chord) in CHORDS.into_iter().enumerate() {
        let start = bar as f32 * 6.0 * BEAT;
        tones.push(Tone::new(Wave::Sine, Tone::key(chord[0] - 24), 6.0 * BEAT).at(start).with_volume(0.14));
        for (beat, note) in [0, 1, 2, 1, 2, 1].into_iter().enumerate() {
            let tone = Tone::new(Wave::Triangle, Tone::key(chord[note]), BEAT);
            tones.push(tone.at(start + beat as f32 * BEAT).with_volume(0.05));
        }
    }
    tones
}
