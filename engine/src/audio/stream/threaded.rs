//! Plays a stream as one of kira's streaming sounds, each of which has a thread.
//!
//! kira's own decoder spins for ever on a file that is shorter than it claims, and repeats stray samples
//! where an Ogg file loops. So this one claims to be endless, and ends with an error.

use std::{thread, time::Duration};

use kira::{
    Frame,
    sound::streaming::{Decoder, StreamingSoundData, StreamingSoundHandle},
};

use super::Stream;

/// The number of silent frames that are sent before the final error, which makes kira drop the frames that it has read
/// ahead.
const READ_AHEAD: usize = 1 << 14;

pub(in crate::audio) type StreamHandle = StreamingSoundHandle<Ended>;

/// The error that tells kira that the stream has no more to play.
pub(in crate::audio) struct Ended;

pub(in crate::audio) fn sound_data(stream: Stream) -> StreamingSoundData<Ended> {
    StreamingSoundData::from_decoder(stream)
}

impl Decoder for Stream {
    type Error = Ended;

    fn sample_rate(&self) -> u32 {
        self.sample_rate
    }

    fn num_frames(&self) -> usize {
        usize::MAX
    }

    fn decode(&mut self) -> Result<Vec<Frame>, Ended> {
        if self.decoder.is_none() {
            // kira asks again and again until its mixer has heard of the error.
            thread::sleep(Duration::from_millis(1));
            return Err(Ended);
        }

        Ok(self.read().unwrap_or_else(|| vec![Frame::ZERO; READ_AHEAD]))
    }

    /// Does nothing, since kira only ever seeks to the start, before the stream has begun.
    fn seek(&mut self, _: usize) -> Result<usize, Ended> {
        Ok(0)
    }
}
