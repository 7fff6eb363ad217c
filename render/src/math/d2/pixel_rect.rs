use glam::UVec2;

use super::rect::Rect;

/// A block of whole pixels, counted from the top left of an image or a target.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelRect {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl PixelRect {
    /// From the top-left pixel and the size.
    #[inline]
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// All of something of this size.
    #[inline]
    pub const fn from_size(size: UVec2) -> Self {
        Self::new(0, 0, size.x, size.y)
    }

    /// From the first pixel to just before `end`; empty if `end` comes first.
    #[inline]
    pub const fn between(start: UVec2, end: UVec2) -> Self {
        let size = end.saturating_sub(start);
        Self::new(start.x, start.y, size.x, size.y)
    }

    /// The top-left pixel.
    #[inline]
    pub const fn origin(self) -> UVec2 {
        UVec2::new(self.x, self.y)
    }

    /// Width and height.
    #[inline]
    pub const fn size(self) -> UVec2 {
        UVec2::new(self.width, self.height)
    }

    /// The column and the row just past it.
    #[inline]
    pub const fn end(self) -> UVec2 {
        self.origin().saturating_add(self.size())
    }

    /// Whether it holds no pixel.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The pixels that both hold, which may be none.
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self::between(self.origin().max(other.origin()), self.end().min(other.end()))
    }

    /// The smallest block around both.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self::between(self.origin().min(other.origin()), self.end().max(other.end()))
    }

    /// Whether it holds every pixel of `other`.
    pub fn encloses(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    /// Each whole block of `size` that fits in it, row by row, with `spacing` pixels between one and the next.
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

    /// The area that these pixels cover.
    pub fn to_rect(self) -> Rect {
        Rect::from_min_size(self.origin().as_vec2(), self.size().as_vec2())
    }
}
