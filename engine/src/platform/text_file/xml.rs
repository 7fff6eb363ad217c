//! Parses XML, with limits on its size and depth.

use roxmltree::{Document, ParsingOptions, TextPos};

use super::TextError;

const MOST_ELEMENTS: u32 = 1 << 24;
const MOST_DEPTH: usize = 64;

/// A parsed XML document.
pub(crate) struct Xml<'a> {
    pub(crate) document: Document<'a>,
    /// The number of blank lines that were trimmed from the start, since XML allows nothing before its declaration.
    #[cfg_attr(not(feature = "tiled"), expect(dead_code, reason = "only maps give the lines of elements"))]
    blank_lines: usize,
}

impl<'a> Xml<'a> {
    pub(crate) fn parse(text: &'a str) -> Result<Self, TextError> {
        let trimmed = text.trim_start();
        let blank_lines = text[..text.len() - trimmed.len()].matches('\n').count();
        if is_too_deep(trimmed) {
            let cause = "its elements are nested more than 64 deep, or it defines entities".into();
            return Err(TextError { line: None, cause });
        }

        let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_ELEMENTS, ..Default::default() };
        let document = Document::parse_with_options(trimmed, options).map_err(|error| {
            // An error with no position of its own is about the end of the text.
            let is_at_end = error.pos() == TextPos::new(1, 1);
            let line =
                if is_at_end { text.lines().count().max(1) } else { blank_lines + error.pos().row as usize };
            TextError { line: Some(line), cause: format!("it is not whole, well-formed XML ({error})") }
        })?;
        Ok(Self { document, blank_lines })
    }

    /// Returns the line that `node` starts on, from 1. The search is linear, so use it only for errors.
    #[cfg(feature = "tiled")]
    pub(crate) fn line_of(&self, node: roxmltree::Node) -> usize {
        self.blank_lines + self.document.text_pos_at(node.range().start).row as usize
    }
}

/// Whether the elements of `text` nest too deeply, or its doctype could define entities.
///
/// The parser recurses, so this is checked before parsing. Entities could hide more depth, and Tiled writes none.
fn is_too_deep(text: &str) -> bool {
    let mut depth = 0usize;
    let mut rest = text;
    while let Some((_, tag)) = rest.split_once('<') {
        // A `>` inside a quoted attribute does not end the tag.
        let mut quote = None;
        let mut is_end = |character: char| {
            quote = if quote == Some(character) {
                None
            } else {
                quote.or("'\"".contains(character).then_some(character))
            };
            quote.is_none() && character == '>'
        };

        // In order: a comment, CDATA, a doctype, a processing instruction, an end tag and a start tag.
        let end = match tag.as_bytes() {
            [b'!', b'-', b'-', ..] => tag.find("-->"),
            [b'!', b'[', ..] => tag.find("]]>"),
            [b'!', ..] => match tag.find(&mut is_end) {
                Some(end) if tag[..end].contains('[') => return true,
                end => end,
            },
            [b'?', ..] => tag.find("?>"),
            [b'/', ..] => {
                depth = depth.saturating_sub(1);
                Some(0)
            }
            _ => tag.find(&mut is_end).inspect(|&end| depth += usize::from(!tag[..end].ends_with('/'))),
        };

        if depth > MOST_DEPTH {
            return true;
        }
        rest = end.map_or("", |end| &tag[end..]);
    }
    false
}
