//! A file that is decoded as it plays, on a thread of kira's.
//!
//! kira's own decoder spins for ever on a file that is shorter than it claims, and repeats stray samples
//! where an Ogg file loops. So this one claims to be endless, loops by itself, and ends with an error.

use std::{mem, path::Path, sync::Arc, thread, time::Duration};

use kira::Frame;

use super::decoder::Decoder;
use crate::base::warning;

/// The number of silent frames that are sent before the final error, which makes kira drop the frames that it has read
/// ahead.
const READ_AHEAD: usize = 1 << 14;

/// The error that tells kira that the stream has no more to play.
pub(super) struct Ended;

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
}

fn open(path: &Path) -> Option<Decoder> {
    Decoder::open(path).inspect_err(|cause| warning!("cannot play {}: {cause}", path.display())).ok()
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
                warning!("cannot play all of {}: {cause}", self.path.display());
            }
            _ => {}
        }

        // This pass has ended. A loop opens the file again, unless the pass gave no frames and so would spin forever.
        self.decoder = (mem::take(&mut self.has_begun) && self.is_looped).then(|| open(&self.path)).flatten();
        Ok(vec![Frame::ZERO; if self.decoder.is_some() { 0 } else { READ_AHEAD }])
    }

    /// Does nothing, since kira only ever seeks to the start, before the stream has begun.
    fn seek(&mut self, _: usize) -> Result<usize, Ended> {
        Ok(0)
    }
}
