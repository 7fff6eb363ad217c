//! Every sound, synthesized when the game starts.

use fanlight::{SoundError, Tone, Wave, prelude::*};
use linesweeper_rules::{Event, Spin};

const EIGHTH: f32 = 0.21;

/// The music and the sound effects. Every scene has them as a resource.
#[derive(Clone, Debug)]
pub(crate) struct Sounds {
    pub(crate) music: Sound,
    pub(crate) beep: Sound,
    pub(crate) fanfare: Sound,
    shift: Sound,
    lock: Sound,
    slam: Sound,
    clear: Sound,
    great_clear: Sound,
    rise: Sound,
    top_out: Sound,
}

impl Sounds {
    pub(crate) fn new() -> Result<Self, SoundError> {
        let run = |wave, keys: &[i32], step: f32| {
            let note = |(&key, index): (&i32, u8)| {
                Tone::new(wave, Tone::key(key), 0.3).at(f32::from(index) * step).with_volume(0.14)
            };
            Sound::from_tones(keys.iter().zip(0..).map(note))
        };
        let thud = |hertz, seconds| Tone::new(Wave::Sine, hertz, seconds).sliding_to(50.0).with_volume(0.35);

        Ok(Self {
            music: Sound::from_tones(music())?.on_bus(Bus::MUSIC),
            beep: run(Wave::Triangle, &[74], 0.0)?,
            fanfare: run(Wave::Square, &[62, 66, 69, 74, 69, 74, 78], 0.09)?.with_volume(0.6),
            shift: Sound::from_tones([Tone::new(Wave::Triangle, 520.0, 0.04).with_volume(0.1)])?,
            lock: Sound::from_tones([thud(180.0, 0.08)])?,
            slam: Sound::from_tones([Tone::new(Wave::Noise, 5000.0, 0.1)
                .sliding_to(500.0)
                .with_volume(0.15)])?,
            clear: run(Wave::Triangle, &[74, 77, 81], 0.05)?,
            great_clear: run(Wave::Triangle, &[74, 77, 81, 86, 89, 93], 0.05)?,
            rise: Sound::from_tones([
                Tone::new(Wave::Saw, 60.0, 0.3).sliding_to(110.0),
                Tone::new(Wave::Noise, 400.0, 0.3),
            ])?,
            top_out: Sound::from_tones([
                thud(160.0, 0.9),
                Tone::new(Wave::Noise, 3000.0, 1.0).sliding_to(100.0),
            ])?,
        })
    }

    /// Returns the sound for an event on a board, if it has one.
    pub(crate) fn of(&self, event: &Event) -> Option<Sound> {
        Some(match event {
            Event::Shifted => self.shift.clone(),
            Event::Turned => self.shift.with_pitch(1.5),
            Event::Held => self.beep.with_pitch(0.75),
            Event::Slammed(..) => self.slam.clone(),
            Event::Locked(_, clear, _) if clear.lines == 0 => self.lock.clone(),
            Event::Locked(_, clear, _) => {
                let sound = if clear.lines == 4 || clear.spin != Spin::None {
                    &self.great_clear
                } else {
                    &self.clear
                };
                // The sound is a whole tone higher for each step of a combo.
                sound.with_pitch((clear.combo.min(6) as f32 / 6.0).exp2())
            }
            Event::Raised(_) => self.rise.clone(),
            Event::Promoted(_) => self.fanfare.with_pitch(1.5),
            Event::ToppedOut => self.top_out.clone(),
            Event::Attacked(_) => return None,
        })
    }
}

/// Returns the music: sixteen bars in D minor. The tune is in eighth notes, and a 0 holds the note before.
fn music() -> Vec<Tone> {
    const ROOTS: [i32; 8] = [38, 34, 41, 36, 38, 34, 43, 45];
    const TUNE: [[i32; 8]; 8] = [
        [69, 0, 74, 0, 76, 77, 76, 74],
        [70, 0, 0, 74, 77, 0, 74, 0],
        [72, 0, 69, 72, 77, 0, 79, 77],
        [76, 0, 0, 72, 67, 0, 0, 0],
        [69, 0, 74, 0, 76, 77, 79, 81],
        [82, 0, 81, 77, 74, 0, 77, 0],
        [79, 0, 74, 70, 67, 70, 74, 79],
        [76, 0, 73, 0, 69, 0, 0, 0],
    ];

    // A silent tone gives the loop its exact length.
    let mut tones = vec![Tone::new(Wave::Sine, 1.0, 128.0 * EIGHTH).with_volume(0.0)];
    for step in 0..128 {
        let bar = step / 8 % 8;
        let beat = step % 8;
        let start = step as f32 * EIGHTH;

        let bass = ROOTS[bar] + [0, 12, 7, 12][beat % 4];
        tones.push(Tone::new(Wave::Triangle, Tone::key(bass), EIGHTH).at(start).with_volume(0.13));
        tones.push(Tone::new(Wave::Noise, 9000.0, 0.03).at(start).with_volume([0.01, 0.025][beat % 2]));

        if TUNE[bar][beat] != 0 {
            let eighths = 1 + TUNE[bar][beat + 1..].iter().take_while(|&&key| key == 0).count();
            let (wave, volume) = if step < 64 { (Wave::Triangle, 0.09) } else { (Wave::Square, 0.035) };
            tones.push(
                Tone::new(wave, Tone::key(TUNE[bar][beat]), eighths as f32 * EIGHTH)
                    .at(start)
                    .with_volume(volume),
            );
        }
    }
    tones
}
