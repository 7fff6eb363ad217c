//! Text whose spans have their own colors, fonts and pictures.

use std::sync::Arc;

use glam::Vec2;

use super::{DrawList, span::Span};
use crate::{
    math::{color::Color, d2::Rect},
    resources::text::{ShapedGlyph, ShapedText, TextStyle, shape_runs},
};

/// A sequence of [`Span`]s that are wrapped and aligned together, as one text.
///
/// ```
/// use fanlight_render::{Color, DrawList, RichText, Span, TextStyle, glam::Vec2};
///
/// let line = RichText::from("Take the ").with(Span::text("red key").with_color(Color::RED)).with(" with you.");
///
/// // A typewriter that shows 30 characters a second.
/// let seconds = 0.4;
/// let typed = line.revealing((seconds * 30.0) as usize);
/// assert_eq!(typed.plain(), "Take the red");
///
/// # let mut list = DrawList::default();
/// list.rich_text(&typed, Vec2::ZERO, &TextStyle::new(16.0, Color::WHITE).with_wrap(200.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct RichText {
    spans: Vec<Span>,
    /// The number of characters that are shown, or `None` for all.
    revealed: Option<usize>,
}

impl RichText {
    /// Returns the text with one more span at its end.
    #[must_use]
    pub fn with(mut self, span: impl Into<Span>) -> Self {
        self.spans.push(span.into());
        self
    }

    /// Returns the text with only its first `characters` shown. The whole text is still laid out, so no word jumps to
    /// another line as more is revealed.
    #[must_use]
    pub fn revealing(self, characters: usize) -> Self {
        Self { revealed: Some(characters), ..self }
    }

    /// Returns the number of characters in the whole text. A picture counts as one.
    pub fn characters(&self) -> usize {
        self.spans.iter().map(|span| span.run().text.chars().count()).sum()
    }

    /// Whether all of the text is shown.
    pub fn is_revealed(&self) -> bool {
        self.revealed.is_none_or(|revealed| revealed >= self.characters())
    }

    /// Returns the part that is shown as plain text, with each picture as the words that stand for it.
    pub fn plain(&self) -> String {
        let mut left = self.revealed_bytes();
        let mut plain = String::new();
        for span in &self.spans {
            let text = span.run().text;
            plain += if left >= text.len() { span.plain() } else { &text[..left] };
            left = left.saturating_sub(text.len());
        }
        plain
    }

    /// Returns the rectangle that the whole text takes up when drawn at the origin in `style`, as
    /// [`TextStyle::measure`] does for a string.
    pub fn measure(&self, style: &TextStyle) -> Rect {
        let shaped = self.shape(style);
        self.pictures(&shaped, style).fold(shaped.extent(style), |extent, (_, _, area)| extent.union(area))
    }

    fn shape(&self, style: &TextStyle) -> Arc<ShapedText> {
        shape_runs(&Vec::from_iter(self.spans.iter().map(Span::run)), style)
    }

    /// Returns the length in bytes of the part that is shown.
    fn revealed_bytes(&self) -> usize {
        let characters = self.spans.iter().flat_map(|span| span.run().text.chars());
        characters.take(self.revealed.unwrap_or(usize::MAX)).map(char::len_utf8).sum()
    }

    /// Iterates over each picture's span, its offset in bytes, and its rectangle.
    fn pictures(&self, shaped: &ShapedText, style: &TextStyle) -> impl Iterator<Item = (&Span, usize, Rect)> {
        shaped.pictures.iter().filter_map(|&place| {
            let span = self.spans.get(place.run as usize)?;
            let size = span.picture.as_ref()?.size * style.size;
            let corner = shaped.pen(place, style) - Vec2::Y * size.y * 0.5;
            Some((span, place.offset as usize, Rect::from_min_size(corner, size)))
        })
    }
}

impl<T: Into<Span>> From<T> for RichText {
    fn from(span: T) -> Self {
        Self::default().with(span)
    }
}

impl<T: Into<Span>> FromIterator<T> for RichText {
    fn from_iter<I: IntoIterator<Item = T>>(spans: I) -> Self {
        Self { spans: spans.into_iter().map(Into::into).collect(), revealed: None }
    }
}

/// # Rich text
impl DrawList {
    /// Draws a rich text as [`text_with`](Self::text_with) draws a string.
    ///
    /// A span with no color or font of its own has the style's. The opacity of the style's color applies to every span.
    pub fn rich_text(&mut self, text: &RichText, position: Vec2, style: &TextStyle) {
        let Some(font_size) = self.begin_text(&text.plain(), position, style) else { return };
        let shaped = text.shape(style);
        let revealed = text.revealed_bytes();
        let opacity = f32::from(style.color.a) / f32::from(u8::MAX);

        let color_of = |glyph: &ShapedGlyph| {
            let span = text
                .spans
                .get(glyph.place.run as usize)
                .filter(|_| (glyph.place.offset as usize) < revealed)?;
            Some(span.color.map_or(style.color, |color| color.faded(opacity)))
        };
        self.glyphs(&shaped, position, style, font_size, color_of);

        // The words that stand for the pictures have been noted already, in their sentence.
        let noted = self.strings.len();
        for (span, offset, area) in text.pictures(&shaped, style) {
            if let Some(picture) = span.picture.as_ref().filter(|_| offset < revealed) {
                let tint = span.color.unwrap_or(Color::WHITE).faded(opacity);
                self.scoped(|list| (picture.draw)(list, area.translated(position), tint));
            }
        }
        self.strings.truncate(noted);
    }
}
