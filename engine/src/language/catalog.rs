//! Reads a Fluent file.

use std::sync::Arc;

use fluent_bundle::{FluentBundle, FluentError, FluentResource};

use crate::assets::{AssetError, AssetFile, Load};

/// The limit on a file's size. The text of a very long game takes a few megabytes.
const MOST_BYTES: usize = 64 << 20;
/// The limit on brackets within brackets. Fluent's parser recurses, and would otherwise overflow the stack.
const DEEPEST_NESTING: usize = 64;

/// The messages of one Fluent file.
pub(crate) struct Catalog(pub(super) Arc<FluentResource>);

impl Load for Catalog {
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        if file.bytes().len() > MOST_BYTES {
            return Err(file.error("it is larger than 64 MiB"));
        }
        Self::parse(file.text()?).map_err(|(line, cause)| file.error(cause).at_line(line))
    }
}

impl Catalog {
    /// Parses a file's text. An error has the number of the faulty line, and the cause.
    pub(super) fn parse(text: String) -> Result<Self, (usize, String)> {
        let text = with_spaces_for_indentation(&text);
        check_nesting(&text)?;
        let resource = FluentResource::try_new(text).map_err(|(resource, errors)| {
            let source = resource.source();
            let error = &errors[0];

            // The parser notices an unclosed brace only at the next message, so the line is kept within the faulty one.
            let entry_end = error.slice.as_ref().map_or(source.len(), |entry| entry.end);
            let last_of_entry = source[..entry_end].trim_end().len();
            (line_at(source, error.pos.start.min(last_of_entry)), format!("it is not valid Fluent: {error}"))
        })?;

        if let Err(errors) = FluentBundle::new(Vec::new()).add_resource(&resource)
            && let Some(FluentError::Overriding { id, .. }) = errors.first()
        {
            return Err((
                line_of_last(resource.source(), id),
                format!("the name {id} is defined twice, as a message or as a term"),
            ));
        }
        Ok(Self(Arc::new(resource)))
    }
}

/// Replaces each tab in a line's indentation with spaces. Many editors indent with tabs, and Fluent does not allow them.
fn with_spaces_for_indentation(text: &str) -> String {
    let convert = |line: &str| {
        let (indentation, rest) = line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
        indentation.replace('\t', "    ") + rest
    };
    text.split_inclusive('\n').map(convert).collect()
}

/// Refuses a message with too many brackets open at once.
fn check_nesting(text: &str) -> Result<(), (usize, String)> {
    let mut braces = 0_usize;
    let mut calls = 0_usize;
    for (number, line) in (1..).zip(text.lines()) {
        // Each message and comment starts at the margin.
        if line.starts_with(|first: char| first == '#' || first.is_ascii_alphabetic())
            && calls == 0
            && braces < 2
        {
            braces = 0;
        }

        for character in line.chars().take_while(|_| !line.starts_with('#')) {
            match character {
                '{' => braces += 1,
                '}' => braces = braces.saturating_sub(1),
                '(' if braces > 0 => calls += 1,
                ')' => calls = calls.saturating_sub(1),
                _ => {}
            }
            calls = if braces == 0 { 0 } else { calls };
            if braces + calls > DEEPEST_NESTING {
                return Err((number, format!("its brackets are nested more than {DEEPEST_NESTING} deep")));
            }
        }
    }
    Ok(())
}

/// Returns the number of the line that holds the byte at `offset`.
fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// Returns the number of the last line that defines the message or the term `id`.
fn line_of_last(text: &str, id: &str) -> usize {
    let defines = |line: &str| {
        line.split_once('=').is_some_and(|(name, _)| name.trim_end().trim_start_matches('-') == id)
    };
    (1..).zip(text.lines()).filter(|(_, line)| defines(line)).last().map_or(1, |(number, _)| number)
}
