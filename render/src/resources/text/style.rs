use glam::Vec2;

use super::font::Font;
use crate::math::color::Color;

/// The horizontal alignment of each line within a text's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Align {
    /// Aligns lines to the side that their paragraph is read from: left for English, and right for Arabic.
    Start,
    /// Aligns lines to the left edge.
    Left,
    /// Centers each line.
    Center,
    /// Aligns lines to the right edge.
    Right,
    /// Spreads each line from edge to edge, except for the last line of a paragraph.
    Justify,
}

/// The font, size, color and layout that a string is drawn with. Lengths are in the units being drawn in.
///
/// ```
/// use fanlight_render::{Color, DrawList, TextStyle, glam::vec2};
///
/// let title = TextStyle::new(32.0, Color::WHITE).centered().with_outline(2.0, Color::BLACK);
///
/// # let mut list = DrawList::default();
/// list.text_with("Game over", vec2(320.0, 180.0), &title);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TextStyle {
    /// The font size: the height of one em, in the units being drawn in.
    pub size: f32,
    /// The color of the letters.
    pub color: Color,
    /// The point of the text's box that is placed at the drawing position, from `(0, 0)` at the top left to `(1, 1)` at
    /// the bottom right. The default is the top left.
    pub anchor: Vec2,
    /// The font, or `None` for the default font.
    pub font: Option<Font>,
    /// The width of the text's box. Lines are broken to fit it: between words, or inside a word that is too long. With
    /// `None`, the default, the box is as wide as the longest line.
    pub wrap: Option<f32>,
    /// The alignment of the lines within the text's box. With `None`, the default, the anchor's `x` aligns the lines
    /// too, and 0 there means [`Align::Start`].
    pub align: Option<Align>,
    /// The distance from one line to the next, in multiples of the font size. The default is 1.2.
    pub line_height: f32,
    /// The width and the color of an outline around the letters: none by default. The width is limited to the font
    /// size.
    pub outline: Option<(f32, Color)>,
    /// The offset and the color of a drop shadow under the letters and their outline: none by default.
    pub shadow: Option<(Vec2, Color)>,
}

impl TextStyle {
    /// Creates a style of this font size and color, in the default font, and anchored at the text's top-left corner.
    pub const fn new(size: f32, color: Color) -> Self {
        Self {
            size,
            color,
            anchor: Vec2::ZERO,
            font: None,
            wrap: None,
            align: None,
            line_height: 1.2,
            outline: None,
            shadow: None,
        }
    }

    /// Returns the style with this [`anchor`](Self::anchor), from `(0, 0)` at the top left to `(1, 1)`.
    #[must_use]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Returns the style anchored at the middle of the text's box.
    #[must_use]
    pub fn centered(self) -> Self {
        self.with_anchor(Vec2::splat(0.5))
    }

    /// Returns the style with this [`font`](Self::font).
    #[must_use]
    pub fn with_font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// Returns the style with lines that [`wrap`](Self::wrap) at this width.
    #[must_use]
    pub fn with_wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Returns the style with this alignment of its lines. See [`align`](Self::align).
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// Returns the style with this [`line_height`](Self::line_height), in multiples of the font size.
    #[must_use]
    pub fn with_line_height(self, line_height: f32) -> Self {
        Self { line_height, ..self }
    }

    /// Returns the style with an [`outline`](Self::outline) of this width and color.
    #[must_use]
    pub fn with_outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// Returns the style with a drop [`shadow`](Self::shadow) of this offset and color.
    #[must_use]
    pub fn with_shadow(self, offset: Vec2, color: Color) -> Self {
        Self { shadow: Some((offset, color)), ..self }
    }

    /// Returns the width of the outline in ems, at most 1, or zero if there is no outline.
    pub(crate) fn outline_ems(&self) -> f32 {
        self.outline.filter(|(width, _)| *width > 0.0).map_or(0.0, |(width, _)| (width / self.size).min(1.0))
    }
}
