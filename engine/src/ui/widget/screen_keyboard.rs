//! The keys of the on-screen keyboard, and their places.

use fanlight_render::{
    Rect,
    glam::{Vec2, vec2},
};
use unicode_segmentation::UnicodeSegmentation;

/// The least size of a key, in multiples of the text size.
const KEY_SIZE: Vec2 = vec2(1.15, 1.35);

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) enum ScreenKey {
    Letter(String),
    Shift,
    Space,
    Erase,
    Done,
}

/// Rows of keys, none of them empty. Each row spreads over the whole width.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct ScreenKeyboard {
    rows: Vec<Vec<ScreenKey>>,
}

impl ScreenKey {
    /// Returns the text on the key. A letter's key types this text.
    pub(in crate::ui) fn face(&self, is_shifted: bool) -> String {
        match self {
            // The capital of ß is two letters.
            Self::Letter(letter) => Some(letter.to_uppercase())
                .filter(|capital| is_shifted && capital.chars().count() == letter.chars().count())
                .unwrap_or_else(|| letter.clone()),
            Self::Shift => "⇧".into(),
            Self::Space => "␣".into(),
            Self::Erase => "⌫".into(),
            Self::Done => "✓".into(),
        }
    }
}

impl ScreenKeyboard {
    /// Creates a keyboard with a row for each line of `letters`, and a last row of commands.
    pub(in crate::ui) fn new(letters: &str) -> Self {
        let row = |line: &str| Vec::from_iter(line.graphemes(true).map(|it| ScreenKey::Letter(it.into())));
        let commands = vec![ScreenKey::Shift, ScreenKey::Space, ScreenKey::Erase, ScreenKey::Done];
        Self {
            rows: letters
                .lines()
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(row)
                .chain([commands])
                .collect(),
        }
    }

    /// Returns the keyboard's least size, in multiples of the text size.
    pub(in crate::ui) fn size(&self) -> Vec2 {
        let columns = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        vec2(columns as f32, self.rows.len() as f32) * KEY_SIZE
    }

    /// Iterates over the row and the column of each key.
    pub(in crate::ui) fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        self.rows.iter().enumerate().flat_map(|(row, keys)| (0..keys.len()).map(move |column| [row, column]))
    }

    pub(in crate::ui) fn key(&self, place: [usize; 2]) -> &ScreenKey {
        let [row, column] = self.clamped(place);
        &self.rows[row][column]
    }

    /// Returns the rectangle of a key, when the keyboard fills `area`.
    pub(in crate::ui) fn key_area(&self, place: [usize; 2], area: Rect) -> Rect {
        let [row, column] = self.clamped(place);
        let size = area.size() / vec2(self.rows[row].len() as f32, self.rows.len() as f32);
        Rect::from_min_size(area.min + size * vec2(column as f32, row as f32), size)
    }

    /// Returns the place of the next key in `direction`, wrapping around.
    pub(in crate::ui) fn neighbor(&self, place: [usize; 2], direction: Vec2) -> [usize; 2] {
        let [row, column] = self.clamped(place);
        let step =
            |index: usize, by: f32, count: usize| (index + count).wrapping_add_signed(by as isize) % count;

        let columns = self.rows[row].len();
        let next_row = step(row, direction.y, self.rows.len());
        // The key that lies under the middle of this one.
        let next_column =
            (2 * step(column, direction.x, columns) + 1) * self.rows[next_row].len() / (2 * columns);
        [next_row, next_column]
    }

    /// Returns the nearest place that has a key. A change of language can take keys away during an edit.
    fn clamped(&self, [row, column]: [usize; 2]) -> [usize; 2] {
        let row = row.min(self.rows.len() - 1);
        [row, column.min(self.rows[row].len() - 1)]
    }
}
