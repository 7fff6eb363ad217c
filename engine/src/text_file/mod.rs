//! Text as people save it, and saving it safely.

mod comments;
mod outline;
mod replacement;
mod tokens;
mod version;

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

pub(crate) use self::{
    comments::Comments,
    replacement::{Replacement, check_writable, remove_abandoned_drafts},
    version::{check_version, refuse_newer},
};

/// As editors save text: UTF-8 or marked UTF-16, with any kind of line ending. What is not text
/// becomes U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let wide = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&Vec::from_iter(rest.as_chunks().0.iter().copied().map(unit)))
    };
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    };
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The text of the file that a save is about to replace, up to `most_bytes`. `None` if there is no such file.
pub(crate) fn existing(path: &Path, most_bytes: usize) -> io::Result<Option<String>> {
    if !path.is_file() {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes as u64).read_to_end(&mut bytes)?;
    Ok(Some(decode(&bytes)))
}
