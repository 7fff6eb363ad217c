use glam::UVec2;

use super::rect::Rect;

/// A rectangle of whole pixels, counted from the top left of an image or a render target.
///
/// ```
/// use fanlight_render::{PixelRect, glam::uvec2};
///
/// let sheet = PixelRect::new(0, 0, 64, 16);
/// let frames: Vec<_> = sheet.cells(uvec2(16, 16), 0).collect();
/// assert_eq!(frames[1], PixelRect::new(16, 0, 16, 16));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct PixelRect {
    /// The leftmost column of pixels.
    pub x: u32,
    /// The top row of pixels.
    pub y: u32,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
}

impl PixelRect {
    /// Creates a rectangle from its top-left pixel and its size.
    #[inline]
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Creates a rectangle at `(0, 0)` that covers a whole image of this size.
    #[inline]
    pub const fn from_size(size: UVec2) -> Self {
        Self::new(0, 0, size.x, size.y)
    }

    /// Creates the rectangle from `start` up to, but not including, `end`. It is empty if `end` comes first.
    #[inline]
    pub const fn between(start: UVec2, end: UVec2) -> Self {
        let size = end.saturating_sub(start);
        Self::new(start.x, start.y, size.x, size.y)
    }

    /// Returns the top-left pixel.
    #[inline]
    pub const fn origin(self) -> UVec2 {
        UVec2::new(self.x, self.y)
    }

    /// Returns the width and height in pixels.
    #[inline]
    pub const fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// Returns the column and the row just past the rectangle's bottom-right pixel.
    #[inline]
    pub const fn end(self) -> UVec2 {
        self.origin().saturating_add(self.size())
    }

    /// Returns whether the width or the height is zero.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Returns the pixels that are in both rectangles. The result may be empty.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self::between(self.origin().max(other.origin()), self.end().min(other.end()))
    }

    /// Returns the smallest rectangle around both rectangles.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::between(self.origin().min(other.origin()), self.end().max(other.end()))
    }

    /// Returns whether every pixel of `other` is in this rectangle.
    pub fn encloses(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// Cuts the rectangle into a grid, and returns each whole cell of `size` that fits, row by row. There are `spacing`
    /// pixels between one cell and the next.
    pub fn cells(self, size: UVec2, spacing: u32) -> impl ExactSizeIterator<Item = Self> {
        let stride = size.saturating_add(UVec2::splat(spacing)).max(UVec2::ONE);
        let fits = size.min_element() > 0 && size.cmple(self.size()).all();
        let counts = if fits { (self.size() - size) / stride + 1 } else { UVec2::ZERO };

        (0..counts.x.saturating_mul(counts.y)).map(move |index| {
            Self::new(
                self.x + index % counts.x * stride.x,
                self.y + index / counts.x * stride.y,
                size.x,
                size.y,
            )
        })
    }

    /// Returns the area that the pixels cover, as a floating-point rectangle.
    pub fn to_rect(self) -> Rect {
        Rect::from_min_size(self.origin().as_vec2(), self.size().as_vec2())
    }
}
