//! A file that is decoded as it plays, on a thread of kira's.
//!
//! kira's own decoder spins for ever on a file that is shorter than it claims, and repeats stray samples
//! where an Ogg file loops. So this one claims to be endless, loops by itself, and ends with an error.

use std::{mem, path::Path, sync::Arc, thread, time::Duration};

use kira::Frame;

use super::decoder::Decoder;

/// An error makes kira drop the frames that it has read ahead, so this many silent ones go first.
const READ_AHEAD: usize = 1 << 14;

/// The stream has no more to play.
pub(super) struct Ended;

pub(super) struct Stream {
    path: Arc<Path>,
    sample_rate: u32,
    is_looped: bool,
    /// `None` once it has ended.
    decoder: Option<Decoder>,
    /// Whether this pass through the file has had any frames.
    has_begun: bool,
    has_warned: bool,
}

impl Stream {
    /// Gives `None`, and logs why, if the file can no longer be read.
    pub(super) fn open(path: &Arc<Path>, is_looped: bool) -> Option<Self> {
        let (path, decoder) = (Arc::clone(path), open(path)?);
        let sample_rate = decoder.sample_rate;
        Some(Self {
            path,
            sample_rate,
            is_looped,
            decoder: Some(decoder),
            has_begun: false,
            has_warned: false,
        })
    }
}

fn open(path: &Path) -> Option<Decoder> {
    Decoder::open(path)
        .inspect_err(|cause| crate::base::warning!("cannot play {}: {cause}", path.display()))
        .ok()
}

impl kira::sound::streaming::Decoder for Stream {
    type Error = Ended;

    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn num_frames(&self) -> usize {
        usize::MAX
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Ended> {
        let Some(decoder) = &mut self.decoder else {
            // kira asks again and again until its mixer has heard of the error.
            thread::sleep(Duration::from_millis(1));
            return Err(Ended);
        };
        match decoder.read() {
            Ok(Some(frames)) => {
                self.has_begun = true;
                return Ok(frames);
            }
            Err(cause) if !mem::replace(&mut self.has_warned, true) => {
                crate::base::warning!("cannot play all of {}: {cause}", self.path.display());
            }
            _ => {}
        }
        self.decoder = (mem::take(&mut self.has_begun) && self.is_looped).then(|| open(&self.path)).flatten();
        Ok(vec![Frame::ZERO; if self.decoder.is_some() { 0 } else { READ_AHEAD }])
    }

    /// It is only ever asked for the start, before it has begun.
    fn seek(&mut self, _: usize) -> Result<usize, Ended> {
        Ok(0)
    }
}
