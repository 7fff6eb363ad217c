//! Gives a WAV file a correct header before symphonia reads it.
//!
//! symphonia trusts every size in the header, and does not know RF64. Real files have sizes that are a little off, or
//! placeholders where the writer could not seek back.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

const PCM: u16 = 1;
const ADPCM: [u16; 2] = [0x02, 0x11];
/// The size of the part of the format chunk that every encoding has.
const COMMON_FORMAT_BYTES: usize = 16;
/// The most bytes that are read of a chunk. No format chunk is longer, and of other chunks only the start is needed.
const MOST_CHUNK_BYTES: u64 = 1024;
/// A program that writes to a pipe states a size of at least this, or zero.
const LEAST_PLACEHOLDER: u64 = 0x7fff_0000;

/// The corrections that the decoder must still make to the samples of a repaired file.
pub(super) struct WavFormat {
    /// Whether each sample is the low 24 bits of four bytes, as ALSA's tools write them. The new header calls those
    /// 32-bit.
    pub(super) has_24_bits_in_32: bool,
    /// The frames that were added to complete the last block of ADPCM.
    added_frames: u64,
    /// An upper bound on the frames in a block of ADPCM, or 0 for other encodings.
    most_block_frames: u64,
    /// The length that the `fact` chunk states.
    fact_frames: Option<u64>,
}

impl WavFormat {
    /// Returns how many of the `frames` in the file's blocks are sound and not padding.
    pub(super) fn without_padding(&self, frames: u64) -> u64 {
        let frames = frames.saturating_sub(self.added_frames);
        let is_in_last_block = |fact: &u64| *fact < frames && frames - fact < self.most_block_frames;
        self.fact_frames.filter(is_in_last_block).unwrap_or(frames)
    }
}

/// The chunks that matter, up to the start of the samples.
#[derive(Default)]
struct WavHeader {
    format: Vec<u8>,
    fact_frames: Option<u64>,
    /// The size of the samples as the file states it, unless that is a placeholder.
    data_bytes: Option<u64>,
}

pub(super) fn is_wav(start: &[u8]) -> bool {
    [b"RIFF", b"RF64", b"BW64"].iter().any(|mark| start.starts_with(*mark)) && start.ends_with(b"WAVE")
}

/// Returns a reader of the samples of `file` behind a new header. A file that really is cut short keeps its stated
/// length, so that decoding finds the gap.
pub(super) fn repair<F: Read + Seek>(mut file: F) -> io::Result<(WavFormat, impl Read + use<F>)> {
    let file_bytes = file.seek(SeekFrom::End(0))?;
    let WavHeader { mut format, fact_frames, data_bytes } = read_header(&mut file, file_bytes)?;
    if format.len() < COMMON_FORMAT_BYTES {
        return Err(io::Error::other("it has no format chunk"));
    }

    // Some programs count the header into the size of the samples.
    let header_bytes = file.stream_position()?;
    let present = file_bytes - header_bytes;
    let stated = data_bytes.unwrap_or(present);
    let is_cut_short = stated.saturating_sub(present) > header_bytes + 8;
    let kept = if is_cut_short { stated } else { stated.min(present) };

    let [encoding, channels, block_bytes, bits] =
        [0, 2, 12, 14].map(|at| u16::from_le_bytes([format[at], format[at + 1]]));
    let has_24_bits_in_32 =
        encoding == PCM && bits == 24 && u32::from(block_bytes) == 4 * u32::from(channels);
    if encoding == PCM {
        format.truncate(COMMON_FORMAT_BYTES);
    }
    if has_24_bits_in_32 {
        format[14] = 32;
    }

    // symphonia would drop an incomplete last block. ADPCM has two samples in each byte.
    let adpcm_block_bytes = if ADPCM.contains(&encoding) { u64::from(block_bytes) } else { 0 };
    let padding = kept.checked_next_multiple_of(adpcm_block_bytes).map_or(0, |whole| whole - kept);
    let frames_in = |bytes: u64| 2 * bytes / u64::from(channels.max(1));
    let wav = WavFormat {
        has_24_bits_in_32,
        added_frames: frames_in(padding),
        most_block_frames: frames_in(adpcm_block_bytes),
        fact_frames,
    };

    let header = new_header(&format, kept + padding);
    Ok((wav, Cursor::new(header).chain(file.take(kept)).chain(io::repeat(0).take(padding))))
}

/// Reads the chunks before the samples, and leaves `file` at the start of the samples.
fn read_header(file: &mut (impl Read + Seek), file_bytes: u64) -> io::Result<WavHeader> {
    file.rewind()?;
    let (_, riff_bytes) = read_chunk_start(file)?;
    file.seek_relative(4)?;

    let mut header = WavHeader::default();
    let mut rf64_data_bytes = None;
    loop {
        let (name, size) = read_chunk_start(file)?;
        if &name == b"data" {
            let is_finished = riff_bytes + 8 == file_bytes;
            let is_placeholder = !is_finished && (size == 0 || size >= LEAST_PLACEHOLDER);
            header.data_bytes = match rf64_data_bytes {
                Some(size) if size > 0 && size < u64::MAX / 2 => Some(size),
                _ if is_placeholder || size == u64::from(u32::MAX) => None,
                _ => Some(size),
            };
            return Ok(header);
        }

        let next_chunk = file.stream_position()? + size.next_multiple_of(2);
        let mut body = Vec::new();
        file.take(size.min(MOST_CHUNK_BYTES)).read_to_end(&mut body)?;
        match &name {
            b"fmt " => header.format = body,
            b"fact" => header.fact_frames = body.first_chunk().map(|&bytes| u32::from_le_bytes(bytes).into()),
            b"ds64" => rf64_data_bytes = body.as_chunks().0.get(1).copied().map(u64::from_le_bytes),
            _ => {}
        }
        file.seek(SeekFrom::Start(next_chunk))?;
    }
}

/// Reads a chunk's name and its size in bytes.
fn read_chunk_start(file: &mut impl Read) -> io::Result<([u8; 4], u64)> {
    let mut words = [[0; 4]; 2];
    file.read_exact(words.as_flattened_mut()).map_err(|_| io::Error::other("it ends before its samples"))?;
    Ok((words[0], u32::from_le_bytes(words[1]).into()))
}

/// Builds a header of only a format chunk. Its RIFF size is the largest possible, which symphonia takes to mean "until
/// the end".
fn new_header(format: &[u8], data_bytes: u64) -> Vec<u8> {
    let format = &format[..format.len() & !1];
    let size = |bytes: u64| u32::try_from(bytes).unwrap_or(u32::MAX).to_le_bytes();
    [
        b"RIFF",
        &size(u64::MAX)[..],
        b"WAVEfmt ",
        &size(format.len() as u64),
        format,
        b"data",
        &size(data_bytes),
    ]
    .concat()
}
