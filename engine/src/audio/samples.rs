//! The frames of a sound in memory, which hot reload can replace.

use std::sync::{PoisonError, RwLock};

use kira::{Frame, sound::static_sound::StaticSoundData};

/// The current recording of a sound in memory, which every clone of the sound shares.
pub(super) struct Samples(RwLock<Recording>);

/// A version of a sound's frames. Clones are cheap.
#[derive(Clone)]
pub(super) struct Recording {
    pub(super) data: StaticSoundData,
    /// The largest magnitude of any sample.
    pub(super) peak: f32,
    /// The number of times that the sound has been reloaded.
    pub(super) version: u64,
}

impl Recording {
    pub(super) fn seconds(&self) -> f64 {
        self.data.frames.len() as f64 / f64::from(self.data.sample_rate)
    }
}

impl Samples {
    pub(super) fn new(sample_rate: u32, frames: Vec<Frame>) -> Self {
        let peak = frames.iter().map(|frame| frame.left.abs().max(frame.right.abs())).fold(0.0, f32::max);
        let data =
            StaticSoundData { sample_rate, frames: frames.into(), settings: Default::default(), slice: None };
        Self(RwLock::new(Recording { data, peak, version: 0 }))
    }

    pub(super) fn with<R>(&self, read: impl FnOnce(&Recording) -> R) -> R {
        read(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn replace(&self, new: &Self) {
        let new = new.with(Recording::clone);
        let mut recording = self.0.write().unwrap_or_else(PoisonError::into_inner);
        *recording = Recording { version: recording.version + 1, ..new };
    }
}
