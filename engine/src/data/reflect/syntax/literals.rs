//! RON's numbers, ranges, strings, characters and bytes.
//!
//! A character is read as text, a byte as a number, a byte string as a list of numbers, and a range as a record with a
//! `start` and an `end`.

use std::borrow::Cow;

use super::{
    parser::{Parser, is_in_word},
    tree::Fault,
};
use crate::data::reflect::value::Value;

const FLOAT_SUFFIXES: [&str; 2] = ["f32", "f64"];
const INTEGER_SUFFIXES: [&str; 10] = ["i8", "i16", "i32", "i64", "i128", "u8", "u16", "u32", "u64", "u128"];

impl Parser<'_> {
    /// Parses a literal, or returns `None` if no literal comes next.
    pub(super) fn literal(&mut self) -> Result<Option<Value>, Fault> {
        if self.is_at_number() || self.rest.starts_with("..") {
            return self.number_or_range().map(Some);
        }

        let start = *self;
        let is_bytes = self.rest.starts_with('b');
        let mut ahead = Self { rest: &self.rest[usize::from(is_bytes)..], ..*self };
        let Some(bytes) = ahead.quoted()? else { return Ok(None) };
        let is_character = start.rest[usize::from(is_bytes)..].starts_with('\'');
        *self = ahead;

        if is_bytes {
            return Ok(Some(Value::packed_list(bytes.into_iter().map(Value::from))));
        }

        let text =
            String::from_utf8(bytes).map_err(|_| start.fault("a string's `\\x` escapes are not UTF-8"))?;
        if is_character && text.chars().count() != 1 {
            return Err(start.fault("single quotes hold one character. Put text in double quotes"));
        }

        Ok(Some(Value::Text(text)))
    }

    fn is_at_number(&self) -> bool {
        let is_word = |word: &str| {
            let Some(rest) = self.rest.strip_prefix(word) else { return false };
            let rest = FLOAT_SUFFIXES.iter().find_map(|suffix| rest.strip_prefix(suffix)).unwrap_or(rest);
            !rest.starts_with(is_in_word)
        };
        match self.rest.as_bytes() {
            [b'.', b'.', ..] => false,
            [b'0'..=b'9' | b'+' | b'-' | b'.', ..] | [b'b', b'\'', ..] => true,
            _ => is_word("inf") || is_word("NaN"),
        }
    }

    fn number_or_range(&mut self) -> Result<Value, Fault> {
        let start = self.optional_number()?;
        let is_inclusive = self.eat("..=")?;
        if !is_inclusive && !self.eat("..")? {
            return start.ok_or_else(|| self.unexpected("a number"));
        }

        self.skip_space()?;
        let end = self.optional_number()?;
        if is_inclusive && end.is_none() {
            return Err(self.unexpected("the end of a range"));
        }

        let bounds = [("start", start), ("end", end)].into_iter();
        let fields = Vec::from_iter(bounds.filter_map(|(name, bound)| Some((name.into(), bound?))));
        Ok(if fields.is_empty() { Value::Tuple(Vec::new()) } else { Value::Record(fields) })
    }

    fn optional_number(&mut self) -> Result<Option<Value>, Fault> {
        if !self.is_at_number() {
            return Ok(None);
        } else if self.rest.starts_with("b'") {
            self.advance(1);
            return match self.quoted()?.as_deref() {
                Some(&[byte]) => Ok(Some(byte.into())),
                _ => Err(self.fault("`b'…'` must hold one byte")),
            };
        }

        let is_in_number = |it: char| it.is_ascii_alphanumeric() || matches!(it, '+' | '-' | '.' | '_');
        let run = self.rest.split(|it| !is_in_number(it)).next().unwrap_or_default();
        let written = self.advance(run.find("..").unwrap_or(run.len()));
        number(written).map(Some).ok_or_else(|| self.fault(format!("`{written}` is not a number")))
    }

    /// Parses a string, a raw string or a character if one comes next, and returns its bytes.
    fn quoted(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        if let Some(after_r) = self.rest.strip_prefix('r')
            && after_r.trim_start_matches('#').starts_with('"')
        {
            self.advance(1);
            let end = format!("\"{}", self.take_while(|it| it == '#'));
            self.advance(1);
            return Ok(Some(self.skip_past(&end, "a string")?.into()));
        }

        let start = *self;
        let Some(quote) = self.rest.chars().next().filter(|it| matches!(it, '"' | '\'')) else {
            return Ok(None);
        };
        self.advance(1);
        let mut bytes = Vec::new();
        loop {
            bytes.extend(self.take_while(|it| it != quote && it != '\\').bytes());
            match self.next() {
                Some('\\') => self.escape(&mut bytes).ok_or_else(|| {
                    self.fault("a string has an unknown escape. Write a backslash as `\\\\`")
                })?,
                Some(_) => return Ok(Some(bytes)),
                None => return Err(start.fault("a string is never closed")),
            }
        }
    }

    /// Parses the escape after a backslash, and appends its bytes. Returns `None` if RON has no such escape.
    fn escape(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        let hexadecimal = |digits: &str| u32::from_str_radix(digits, 16).ok();
        match self.next()? {
            'n' => bytes.push(b'\n'),
            'r' => bytes.push(b'\r'),
            't' => bytes.push(b'\t'),
            '0' => bytes.push(0),
            itself @ ('"' | '\'' | '\\') => bytes.push(itself as u8),
            '\n' => _ = self.take_while(|it| matches!(it, ' ' | '\t' | '\n' | '\r')),
            'x' => {
                bytes.push(hexadecimal(self.rest.get(..2)?)? as u8);
                self.advance(2);
            }
            'u' => {
                let (digits, _) = self.rest.strip_prefix('{')?.split_once('}')?;
                bytes.extend(char::from_u32(hexadecimal(digits)?)?.encode_utf8(&mut [0; 4]).bytes());
                self.advance(digits.len() + 2);
            }
            _ => return None,
        }

        Some(())
    }

    fn next(&mut self) -> Option<char> {
        self.rest.chars().next().inspect(|it| _ = self.advance(it.len_utf8()))
    }
}

/// Parses a number. A type suffix says only whether the number is whole: the field that takes it checks its range.
fn number(written: &str) -> Option<Value> {
    let text = if written.contains('_') { written.replace('_', "").into() } else { Cow::Borrowed(written) };
    let without = |suffixes: &[&str]| suffixes.iter().find_map(|suffix| text.strip_suffix(suffix));
    if let Some(digits) = without(&INTEGER_SUFFIXES) {
        return integer(digits);
    }

    // Hexadecimal digits can end in `f32`, so a whole number is tried first.
    integer(&text).or_else(|| without(&FLOAT_SUFFIXES).unwrap_or(&text).parse().ok().map(Value::Double))
}

fn integer(text: &str) -> Option<Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.as_bytes() {
        [b'0', b'x', ..] => (&unsigned[2..], 16),
        [b'0', b'o', ..] => (&unsigned[2..], 8),
        [b'0', b'b', ..] => (&unsigned[2..], 2),
        _ => (unsigned, 10),
    };
    let size = u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    if text.starts_with('-') {
        return 0_i128.checked_sub_unsigned(size).map(Value::Int);
    }

    Some(i128::try_from(size).map_or(Value::Double(size as f64), Value::Int))
}
