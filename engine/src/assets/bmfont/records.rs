//! Reads each of BMFont's three formats as the same list of records.

use std::fmt::Display;

use crate::{
    assets::{error::AssetError, file::AssetFile},
    platform::text_file::Xml,
};

const BINARY_MARK: &[u8] = b"BMF";
const BINARY_VERSION: u8 = 3;

/// The fields of a binary record in order, each with its size in bytes. A negative size marks a signed number.
type BinaryFields = &'static [(&'static str, i8)];
const CHAR_FIELDS: BinaryFields = &[
    ("id", -4),
    ("x", 2),
    ("y", 2),
    ("width", 2),
    ("height", 2),
    ("xoffset", -2),
    ("yoffset", -2),
    ("xadvance", -2),
    ("page", 1),
    ("chnl", 1),
];
const KERNING_FIELDS: BinaryFields = &[("first", -4), ("second", -4), ("amount", -2)];
/// The tags that are read.
const TAGS: [&str; 6] = ["info", "common", "page", "chars", "char", "kerning"];

/// A line of the text format, an element of the XML format, or a structure of the binary format.
pub(super) struct FontRecord<'a> {
    pub(super) tag: &'static str,
    values: Vec<(String, String)>,
    file: &'a AssetFile<'a>,
    /// The record's line number, from 1. Only the text format has line numbers.
    line: Option<usize>,
}

impl FontRecord<'_> {
    pub(super) fn error(&self, cause: impl Display) -> AssetError {
        AssetError { line: self.line, ..self.file.error(cause) }
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.values.iter().find(|(own, _)| own == key).map(|(_, value)| &**value)
    }

    /// Returns the number under `key`, or `None` if the key is missing. Some exporters write fractions, which are
    /// rounded.
    pub(super) fn number<T: TryFrom<i64>>(&self, key: &str) -> Result<Option<T>, AssetError> {
        let Some(text) = self.text(key) else { return Ok(None) };
        let number = text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
        let number = number.and_then(|number| T::try_from(number.round() as i64).ok());

        let refusal = || format!("the {key} of a `{}` is {text:?}, and must be a number in range", self.tag);
        number.map(Some).ok_or_else(|| self.error(refusal()))
    }

    pub(super) fn required<T: TryFrom<i64>>(&self, key: &str) -> Result<T, AssetError> {
        self.number(key)?.ok_or_else(|| self.error(format!("a `{}` has no {key}", self.tag)))
    }

    /// Returns the character under `key`, or `None` for a number that is not a character, such as the -1 of BMFont's
    /// glyph for missing characters.
    pub(super) fn character(&self, key: &str) -> Result<Option<char>, AssetError> {
        Ok(u32::try_from(self.required::<i64>(key)?).ok().and_then(char::from_u32))
    }
}

/// Reads the file's records, or returns `None` if the file is in none of the formats.
pub(super) fn parse<'a>(file: &'a AssetFile) -> Option<Result<Vec<FontRecord<'a>>, AssetError>> {
    if let Some(bytes) = file.bytes().strip_prefix(BINARY_MARK) {
        return Some(binary(file, bytes));
    }

    let is_text_format = |start: &[u8]| start.starts_with(b"info ") || start.starts_with(b"common ");
    match file.text() {
        Ok(text) if is_text_format(text.trim_start().as_bytes()) => Some(Ok(lines(file, &text))),
        Ok(text) if text.trim_start().starts_with('<') => Some(xml(file, &text)),
        Err(error) if is_text_format(file.bytes()) => Some(Err(error)),
        _ => None,
    }
}

fn known_tag(name: &str) -> Option<&'static str> {
    TAGS.into_iter().find(|tag| *tag == name)
}

/// Reads the text format, in which each line is a tag followed by `key=value` pairs.
fn lines<'a>(file: &'a AssetFile, text: &str) -> Vec<FontRecord<'a>> {
    let record = |(line, text): (usize, &str)| {
        let (name, mut rest) = text.trim().split_once(char::is_whitespace)?;
        let mut values = Vec::new();
        while let Some((key, after_key)) = rest.split_once('=') {
            let (value, after_value) = split_value(after_key);
            values.push((key.trim().to_owned(), value.to_owned()));
            rest = after_value;
        }
        Some(FontRecord { tag: known_tag(name)?, values, file, line: Some(line) })
    };
    (1..).zip(text.lines()).filter_map(record).collect()
}

/// Splits `text` into the value that it starts with, and the rest. Quotes have no escapes, so only a quote before
/// whitespace or the end of the line ends a value.
fn split_value(text: &str) -> (&str, &str) {
    match text.strip_prefix('"') {
        Some(quoted) => {
            let is_end = |&at: &usize| quoted[at + 1..].chars().next().is_none_or(char::is_whitespace);
            let end = quoted.match_indices('"').map(|(at, _)| at).find(is_end);
            end.map_or((quoted, ""), |end| (&quoted[..end], &quoted[end + 1..]))
        }
        None => text.split_once(char::is_whitespace).unwrap_or((text, "")),
    }
}

/// Reads the XML format.
fn xml<'a>(file: &'a AssetFile, text: &str) -> Result<Vec<FontRecord<'a>>, AssetError> {
    let xml = Xml::parse(text).map_err(|error| file.text_error(error))?;
    let record = |node: roxmltree::Node| {
        let values = node.attributes().map(|it| (it.name().to_owned(), it.value().to_owned())).collect();
        Some(FontRecord { tag: known_tag(node.tag_name().name())?, values, file, line: None })
    };
    Ok(xml.document.descendants().filter_map(record).collect())
}

/// Reads the binary format, from the version byte on.
fn binary<'a>(file: &'a AssetFile, bytes: &[u8]) -> Result<Vec<FontRecord<'a>>, AssetError> {
    let Some(mut rest) = bytes.strip_prefix(&[BINARY_VERSION]) else {
        return Err(file.error("only version 3 of BMFont's binary format can be read"));
    };

    let mut records = Vec::new();
    while !rest.is_empty() {
        let (kind, block) = take_block(&mut rest).ok_or_else(|| file.error("it is cut short"))?;
        let mut add = |tag, values| records.push(FontRecord { tag, values, file, line: None });
        // The format counts bits from the highest.
        let bit = |key: &str, at: usize, mask: u8| {
            (key.to_owned(), u8::from(block.get(at).is_some_and(|bits| bits & mask != 0)).to_string())
        };

        match kind {
            1 => add("info", [numbers(block, &[("size", -2)]), vec![bit("smooth", 2, 0x80)]].concat()),
            2 => {
                let sizes = numbers(block, &[("lineHeight", 2), ("base", 2)]);
                add("common", [sizes, vec![bit("packed", 10, 0x01)]].concat());
            }
            3 => {
                for (id, name) in String::from_utf8_lossy(block).split_terminator('\0').enumerate() {
                    add("page", vec![("id".into(), id.to_string()), ("file".into(), name.into())]);
                }
            }
            4 => block.chunks(20).for_each(|bytes| add("char", numbers(bytes, CHAR_FIELDS))),
            5 => block.chunks(10).for_each(|bytes| add("kerning", numbers(bytes, KERNING_FIELDS))),
            _ => {}
        }
    }
    Ok(records)
}

/// Takes the next block off `rest`, and returns its kind and its contents.
fn take_block<'a>(rest: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let (&[kind, size @ ..], after_header) = rest.split_first_chunk::<5>()?;
    let (block, after_block) = after_header.split_at_checked(u32::from_le_bytes(size) as usize)?;
    *rest = after_block;
    Some((kind, block))
}

/// Reads as many of the little-endian `fields` as `bytes` holds.
fn numbers(mut bytes: &[u8], fields: BinaryFields) -> Vec<(String, String)> {
    let number = |&(key, size): &(&str, i8)| {
        let own = bytes.split_off(..usize::from(size.unsigned_abs()))?;
        let is_negative = size < 0 && own.last()? & 0x80 != 0;
        let number = own.iter().rfold(-i64::from(is_negative), |high, &byte| high << 8 | i64::from(byte));
        Some((key.to_owned(), number.to_string()))
    };
    fields.iter().map_while(number).collect()
}
