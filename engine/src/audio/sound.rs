use std::{
    fmt, fs,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use kira::{
    Frame,
    sound::{FromFileError, static_sound::StaticSoundData, streaming::StreamingSoundData},
};

use super::Bus;

/// A sound that is held in memory has at most this many frames (256 MiB), from a file no larger than that.
const MOST_FRAMES: usize = 1 << 25;
const MOST_BYTES: u64 = 1 << 28;
const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 1000..=384_000;

/// Why a sound could not be made.
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.as_ref().map_or("a sound".into(), |path| path.display().to_string()))]
#[non_exhaustive]
pub struct SoundError {
    /// The file, if it came from one.
    pub path: Option<PathBuf>,
    /// What is wrong.
    pub cause: String,
}

/// Something to hear, and how it is to be played. Clones are cheap, and share the samples.
///
/// ```
/// use fanlight::prelude::*;
///
/// let samples: Vec<f32> = (0..4800).map(|index| (index as f32 * 0.1).sin() * 0.5).collect();
/// let beep = Sound::from_samples(48_000, 1, &samples)?;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// scene.play(&beep);
/// scene.play_at(&beep.with_pitch(0.5), vec2(300.0, 0.0));
/// # Ok::<(), fanlight::SoundError>(())
/// ```
#[derive(Clone)]
pub struct Sound {
    pub(super) source: Source,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    pub(super) is_looped: bool,
    pub(super) bus: Bus,
    pub(super) fade_in: f32,
    pub(super) range: [f32; 2],
}

#[derive(Clone)]
pub(super) enum Source {
    Memory(Arc<StaticSoundData>),
    File(Arc<Path>),
}

impl Sound {
    /// Reads a whole WAV or Ogg Vorbis file, of one or two channels, into memory.
    ///
    /// # Errors
    /// If it cannot be read, is not such a file, or is longer than about 11 minutes at 48 kHz.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SoundError> {
        let path = path.as_ref();
        let loaded = fs::metadata(path).map_err(failure).and_then(|file| {
            if file.len() > MOST_BYTES {
                Err(too_long())
            } else {
                Self::from_bytes(&fs::read(path).map_err(failure)?)
            }
        });
        loaded.map_err(|error| SoundError { path: Some(path.into()), ..error })
    }

    /// As [`load`](Self::load), from the bytes of a file, such as `include_bytes!` gives.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SoundError> {
        let bytes = Arc::<[u8]>::from(bytes);
        // Opening it as a stream tells its length without decoding it.
        if StreamingSoundData::from_cursor(Cursor::new(Arc::clone(&bytes)))
            .is_ok_and(|it| it.num_frames() > MOST_FRAMES)
        {
            return Err(too_long());
        }
        Self::in_memory(StaticSoundData::from_cursor(Cursor::new(bytes)).map_err(undecodable)?)
    }

    /// From samples between -1 and 1, which with two `channels` are left and right by turns.
    ///
    /// # Errors
    /// If there are none or too many, any is not finite, `channels` is not 1 or 2, or `sample_rate` is not
    /// from 1,000 to 384,000.
    pub fn from_samples(sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Self, SoundError> {
        if !(1..=2).contains(&channels) || !samples.len().is_multiple_of(channels) {
            return Err(failure(format!(
                "{} samples do not make {channels} channels, of which there can be 1 or 2",
                samples.len()
            )));
        }
        if samples.len() / channels > MOST_FRAMES {
            return Err(too_long());
        }
        let frames =
            samples.chunks(channels).map(|frame| Frame::new(frame[0], frame[channels - 1])).collect();
        Self::in_memory(StaticSoundData { sample_rate, frames, settings: Default::default(), slice: None })
    }

    /// A WAV or Ogg Vorbis file of any length that is read as it plays, on [`Bus::MUSIC`].
    ///
    /// # Errors
    /// If it cannot be read, or does not start as such a file does. Damage further on ends the sound, and
    /// the log says so.
    pub fn stream(path: impl AsRef<Path>) -> Result<Self, SoundError> {
        let path = path.as_ref();
        let opened = StreamingSoundData::from_file(path).map_err(undecodable).and_then(|stream| {
            let absolute = std::path::absolute(path).map_err(failure)?;
            if stream.num_frames() == 0 {
                Err(failure("it is empty"))
            } else {
                Ok(Self::of(Source::File(absolute.into())))
            }
        });
        opened
            .map(|sound| sound.on_bus(Bus::MUSIC))
            .map_err(|error| SoundError { path: Some(path.into()), ..error })
    }

    /// With its samples multiplied by `volume`.
    #[must_use]
    pub fn with_volume(&self, volume: f32) -> Self {
        Self { volume, ..self.clone() }
    }

    /// Played this many times as fast, from 1/64 to 64.
    #[must_use]
    pub fn with_pitch(&self, pitch: f32) -> Self {
        Self { pitch, ..self.clone() }
    }

    /// Played round and round until it is stopped.
    #[must_use]
    pub fn looped(&self) -> Self {
        Self { is_looped: true, ..self.clone() }
    }

    /// On this bus.
    #[must_use]
    pub fn on_bus(&self, bus: Bus) -> Self {
        Self { bus, ..self.clone() }
    }

    /// Rising from silence over this many seconds.
    #[must_use]
    pub fn with_fade_in(&self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self.clone() }
    }

    /// When it has a position, at full volume within `near` world units of a listener and silent beyond
    /// `far`. The defaults are 200 and 1,200.
    #[must_use]
    pub fn with_range(&self, near: f32, far: f32) -> Self {
        Self { range: [near, far], ..self.clone() }
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::Memory(ours), Source::Memory(theirs)) => Arc::ptr_eq(ours, theirs),
            (Source::File(ours), Source::File(theirs)) => ours == theirs,
            _ => false,
        }
    }

    fn in_memory(data: StaticSoundData) -> Result<Self, SoundError> {
        if !SAMPLE_RATES.contains(&data.sample_rate) {
            Err(failure(format!("{} samples a second is not from 1,000 to 384,000", data.sample_rate)))
        } else if data.frames.is_empty() {
            Err(failure("it is empty"))
        } else if data.frames.iter().any(|frame| !(frame.left + frame.right).is_finite()) {
            Err(failure("a sample is NaN or infinite"))
        } else {
            Ok(Self::of(Source::Memory(Arc::new(data))))
        }
    }

    fn of(source: Source) -> Self {
        Self {
            source,
            volume: 1.0,
            pitch: 1.0,
            is_looped: false,
            bus: Bus::EFFECTS,
            fade_in: 0.0,
            range: [200.0, 1200.0],
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("volume", &self.volume).field("bus", &self.bus).finish_non_exhaustive()
    }
}

fn failure(cause: impl ToString) -> SoundError {
    SoundError { path: None, cause: cause.to_string() }
}

fn too_long() -> SoundError {
    failure("it would take more than 256 MiB of memory. Use `Sound::stream`")
}

fn undecodable(cause: FromFileError) -> SoundError {
    match cause {
        FromFileError::IoError(cause) => failure(cause),
        cause => {
            failure(format!("it is not a whole WAV or Ogg Vorbis file of one or two channels ({cause})"))
        }
    }
}
