//! The parser's position in the text, and the steps that consume white space, punctuation and words.

use unicode_ident::is_xid_continue;

use super::tree::Fault;
use crate::platform::text_file::block_comment_length;

/// Given the name of an enclosing field (empty at the top) and of a field within it, says whether the inner field is
/// part of the file's structure. The lists in such a field keep the line of each item. Any other field holds data at
/// every depth, and its lists are packed.
pub(super) type IsStructure = fn(&str, &str) -> bool;

/// A position in the text. The parser is `Copy`, so that a copy can look ahead.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    pub(super) rest: &'a str,
    pub(super) line: usize,
    /// How many brackets are open.
    pub(super) depth: usize,
    /// The name of the innermost enclosing field, or `None` within data.
    pub(super) structure: Option<&'a str>,
    pub(super) is_structure: IsStructure,
}

impl<'a> Parser<'a> {
    pub(super) fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault { line: self.line, cause: cause.into() }
    }

    pub(super) fn unexpected(&self, wanted: &str) -> Fault {
        let found: String = self.rest.chars().take_while(|it| !it.is_whitespace()).take(20).collect();
        self.fault(match &*found {
            "" => format!("expected {wanted}, but the text ends"),
            found => format!("expected {wanted}, but found `{found}`"),
        })
    }

    /// Consumes and returns the next `length` bytes.
    pub(super) fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.line += taken.bytes().filter(|&it| it == b'\n').count();
        taken
    }

    pub(super) fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|it| !test(it)).unwrap_or(self.rest.len()))
    }

    /// Consumes the text up to and including `end`, and returns the text before `end`. `what` names it in the error.
    pub(super) fn skip_past(&mut self, end: &str, what: &str) -> Result<&'a str, Fault> {
        let length = self.rest.find(end).ok_or_else(|| self.fault(format!("{what} is never closed")))?;
        Ok(&self.advance(length + end.len())[..length])
    }

    /// Consumes white space and comments.
    pub(super) fn skip_space(&mut self) -> Result<(), Fault> {
        loop {
            // RON counts the two marks of writing direction as white space.
            self.take_while(|it| it.is_whitespace() || matches!(it, '\u{200e}' | '\u{200f}'));
            if self.rest.starts_with("//") {
                self.take_while(|it| it != '\n');
            } else if self.rest.starts_with("/*") {
                let length = block_comment_length(self.rest);
                self.advance(length.ok_or_else(|| self.fault("a comment is never closed"))?);
            } else {
                return Ok(());
            }
        }
    }

    /// Consumes `token` if it comes next, and returns whether it did.
    pub(super) fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        self.skip_space()?;
        let is_next = self.rest.starts_with(token);
        if is_next {
            self.advance(token.len());
        }

        Ok(is_next)
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token)? { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"))) }
    }

    /// Consumes an identifier, and returns it without the `r#` of a raw one.
    pub(super) fn word(&mut self) -> &'a str {
        if self.rest.strip_prefix("r#").is_some_and(|rest| rest.starts_with(is_in_raw_word)) {
            self.advance(2);
            return self.take_while(is_in_raw_word);
        }

        self.take_while(is_in_word)
    }
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || is_xid_continue(character)
}

fn is_in_raw_word(character: char) -> bool {
    is_in_word(character) || matches!(character, '.' | '+' | '-')
}
