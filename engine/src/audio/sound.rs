//! The [`Sound`] type: the ways to make one, and its playback settings.

use std::{
    fmt,
    io::Cursor,
    path::{Path, PathBuf},
    sync::Arc,
};

use fanlight_render::internal::WeakHandle;
use kira::Frame;

use super::{
    bus::Bus,
    decoder::{Decoder, check_format, frames},
    samples::{Recording, Samples},
    tone::Tone,
};
use crate::{
    assets::{AssetError, AssetFile, Loadable},
    platform::files,
};

/// A sound that is held in memory has at most this many frames (256 MiB).
const MOST_FRAMES: usize = 1 << 25;
const TOO_LONG: &str = "it would take more than 256 MiB of memory. Use `Sound::stream`";
const EMPTY: &str = "it is empty";

/// The error of failing to load or make a [`Sound`].
#[derive(Debug, thiserror::Error)]
#[error("cannot load {}: {cause}", path.as_ref().map_or("a sound".into(), |path| path.display().to_string()))]
#[non_exhaustive]
pub struct SoundError {
    /// The file's path, if the sound came from a file.
    pub path: Option<PathBuf>,
    /// A description of what is wrong.
    pub cause: String,
}

/// An audio clip or stream, with the settings to play it with. Clones are cheap, and share the samples.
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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Sound {
    pub(super) source: SoundSource,
    pub(super) volume: f32,
    pub(super) pitch: f32,
    pub(super) is_looped: bool,
    pub(super) bus: Bus,
    pub(super) fade_in: f32,
    pub(super) range: Option<[f32; 2]>,
    /// The number of seconds that are skipped at the start of a sound in memory.
    pub(super) start: f64,
}

#[derive(Clone)]
pub(super) enum SoundSource {
    Memory(Arc<Samples>),
    File(Arc<Path>),
}

impl Loadable for Sound {
    const REPLACE: fn(&mut Self, Self) = |old, new| old.loaded_samples().replace(new.loaded_samples());

    fn read(file: &AssetFile) -> Result<Self, AssetError> {
        Self::from_bytes(file.bytes()).map_err(|error| file.error(error.cause))
    }

    fn weak(&self) -> WeakHandle<Self> {
        WeakHandle::new(self.loaded_samples(), |samples| Self::with_defaults(SoundSource::Memory(samples)))
    }
}

impl Sound {
    /// Reads a whole WAV, Ogg Vorbis, FLAC or MP3 file, of one or two channels, into memory.
    ///
    /// # Errors
    /// If the file cannot be read, is not in such a format, is cut short, or would take more than 256 MiB in memory.
    /// The limit allows about 11 minutes at 48 kHz, in mono or stereo.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SoundError> {
        let path = path.as_ref();
        Decoder::open(path)
            .and_then(Self::decoded)
            .map_err(|cause| SoundError { path: Some(path.into()), cause })
    }

    /// Decodes the bytes of a WAV, Ogg Vorbis, FLAC or MP3 file of one or two channels, such as `include_bytes!` gives.
    ///
    /// # Errors
    /// If the bytes are not in such a format, are cut short, or last longer than about 11 minutes at 48 kHz.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SoundError> {
        Decoder::new(Cursor::new(bytes.to_vec()))
            .and_then(Self::decoded)
            .map_err(|cause| SoundError { path: None, cause })
    }

    /// Creates a sound from samples between -1 and 1, at `sample_rate` hertz. With two `channels`, the samples are
    /// interleaved, left first.
    ///
    /// # Errors
    /// If there are no samples or too many, any is not finite, `channels` is not 1 or 2, or `sample_rate` is not from
    /// 1,000 to 384,000.
    pub fn from_samples(sample_rate: u32, channels: usize, samples: &[f32]) -> Result<Self, SoundError> {
        let made = check_format(sample_rate, channels).and_then(|()| {
            if samples.len() / channels > MOST_FRAMES {
                return Err(TOO_LONG.into());
            }
            Self::in_memory(sample_rate, frames(samples, channels)?)
        });
        made.map_err(|cause| SoundError { path: None, cause })
    }

    /// Synthesizes the sum of some [`Tone`]s. The sound lasts until the last tone has ended.
    ///
    /// # Errors
    /// If the sound would be empty or too long, or a tone has a number that is not finite, a pitch that is not above
    /// zero, or a negative time.
    pub fn from_tones(tones: impl IntoIterator<Item = Tone>) -> Result<Self, SoundError> {
        let mut samples = Vec::new();
        for tone in tones {
            tone.add_to(&mut samples, MOST_FRAMES)
                .map_err(|cause| SoundError { path: None, cause: cause.into() })?;
        }
        Self::from_samples(Tone::RATE, 1, &samples)
    }

    /// Opens a WAV, Ogg Vorbis, FLAC or MP3 file of any length, to be decoded as it plays. The sound is on
    /// [`Bus::MUSIC`].
    ///
    /// # Errors
    /// If the file cannot be read, or does not start as such a file does. Damage further on is skipped or ends the
    /// sound early, and the log says so.
    pub fn stream(path: impl AsRef<Path>) -> Result<Self, SoundError> {
        let path = path.as_ref();
        let opened = Decoder::open(path).and_then(|mut decoder| {
            decoder.read()?.ok_or(EMPTY)?;
            let absolute = files::absolute(path).map_err(|cause| cause.to_string())?;
            Ok(Self::with_defaults(SoundSource::File(absolute.into())).on_bus(Bus::MUSIC))
        });
        opened.map_err(|cause| SoundError { path: Some(path.into()), cause })
    }

    /// Returns a copy whose samples are multiplied by `volume`. The default is 1.
    #[must_use]
    pub fn with_volume(&self, volume: f32) -> Self {
        Self { volume, ..self.clone() }
    }

    /// Returns a copy that plays `pitch` times as fast, and so as high, from 1/64 to 64. The default is 1.
    #[must_use]
    pub fn with_pitch(&self, pitch: f32) -> Self {
        Self { pitch, ..self.clone() }
    }

    /// Returns a copy that repeats until it is stopped.
    #[must_use]
    pub fn looped(&self) -> Self {
        Self { is_looped: true, ..self.clone() }
    }

    /// Returns a copy that plays on `bus`. The default is [`Bus::EFFECTS`], or [`Bus::MUSIC`] for a stream.
    #[must_use]
    pub fn on_bus(&self, bus: Bus) -> Self {
        Self { bus, ..self.clone() }
    }

    /// Returns a copy that rises from silence over this many seconds. The default is 0.
    #[must_use]
    pub fn with_fade_in(&self, seconds: f32) -> Self {
        Self { fade_in: seconds, ..self.clone() }
    }

    /// Returns a copy that, when played at a position, is at full volume within `near` world units of a listener and
    /// silent beyond `far`. The defaults are 200 and 1,200 in 2D, and 4 and 60 in 3D.
    #[must_use]
    pub fn with_range(&self, near: f32, far: f32) -> Self {
        Self { range: Some([near, far]), ..self.clone() }
    }

    /// Whether both sounds play the same samples or file, whatever their settings.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (SoundSource::Memory(ours), SoundSource::Memory(theirs)) => Arc::ptr_eq(ours, theirs),
            (SoundSource::File(ours), SoundSource::File(theirs)) => ours == theirs,
            _ => false,
        }
    }

    /// Reads the newest frames of a sound in memory. `None` for a stream.
    pub(super) fn with_recording<R>(&self, read: impl FnOnce(&Recording) -> R) -> Option<R> {
        match &self.source {
            SoundSource::Memory(samples) => Some(samples.with(read)),
            SoundSource::File(_) => None,
        }
    }

    fn loaded_samples(&self) -> &Arc<Samples> {
        let SoundSource::Memory(samples) = &self.source else { unreachable!("a loaded sound is in memory") };
        samples
    }

    fn decoded(mut decoder: Decoder) -> Result<Self, String> {
        let mut all = Vec::new();
        while let Some(frames) = decoder.read()? {
            // Counting what the file promises refuses a long file before it has filled the memory.
            if ((all.len() + frames.len()) as u64).saturating_add(decoder.frames_promised())
                > MOST_FRAMES as u64
            {
                return Err(TOO_LONG.into());
            }
            all.extend(frames);
        }
        Self::in_memory(decoder.sample_rate, all)
    }

    pub(super) fn in_memory(sample_rate: u32, frames: Vec<Frame>) -> Result<Self, String> {
        if frames.is_empty() {
            return Err(EMPTY.into());
        }
        Ok(Self::with_defaults(SoundSource::Memory(Arc::new(Samples::new(sample_rate, frames)))))
    }

    pub(super) fn with_defaults(source: SoundSource) -> Self {
        Self {
            source,
            volume: 1.0,
            pitch: 1.0,
            is_looped: false,
            bus: Bus::EFFECTS,
            fade_in: 0.0,
            range: None,
            start: 0.0,
        }
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("volume", &self.volume).field("bus", &self.bus).finish_non_exhaustive()
    }
}
