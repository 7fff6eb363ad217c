use glam::Vec2;

use crate::Color;

/// How a string is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The font size, in the units being drawn in. A line is 1.2 times as tall.
    pub size: f32,
    /// The color of the letters.
    pub color: Color,
    /// The point of the text's box that lands on the position, from `(0, 0)` at the top left to `(1, 1)`
    /// at the bottom right. Its `x` also aligns the lines: left, centered or right.
    pub anchor: Vec2,
}

impl TextStyle {
    /// Text that hangs from its top-left corner.
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, anchor: Vec2::ZERO }
    }

    /// With this [`anchor`](Self::anchor).
    #[must_use]
    pub const fn with_anchor(self, anchor: Vec2) -> Self {
        Self { anchor, ..self }
    }

    /// Anchored at its middle.
    #[must_use]
    pub const fn centered(self) -> Self {
        self.with_anchor(Vec2::splat(0.5))
    }
}
