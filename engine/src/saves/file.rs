//! The bytes of a save.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 14 | `Fanlight save` and a line feed |
//! | 4 | The format's version |
//! | 4 | The length of the header |
//! | 4 | The CRC-32 of the version and the header |
//! | | The [`Header`], in CBOR |
//! | | The body, which is CBOR, in gzip |
//!
//! Every later version keeps the first four parts, so that damage is never taken for a newer save. Numbers are
//! little-endian. A list of slots reads only the headers.

use std::{
    io::{Read, Write},
    time::{Duration, SystemTime},
};

use fanlight_render::Image;
use flate2::{Compression, Crc, read::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::base::saving::{decode, encode};

const SIGNATURE: &[u8; 14] = b"Fanlight save\n";
const VERSION: u32 = 1;
const PREFIX_BYTES: usize = SIGNATURE.len() + 12;

pub(super) const MOST_SUMMARY_BYTES: usize = 1 << 20;
const MOST_HEADER_BYTES: usize = 4 << 20;

/// The size limit of a body, before it is compressed.
pub(super) const MOST_BODY_BYTES: usize = 1 << 30;

const CUT_SHORT: &str = "it is cut short";
const DAMAGED: &str = "it is damaged";

/// The title and the version of a game, which a save must suit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Identity {
    pub(super) title: String,
    pub(super) version: u32,
}

/// What a save says about itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) game: Identity,
    /// The milliseconds from the Unix epoch to the save.
    pub(super) time: u64,
    pub(super) ticks: u64,
    /// The game's own summary, in CBOR.
    #[serde(with = "serde_bytes")]
    pub(super) summary: Vec<u8>,
    /// A PNG file, or nothing.
    #[serde(with = "serde_bytes")]
    pub(super) picture: Vec<u8>,
    /// The length of the body after compression, and before.
    body_bytes: [u64; 2],
}

/// The reason that bytes are not a save which this game can load.
pub(super) enum Fault {
    /// The bytes are no whole save.
    Damaged(String),
    /// The save is whole, but of another game or a newer version. It must not be overwritten.
    Foreign(String),
}

/// The description of a saved game in a slot, from [`saved_games`](crate::generic::GameIn::saved_games).
#[derive(Clone, Debug)]
pub struct SavedGame {
    pub(super) slot: String,
    pub(super) header: Header,
}

impl SavedGame {
    /// Returns the name of the slot.
    pub fn slot(&self) -> &str {
        &self.slot
    }

    /// Returns the time at which the game was saved.
    pub fn time(&self) -> SystemTime {
        let time = SystemTime::UNIX_EPOCH.checked_add(Duration::from_millis(self.header.time));
        time.unwrap_or(SystemTime::UNIX_EPOCH)
    }

    /// Returns the number of ticks that the game had run.
    pub fn ticks(&self) -> u64 {
        self.header.ticks
    }

    /// Returns the version of the game that wrote the save.
    pub fn version(&self) -> u32 {
        self.header.game.version
    }

    /// Returns the summary that the game was saved with, or `None` if that is not a `T`.
    pub fn summary<T: DeserializeOwned>(&self) -> Option<T> {
        decode(&self.header.summary).ok()
    }

    /// Returns a picture of the first window, at most 320 pixels wide and as high. A save has none if it was made in a
    /// browser, with no graphics adapter, or while input was being recorded.
    pub fn picture(&self) -> Option<Image> {
        Image::decode(&self.header.picture).ok()
    }
}

impl Fault {
    pub(super) fn into_cause(self) -> String {
        let (Self::Damaged(cause) | Self::Foreign(cause)) = self;
        cause
    }
}

fn damaged(cause: &str) -> Fault {
    Fault::Damaged(cause.into())
}

fn crc_of(version: u32, header: &[u8]) -> u32 {
    let mut crc = Crc::new();
    crc.update(&version.to_le_bytes());
    crc.update(header);
    crc.sum()
}

impl Header {
    /// Creates the header of a save that is made now, with no picture.
    pub(super) fn new(game: Identity, ticks: u64, summary: Vec<u8>) -> Self {
        let since_epoch = web_time::SystemTime::now().duration_since(web_time::UNIX_EPOCH);
        let time = since_epoch.map_or(0, |time| time.as_millis() as u64);
        Self { game, time, ticks, summary, picture: Vec::new(), body_bytes: [0; 2] }
    }

    /// Compresses `body`, and returns the whole file.
    pub(super) fn into_file(mut self, body: &[u8]) -> Vec<u8> {
        let mut compressor = GzEncoder::new(Vec::new(), Compression::new(3));
        let compressed = compressor.write_all(body).and_then(|()| compressor.finish());
        let compressed = compressed.expect("memory takes any bytes");

        self.body_bytes = [compressed.len(), body.len()].map(|length| length as u64);
        let header = encode(&self).expect("a header is plain data");
        let numbers = [VERSION, header.len() as u32, crc_of(VERSION, &header)].map(u32::to_le_bytes);
        [SIGNATURE, numbers.as_flattened(), &header, &compressed].concat()
    }

    /// Reads the header at the start of a file of this `length`, and checks that the save is one for `game`.
    pub(super) fn read(file: &mut impl Read, length: u64, game: &Identity) -> Result<Self, Fault> {
        let prefix = read_at_most(file, PREFIX_BYTES).map_err(Fault::Foreign)?;
        if !SIGNATURE.starts_with(&prefix[..prefix.len().min(SIGNATURE.len())]) {
            return Err(damaged("it is not a saved game"));
        }
        let numbers = prefix.get(SIGNATURE.len()..).and_then(|bytes| bytes.as_chunks().0.as_array());
        let [version, header_bytes, crc] = numbers.ok_or(damaged(CUT_SHORT))?.map(u32::from_le_bytes);
        if header_bytes as usize > MOST_HEADER_BYTES {
            return Err(damaged(DAMAGED));
        }

        let bytes = read_at_most(file, header_bytes as usize).map_err(Fault::Foreign)?;
        if bytes.len() < header_bytes as usize {
            return Err(damaged(CUT_SHORT));
        } else if crc_of(version, &bytes) != crc {
            return Err(damaged(DAMAGED));
        } else if version > VERSION {
            let cause = format!(
                "it is in version {version} of the format, and this game reads up to version {VERSION}"
            );
            return Err(Fault::Foreign(cause));
        }
        let header: Self = decode(&bytes).map_err(|_| damaged(DAMAGED))?;

        let Identity { title, version } = &header.game;
        if *title != game.title {
            Err(Fault::Foreign(format!("it is a save of {title:?}, and not of {:?}", game.title)))
        } else if *version > game.version {
            Err(Fault::Foreign(format!(
                "it is from version {version} of the game, and this is version {}",
                game.version
            )))
        } else if header.body_bytes[1] > MOST_BODY_BYTES as u64 {
            Err(damaged("it holds more than 1 GiB"))
        } else if length.saturating_sub((PREFIX_BYTES + bytes.len()) as u64) < header.body_bytes[0] {
            Err(damaged(CUT_SHORT))
        } else {
            Ok(header)
        }
    }

    /// Reads and decompresses the body that follows this header.
    pub(super) fn read_body(&self, file: impl Read) -> Result<Vec<u8>, Fault> {
        // Asking for one byte more reaches the end of the stream, where its CRC is checked.
        let length = self.body_bytes[1] as usize;
        let body = read_at_most(&mut GzDecoder::new(file), length + 1);
        body.ok().filter(|body| body.len() == length).ok_or(damaged(DAMAGED))
    }
}

fn read_at_most(file: &mut impl Read, count: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    file.take(count as u64).read_to_end(&mut bytes).map_err(|cause| cause.to_string())?;
    Ok(bytes)
}
