//! Turns a WAV or Ogg Vorbis file into frames, a packet at a time, and vets them.

use std::{fmt::Display, fs::File, io::ErrorKind, ops::RangeInclusive, path::Path};

use kira::Frame;
use symphonia::core::{
    codecs::{CodecParameters, audio::AudioDecoder},
    errors::Error,
    formats::{FormatReader, TrackType, probe::Hint},
    io::{MediaSource, MediaSourceStream},
};

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;

/// Each error is a cause, to follow a file's name.
pub(super) struct Decoder {
    reader: Box<dyn FormatReader>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    pub(super) sample_rate: u32,
    /// How many more frames the file says that it has, if it says.
    pub(super) promised: Option<u64>,
}

impl Decoder {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        Self::new(File::open(path).map_err(|cause| cause.to_string())?)
    }

    pub(super) fn new(source: impl MediaSource + 'static) -> Result<Self, String> {
        let source = MediaSourceStream::new(Box::new(source), Default::default());
        let probe = symphonia::default::get_probe();
        let reader =
            probe.probe(&Hint::new(), source, Default::default(), Default::default()).map_err(unknown)?;
        let track = reader.default_track(TrackType::Audio).ok_or_else(|| unknown("no sound in it"))?;
        let Some(CodecParameters::Audio(format)) = &track.codec_params else {
            return Err(unknown("no codec"));
        };
        let sample_rate = format.sample_rate.unwrap_or(0);
        check_format(sample_rate, format.channels.as_ref().map_or(0, |channels| channels.count()))?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(format, &Default::default())
            .map_err(unknown)?;
        Ok(Self { track: track.id, promised: track.num_frames, reader, codec, sample_rate })
    }

    /// At least one frame, or `None` at the end.
    pub(super) fn read(&mut self) -> Result<Option<Vec<Frame>>, String> {
        let mut samples = Vec::new();
        loop {
            let packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return self.end(),
                Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return self.end(),
                Err(cause) => return Err(damaged(cause)),
            };
            let decoded = self.codec.decode(&packet).map_err(damaged)?;
            if decoded.frames() > 0 {
                decoded.copy_to_vec_interleaved(&mut samples);
                self.promised = self.promised.map(|frames| frames.saturating_sub(decoded.frames() as u64));
                return frames(&samples, decoded.num_planes()).map(Some);
            }
        }
    }

    fn end(&self) -> Result<Option<Vec<Frame>>, String> {
        self.promised
            .filter(|&frames| frames > 0)
            .map_or(Ok(None), |frames| Err(damaged(format!("{frames} samples are missing"))))
    }
}

pub(super) fn check_format(sample_rate: u32, channels: usize) -> Result<(), String> {
    if !SAMPLE_RATES.contains(&sample_rate) {
        Err(format!("{sample_rate} samples a second is not from 1,000 to 384,000"))
    } else if !(1..=2).contains(&channels) {
        Err(format!("it has {channels} channels, and can have 1 or 2"))
    } else {
        Ok(())
    }
}

/// With two `channels`, `samples` are left and right by turns.
pub(super) fn frames(samples: &[f32], channels: usize) -> Result<Vec<Frame>, String> {
    if !samples.len().is_multiple_of(channels) {
        Err(format!("{} samples do not make {channels} channels", samples.len()))
    } else if !samples.iter().all(|sample| sample.is_finite()) {
        Err("a sample is NaN or infinite".into())
    } else {
        Ok(samples.chunks(channels).map(|frame| Frame::new(frame[0], frame[channels - 1])).collect())
    }
}

fn unknown(cause: impl Display) -> String {
    format!("it is not a WAV or Ogg Vorbis file that can be read ({cause})")
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged or cut short ({cause})")
}
