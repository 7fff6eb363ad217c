//! Reading text files that people edit: encodings, versions, comments and XML. It may use `files`.

mod comments;
mod outline;
mod tokens;
mod version;
mod xml;

use std::{
    fmt,
    io::{self, Read},
    path::Path,
};

pub(crate) use self::{
    comments::Comments,
    tokens::block_comment_length,
    version::{check_version, refuse_newer, version_of},
    xml::Xml,
};
use super::files;

/// A fault in a file's text.
#[derive(Debug)]
pub(crate) struct TextError {
    /// The number of the faulty line, from 1.
    pub(crate) line: Option<usize>,
    pub(crate) cause: String,
}

impl TextError {
    /// Converts an error from parsing a whole JSON text. `what` names the kind of file that was expected.
    #[cfg(any(feature = "aseprite", feature = "tiled"))]
    pub(crate) fn of_json(error: &serde_json::Error, what: &str) -> Self {
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        Self { line: Some(error.line().max(1)), cause: format!("it is not {what} ({cause})") }
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?;
        f.write_str(&self.cause)
    }
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and converts every kind of line ending to `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, TextError> {
    let (text, error) = decode_lossily(bytes);
    error.map_or(Ok(text), Err)
}

/// Decodes text like [`decode`], but puts U+FFFD in place of invalid bytes, and returns any error beside the text.
pub(crate) fn decode_lossily(bytes: &[u8]) -> (String, Option<TextError>) {
    let (text, encoding, has_errors) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");

    let error = has_errors.then(|| TextError {
        line: text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).map(|index| index + 1),
        cause: format!("it is not {} text. Save it as UTF-8", encoding.name()),
    });
    (text, error)
}

/// Whether U+FFFD occurs outside the comments of the RON `text`.
pub(crate) fn has_lost_more_than_comments(text: &str) -> bool {
    tokens::tokens(text).any(|token| {
        token.kind != tokens::TokenKind::Comment && token.text.contains(char::REPLACEMENT_CHARACTER)
    })
}

/// Reads up to `most_bytes` of the file that a save is about to replace. Returns `None` if there is no such file.
pub(crate) fn existing(path: &Path, most_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    if !files::metadata(path).is_ok_and(|it| it.is_file) {
        return Ok(None);
    }

    let mut bytes = Vec::new();
    files::open(path)?.take(most_bytes as u64).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// Fails if the start of the file that an output is about to replace gives a version above `newest`.
pub(crate) fn refuse_newer_file(path: &Path, newest: u32) -> io::Result<()> {
    const ENOUGH_BYTES: usize = 1 << 22;

    let bytes = existing(path, ENOUGH_BYTES)?.unwrap_or_default();
    // Only the version is looked for, so the rest need not be text.
    refuse_newer(&decode_lossily(&bytes).0, newest).map_err(io::Error::other)
}
