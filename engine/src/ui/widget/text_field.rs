//! The contents of a text field, and the edits to its text.

use unicode_segmentation::UnicodeSegmentation;

use super::screen_keyboard::ScreenKeyboard;

#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct TextField {
    pub(in crate::ui) label: String,
    pub(in crate::ui) text: String,
    /// The most characters that an edit can bring the text to.
    pub(in crate::ui) longest: usize,
    /// The on-screen keyboard that the field has room for.
    pub(in crate::ui) keyboard: Option<ScreenKeyboard>,
    /// The edit that the field shows.
    pub(in crate::ui) editor: Option<Editor>,
    /// The text that an input method is composing at the caret.
    pub(in crate::ui) composition: String,
}

/// The state of one player's edit of a text field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct Editor {
    /// Whether the text comes from the real keyboard, and not from the on-screen one.
    pub(in crate::ui) is_typed: bool,
    /// The number of graphemes after the caret.
    pub(in crate::ui) after_caret: usize,
    /// The row and the column of the focused key of the on-screen keyboard.
    pub(in crate::ui) key: [usize; 2],
    /// Whether the next letter from the on-screen keyboard is a capital.
    pub(in crate::ui) is_shifted: bool,
}

impl TextField {
    pub(in crate::ui) fn graphemes(&self) -> usize {
        self.text.graphemes(true).count()
    }

    /// Returns the offset in bytes of the place that has this many graphemes after it.
    pub(in crate::ui) fn offset(&self, after: usize) -> usize {
        self.text.len() - self.text.graphemes(true).rev().take(after).map(str::len).sum::<usize>()
    }

    /// Inserts `text` at the place that has this many graphemes `after` it, if the whole of `text` fits.
    pub(in crate::ui) fn insert(&mut self, after: usize, text: &str) {
        if self.text.chars().count() + text.chars().count() <= self.longest {
            self.text.insert_str(self.offset(after), text);
        }
    }

    /// Erases the grapheme that has this many graphemes `after` it, if there is one.
    pub(in crate::ui) fn erase(&mut self, after: usize) {
        self.text.replace_range(self.offset(after + 1)..self.offset(after), "");
    }
}
