//! A file that is decoded as it plays: on a thread of kira's, or in a browser as it is mixed.

#[cfg(any(test, target_family = "wasm"))]
#[cfg_attr(test, allow(dead_code, reason = "a desktop only tests it"))]
mod inline;
#[cfg(not(target_family = "wasm"))]
mod threaded;

use std::{mem, path::Path, sync::Arc};

use kira::Frame;

#[cfg(target_family = "wasm")]
pub(super) use self::inline::{StreamHandle, sound_data};
#[cfg(not(target_family = "wasm"))]
pub(super) use self::threaded::{StreamHandle, sound_data};
use super::decoder::Decoder;
use crate::base::warning;

/// A reader of a sound file that loops by itself, and logs its faults.
pub(super) struct Stream {
    path: Arc<Path>,
    sample_rate: u32,
    is_looped: bool,
    /// `None` once the stream has ended.
    decoder: Option<Decoder>,
    /// Whether this pass through the file has had any frames.
    has_begun: bool,
    has_warned: bool,
}

impl Stream {
    /// Opens a stream. Returns `None`, and logs why, if the file can no longer be read.
    pub(super) fn open(path: &Arc<Path>, is_looped: bool) -> Option<Self> {
        let decoder = open(path)?;
        let sample_rate = decoder.sample_rate;
        Some(Self {
            path: Arc::clone(path),
            sample_rate,
            is_looped,
            decoder: Some(decoder),
            has_begun: false,
            has_warned: false,
        })
    }

    /// Decodes at least one more frame, or returns `None` once the stream has ended.
    fn read(&mut self) -> Option<Vec<Frame>> {
        loop {
            match self.decoder.as_mut()?.read() {
                Ok(Some(frames)) => {
                    self.has_begun = true;
                    return Some(frames);
                }
                Err(cause) if !mem::replace(&mut self.has_warned, true) => {
                    warning!("cannot play all of {}: {cause}", self.path.display());
                }
                _ => {}
            }

            // This pass has ended. A loop opens the file again, unless the pass gave no frames and so would spin forever.
            let repeats = mem::take(&mut self.has_begun) && self.is_looped;
            self.decoder = repeats.then(|| open(&self.path)).flatten();
        }
    }
}

fn open(path: &Path) -> Option<Decoder> {
    Decoder::open(path).inspect_err(|cause| warning!("cannot play {}: {cause}", path.display())).ok()
}
