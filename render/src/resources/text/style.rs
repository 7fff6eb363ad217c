use glam::Vec2;

use super::font::Font;
use crate::math::color::Color;

/// Where each line lies in the text's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// On the side that its paragraph is read from.
    Start,
    /// On the left.
    Left,
    /// In the middle.
    Center,
    /// On the right.
    Right,
    /// Spread from side to side, but for the last line of a paragraph.
    Justify,
}

/// How a string is drawn. Lengths are in the units being drawn in.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The font size.
    pub size: f32,
    /// The color of the letters.
    pub color: Color,
    /// The point of the text's box that lands on the position, from `(0, 0)` at the top left to `(1, 1)`
    /// at the bottom right.
    pub anchor: Vec2,
    /// The font, if not the default.
    pub font: Option<Font>,
    /// The width of the box. Lines are broken to fit it: between words, or inside one that is too long.
    /// With `None` the box is as wide as the longest line.
    pub wrap: Option<f32>,
    /// With `None` the anchor's `x` aligns the lines too, and 0 there means [`Align::Start`].
    pub align: Option<Align>,
    /// From one line to the next, in multiples of the size: 1.2 unless changed.
    pub line_height: f32,
    /// The width and the color of a band around the letters. It is at most as wide as the size.
    pub outline: Option<(f32, Color)>,
    /// The offset and the color of a copy under the letters and their outline.
    pub shadow: Option<(Vec2, Color)>,
}

impl TextStyle {
    /// Text in the default font that hangs from its top-left corner.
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

    /// With this [`anchor`](Self::anchor).
    #[must_use]
    pub fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Anchored at its middle.
    #[must_use]
    pub fn centered(self) -> Self {
        self.with_anchor(Vec2::splat(0.5))
    }

    /// In this [`font`](Self::font).
    #[must_use]
    pub fn with_font(self, font: &Font) -> Self {
        Self { font: Some(font.clone()), ..self }
    }

    /// With this [`wrap`](Self::wrap).
    #[must_use]
    pub fn with_wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// With this [`align`](Self::align).
    #[must_use]
    pub fn with_align(self, align: Align) -> Self {
        Self { align: Some(align), ..self }
    }

    /// With this [`line_height`](Self::line_height).
    #[must_use]
    pub fn with_line_height(self, line_height: f32) -> Self {
        Self { line_height, ..self }
    }

    /// With this [`outline`](Self::outline).
    #[must_use]
    pub fn with_outline(self, width: f32, color: Color) -> Self {
        Self { outline: Some((width, color)), ..self }
    }

    /// With this [`shadow`](Self::shadow).
    #[must_use]
    pub fn with_shadow(self, offset: Vec2, color: Color) -> Self {
        Self { shadow: Some((offset, color)), ..self }
    }

    /// The width of the outline in ems, or zero.
    pub(crate) fn outline_ems(&self) -> f32 {
        self.outline.filter(|(width, _)| *width > 0.0).map_or(0.0, |(width, _)| (width / self.size).min(1.0))
    }
}
