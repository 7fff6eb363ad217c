//! Detects files that a newer release has written.

use super::tokens::{TokenKind, tokens};

/// Fails if `version` is above `newest`, with the cause as a phrase.
pub(crate) fn check_version(version: u64, newest: u32) -> Result<(), String> {
    if version > newest.into() {
        return Err(format!("it is of version {version}, and this program reads up to version {newest}"));
    }
    Ok(())
}

/// Fails if the outermost `version` field of a RON or JSON text is above `newest`. The rest of the text may be
/// anything.
pub(crate) fn refuse_newer(text: &str, newest: u32) -> Result<(), String> {
    version_of(text).map_or(Ok(()), |version| check_version(version, newest))
}

/// Returns the outermost `version` field of a RON or JSON text, if there is one and it is a number.
pub(crate) fn version_of(text: &str) -> Option<u64> {
    let mut depth = 0_isize;
    let mut previous = ["", ""];
    for token in tokens(text).filter(|token| token.kind != TokenKind::Comment) {
        if depth == 1 && matches!(previous, ["version" | "\"version\"", ":"]) {
            return token.text.replace('_', "").parse::<f64>().ok().map(|version| version as u64);
        }

        depth += isize::from(token.kind == TokenKind::Open) - isize::from(token.kind == TokenKind::Close);
        previous = [previous[1], token.text];
    }
    None
}
