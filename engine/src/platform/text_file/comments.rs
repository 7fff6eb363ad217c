//! Carries the comments of a RON file over to the text that replaces it.
//!
//! A comment stays with the value that it is above or beside. If that value is gone, the comment goes above the nearest
//! enclosing value that is left.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{
    outline::{Outline, OutlineElement, Position},
    tokens::{TokenKind, tokens},
};

const INDENT: &str = "    ";

/// The comments of a file, with the file's structure.
#[derive(Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Comments(Outline);

/// The comments to add around one line of the new text.
#[derive(Default)]
struct Additions<'a> {
    /// The comments above the line, each with any indentation beyond the line's own.
    above: Vec<(&'static str, &'a str)>,
    at_end: Option<&'a str>,
    below: Vec<&'a str>,
}

impl Comments {
    /// Collects the comments of the RON `text`.
    pub(crate) fn of(text: &str) -> Self {
        let has_comments = tokens(text).any(|token| token.kind == TokenKind::Comment);
        Self(if has_comments { Outline::of_comments(text) } else { Outline::default() })
    }

    /// Adds the comments to `text`, in which no string may span two lines.
    pub(crate) fn added_to(&self, text: String) -> String {
        if self.0.comments.is_empty() {
            return text;
        }

        let mut additions = self.additions(&self.0.candidates_in(&text));

        let mut commented = String::new();
        for (number, line) in text.lines().enumerate() {
            let Additions { above, at_end, below } = additions.remove(&number).unwrap_or_default();
            let indent = &line[..line.len() - line.trim_start().len()];
            for (deeper, comment) in above {
                commented.extend([indent, deeper, comment, "\n"]);
            }

            commented.push_str(line);
            if let Some(comment) = at_end {
                commented.extend([" ", comment]);
            }
            commented.push('\n');
            commented.extend(below.into_iter().flat_map(|comment| [comment, "\n"]));
        }
        commented
    }

    /// Returns the comments to add, by line number, to the text that has the `new` elements.
    fn additions(&self, new: &[OutlineElement]) -> BTreeMap<usize, Additions<'_>> {
        let old = &self.0.elements;
        let counterparts = counterparts(old, new);

        let mut additions = BTreeMap::<usize, Additions>::new();
        for comment in &self.0.comments {
            // Climb to the nearest element that still exists. The outermost always does.
            let mut element = comment.element;
            let mut position = comment.position;
            let &OutlineElement { first_line, last_line, .. } = loop {
                match counterparts[element] {
                    Some(counterpart) => break &new[counterpart],
                    None => element = old[element].parent,
                }
                position = Position::Above;
            };

            let text = comment.text.as_str();
            let is_at_start = matches!(position, Position::Above | Position::EndOfFirstLine);
            let line = additions.entry(if is_at_start { first_line } else { last_line }).or_default();
            match position {
                Position::AboveClosingBracket if first_line < last_line => line.above.push((INDENT, text)),
                Position::Above | Position::AboveClosingBracket => line.above.push(("", text)),
                Position::Below => line.below.push(text),
                // A line comment would swallow a second comment on its line.
                Position::EndOfFirstLine | Position::EndOfLastLine => {
                    if let Some(earlier) = line.at_end.replace(text) {
                        line.above.push(("", earlier));
                    }
                }
            }
        }
        additions
    }
}

/// Returns, for each old element, the new element that stands for the same thing. The outermost always has one.
fn counterparts(old: &[OutlineElement], new: &[OutlineElement]) -> Vec<Option<usize>> {
    // A scene's nodes have ids in quotes, which follow a node to another parent.
    let mut by_id = FxHashMap::default();
    for (number, element) in new.iter().enumerate() {
        if let Some(id) = element.quoted_id() {
            by_id.entry(id).and_modify(|unique| *unique = None).or_insert(Some(number));
        }
    }

    let places = new[1..].iter().map(|element| (element.parent, element.identity(), element.rank));
    let by_place: FxHashMap<_, _> = places.zip(1..).collect();

    let mut counterparts = vec![Some(0)];
    for element in &old[1..] {
        let with_id = |id: &Option<String>| *by_id.get(id.as_deref()?)?;
        let in_place =
            || by_place.get(&(counterparts[element.parent]?, element.identity(), element.rank)).copied();
        let is_removed =
            element.label.is_empty() && element.quoted_id().is_some_and(|id| !by_id.contains_key(id));
        // A node that was typed without an id is saved with its name as its id.
        let counterpart = with_id(&element.id).or_else(in_place).or_else(|| with_id(&element.name));
        counterparts.push(counterpart.filter(|_| !is_removed));
    }
    counterparts
}
