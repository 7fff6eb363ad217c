//! Splits RON or JSON into tokens, comments included.
//!
//! Any text is accepted, since the text may be damaged or come from a newer release.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum TokenKind {
    Comment,
    Open,
    Close,
    Comma,
    Colon,
    /// A name, a number, a string or any other character.
    Atom,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub(super) kind: TokenKind,
    pub(super) text: &'a str,
    /// The line that the token starts on, from 0.
    pub(super) line: usize,
}

/// Returns the tokens of `text`, without the whitespace between them.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    let mut line = 0;
    std::iter::from_fn(move || {
        let (space, start) = rest.split_at(rest.len() - rest.trim_start().len());
        line += space.matches('\n').count();

        let (kind, length) = first_token(start)?;
        let token = Token { kind, text: &start[..length], line };
        line += token.text.matches('\n').count();
        rest = &start[length..];
        Some(token)
    })
}

/// Returns the kind and the length in bytes of the token that `text` starts with.
fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let is_in_word = |character: char| character.is_alphanumeric() || "_.+-".contains(character);
    Some(match text.chars().next()? {
        '/' if text.starts_with("//") => (TokenKind::Comment, text.find('\n').unwrap_or(text.len())),
        '/' if text.starts_with("/*") => block_comment_length(text)
            .map_or((TokenKind::Atom, text.len()), |length| (TokenKind::Comment, length)),
        '(' | '[' | '{' => (TokenKind::Open, 1),
        ')' | ']' | '}' => (TokenKind::Close, 1),
        ',' => (TokenKind::Comma, 1),
        ':' => (TokenKind::Colon, 1),
        quote @ ('"' | '\'') => (TokenKind::Atom, quoted_length(text, quote)),
        first if is_in_word(first) => {
            let word = || text.find(|character| !is_in_word(character)).unwrap_or(text.len());
            (TokenKind::Atom, raw_string_length(text).unwrap_or_else(word))
        }
        other => (TokenKind::Atom, other.len_utf8()),
    })
}

/// Returns the length in bytes of the block comment that `text` starts with, or `None` if the comment is never closed.
/// Block comments nest.
pub(crate) fn block_comment_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut end = 0;
    while let Some(pair) = text.as_bytes().get(end..end + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                end += 1;
                continue;
            }
        }

        end += 2;
        if depth == 0 {
            return Some(end);
        }
    }
    None
}

/// Returns the length in bytes of the quoted literal that `text` starts with, or of all of `text` if it is never
/// closed.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((index, character)) = characters.next() {
        if character == quote {
            return index + 1;
        } else if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// Returns the length in bytes of the raw string that `text` starts with, or `None` if it does not start with one.
fn raw_string_length(text: &str) -> Option<usize> {
    let after_prefix = text.strip_prefix("br").or_else(|| text.strip_prefix('r'))?;
    let after_hashes = after_prefix.trim_start_matches('#');
    let contents = after_hashes.strip_prefix('"')?;

    let closing = format!("\"{}", &after_prefix[..after_prefix.len() - after_hashes.len()]);
    let rest = contents.split_once(&closing).map_or("", |(_, rest)| rest);
    Some(text.len() - rest.len())
}
