//! Turns a sound file into frames, a packet at a time, and checks them.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Read},
    ops::RangeInclusive,
    path::Path,
};

use kira::Frame;
use symphonia::core::{
    codecs::{CodecParameters, audio::AudioDecoder},
    errors::Error,
    formats::{
        FormatReader, TrackType,
        probe::Hint,
        well_known::{FORMAT_ID_MP3, FORMAT_ID_OGG},
    },
    io::{MediaSource, MediaSourceStream, ReadOnlySource},
};

use super::{
    ogg,
    resampler::Resampler,
    trailing_tags::length_before_tags,
    wav::{self, WavFormat},
};

const SAMPLE_RATES: RangeInclusive<u32> = 1000..=384_000;
/// Samples are clamped to this many times full scale, so that no sum of them overflows.
const LOUDEST_SAMPLE: f32 = 1000.0;
/// Encoders misstate an Ogg stream's length by up to a block, and the longest Vorbis block has this many frames.
const OGG_SLACK: u64 = 8192;
/// Encoders misstate an MP3's length by up to this many frames, which is two packets.
const MP3_SLACK: u64 = 2 * 1152;
/// The most packets of MP3 or Vorbis that are skipped because they do not decode. Media players skip them too, and a
/// file that was cut from a longer one has a few.
const MOST_BAD_PACKETS: u32 = 8;
/// An encoder pads an MP3 with at most this many whole packets. Any more are the sound of a file that was joined on.
const MOST_PADDING_PACKETS: u32 = 2;

/// A reader of one sound file's frames. Each of its errors is a cause, worded to follow the file's name.
pub(super) struct Decoder {
    reader: Box<dyn FormatReader>,
    track: ContainerTrack,
    /// The rate of all frames that are read, which is that of the first track.
    pub(super) sample_rate: u32,
    wav: Option<WavFormat>,
    is_ogg_cut_short: bool,
    bad_packets: u32,
    /// The number of packets that have come after the stated end.
    late_packets: u32,
}

/// The track that is being read. A chained Ogg file has several, one after another.
struct ContainerTrack {
    id: u32,
    codec: Box<dyn AudioDecoder>,
    sample_rate: u32,
    /// The number of frames that the track still has according to the file, if the file states a length.
    frames_left: Option<u64>,
    resampler: Resampler,
}

impl ContainerTrack {
    fn new(reader: &dyn FormatReader) -> Result<Self, String> {
        let track = reader.default_track(TrackType::Audio).ok_or_else(|| unknown("no sound in it"))?;
        let Some(CodecParameters::Audio(format)) = &track.codec_params else {
            return Err(unknown("no codec"));
        };
        let sample_rate = format.sample_rate.unwrap_or(0);
        check_format(sample_rate, format.channels.as_ref().map_or(0, |channels| channels.count()))?;

        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(format, &Default::default())
            .map_err(unknown)?;
        let resampler = Resampler::default();
        Ok(Self { id: track.id, codec, sample_rate, frames_left: track.num_frames, resampler })
    }
}

impl Decoder {
    pub(super) fn open(path: &Path) -> Result<Self, String> {
        Self::new(crate::platform::files::open(path).map_err(|cause| cause.to_string())?)
    }

    pub(super) fn new(mut source: impl MediaSource + 'static) -> Result<Self, String> {
        let start = first_bytes(&mut source).map_err(|cause| cause.to_string())?;
        let mut wav = None;
        let mut is_ogg_cut_short = false;
        let source: Box<dyn MediaSource> = if wav::is_wav(&start) {
            let (format, repaired) = wav::repair(source).map_err(damaged)?;
            wav = Some(format);
            Box::new(ReadOnlySource::new(repaired))
        } else if start.starts_with(ogg::PAGE_MARK) {
            is_ogg_cut_short = ogg::ends_inside_a_page(&mut source).map_err(damaged)?;
            Box::new(source)
        } else {
            let length = length_before_tags(&mut source).map_err(damaged)?;
            // If it could seek, symphonia would guess the length of an MP3 that states none.
            Box::new(ReadOnlySource::new(source.take(length)))
        };

        let source = MediaSourceStream::new(source, Default::default());
        let reader = symphonia::default::get_probe()
            .probe(&Hint::new(), source, Default::default(), Default::default())
            .map_err(|cause| if is_ogg_cut_short { damaged(cause) } else { unknown(cause) })?;
        let mut track = ContainerTrack::new(&*reader)?;

        if let Some(wav) = &wav {
            track.frames_left = track.frames_left.map(|frames| wav.without_padding(frames));
        }
        Ok(Self {
            reader,
            sample_rate: track.sample_rate,
            track,
            wav,
            is_ogg_cut_short,
            bad_packets: 0,
            late_packets: 0,
        })
    }

    /// Returns the least number of frames that the file says are still to come.
    pub(super) fn frames_promised(&self) -> u64 {
        self.track.frames_left.unwrap_or(0)
    }

    /// Decodes at least one more frame, or returns `None` at the end of the file.
    pub(super) fn read(&mut self) -> Result<Option<Vec<Frame>>, String> {
        loop {
            let mut packet = match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track.id && !packet.data.is_empty() => packet,
                Ok(Some(_)) => continue,
                Ok(None) => return self.end(),
                Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return self.end(),
                Err(Error::ResetRequired) => {
                    // The next part of a chained Ogg file begins.
                    self.track = ContainerTrack::new(&*self.reader)?;
                    continue;
                }
                Err(cause) => return Err(damaged(cause)),
            };

            // symphonia trims away everything after an MP3's stated end, even a second file that was joined on.
            let format = self.reader.format_info().format;
            if format == FORMAT_ID_MP3 && self.track.frames_left == Some(0) {
                self.late_packets = self.late_packets.saturating_add(1);
                if self.late_packets > MOST_PADDING_PACKETS {
                    packet.trim_end = Default::default();
                }
            }

            let may_skip =
                [FORMAT_ID_MP3, FORMAT_ID_OGG].contains(&format) && self.bad_packets < MOST_BAD_PACKETS;
            let decoded = match self.track.codec.decode(&packet) {
                Ok(decoded) => decoded,
                Err(Error::DecodeError(_)) if may_skip => {
                    self.bad_packets += 1;
                    continue;
                }
                Err(cause) => return Err(damaged(cause)),
            };

            let mut samples = Vec::new();
            if self.wav.as_ref().is_some_and(|wav| wav.has_24_bits_in_32) {
                let mut words = Vec::<i32>::new();
                decoded.copy_to_vec_interleaved(&mut words);
                samples.extend(words.into_iter().map(|word| (word << 8) as f32 / i32::MAX as f32));
            } else {
                decoded.copy_to_vec_interleaved(&mut samples);
            }

            let frames = frames(&samples, decoded.num_planes())?;
            let frames = self.deliver(frames);
            if !frames.is_empty() {
                return Ok(Some(frames));
            }
        }
    }

    /// Counts a packet's frames against the stated length, and brings them to the first track's sample rate.
    fn deliver(&mut self, mut frames: Vec<Frame>) -> Vec<Frame> {
        let track = &mut self.track;
        if let Some(left) = &mut track.frames_left {
            if self.wav.is_some() {
                frames.truncate(usize::try_from(*left).unwrap_or(usize::MAX));
            }
            *left = left.saturating_sub(frames.len() as u64);
        }
        if track.sample_rate == self.sample_rate {
            return frames;
        }
        track.resampler.resample(&frames, f64::from(track.sample_rate) / f64::from(self.sample_rate))
    }

    /// Returns `None` for a proper end of the file, or an error if the file is cut short.
    fn end(&self) -> Result<Option<Vec<Frame>>, String> {
        let slack = match self.reader.format_info().format {
            FORMAT_ID_OGG => OGG_SLACK,
            FORMAT_ID_MP3 => MP3_SLACK,
            _ => 0,
        };
        match self.frames_promised() {
            _ if self.is_ogg_cut_short => Err(damaged("its last page is incomplete")),
            missing if missing > slack => Err(damaged(format!("{missing} samples are missing"))),
            _ => Ok(None),
        }
    }
}

/// Reads enough bytes to tell the container by. The source is left at its start.
fn first_bytes(source: &mut impl MediaSource) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(12).read_to_end(&mut start)?;
    source.rewind()?;
    Ok(start)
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

/// Checks samples, and converts them to stereo frames. With two `channels`, the samples are interleaved, left first.
pub(super) fn frames(samples: &[f32], channels: usize) -> Result<Vec<Frame>, String> {
    if !samples.len().is_multiple_of(channels) {
        return Err(format!("{} samples do not make {channels} channels", samples.len()));
    } else if !samples.iter().all(|sample| sample.is_finite()) {
        return Err("a sample is NaN or infinite".into());
    }

    let clamped = |sample: f32| sample.clamp(-LOUDEST_SAMPLE, LOUDEST_SAMPLE);
    let frame = |samples: &[f32]| Frame::new(clamped(samples[0]), clamped(samples[channels - 1]));
    Ok(samples.chunks(channels).map(frame).collect())
}

fn unknown(cause: impl Display) -> String {
    let advice = match (cfg!(feature = "flac"), cfg!(feature = "mp3")) {
        (true, true) => "",
        (true, false) => ". MP3 needs the `mp3` feature",
        (false, true) => ". FLAC needs the `flac` feature",
        (false, false) => ". FLAC needs the `flac` feature, and MP3 the `mp3` feature",
    };
    format!("it is not a WAV, Ogg Vorbis, FLAC or MP3 file that can be read ({cause}){advice}")
}

fn damaged(cause: impl Display) -> String {
    format!("it is damaged or cut short ({cause})")
}
