use cosmic_text::{CacheKey, SubpixelBin, SwashContent};
use glam::{IVec2, UVec2, Vec2};

use super::{Fonts, ShapedGlyph};
use crate::Rect;

/// One letter's bitmap at one size: the key under which the atlas makes and keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Glyph {
    key: CacheKey,
    character: char,
    /// The bitmap's top-left pixel, from the pen's position on the baseline.
    corner: IVec2,
    size: UVec2,
}

impl Glyph {
    /// The largest font size that is rasterized, in pixels. Larger text is magnified.
    pub(crate) const MAX_FONT_SIZE: f32 = 256.0;
    /// Clear pixels around the ink, so that filtering fades out and does not smear.
    pub(crate) const BORDER: i32 = 1;

    /// The bitmap of `shaped` at `font_size` pixels, with the pen `quarters` of a pixel to the right.
    pub(crate) fn new(shaped: &ShapedGlyph, font_size: f32, quarters: usize) -> Self {
        let x_bin = [SubpixelBin::Zero, SubpixelBin::One, SubpixelBin::Two, SubpixelBin::Three][quarters];
        let pixels = |ems: Vec2| ems * font_size + Vec2::new(x_bin.as_float(), 0.0);
        let corner = pixels(shaped.ink.min).floor().as_ivec2() - Self::BORDER;
        let end = pixels(shaped.ink.max).ceil().as_ivec2() + Self::BORDER;
        Self {
            key: CacheKey { font_size_bits: font_size.to_bits(), x_bin, ..shaped.key },
            character: shaped.character,
            corner,
            size: (end - corner).as_uvec2(),
        }
    }

    /// The first character of the text that this glyph stands for.
    pub fn character(&self) -> char {
        self.character
    }

    pub(crate) fn size(&self) -> UVec2 {
        self.size
    }

    /// The bitmap's extent in its own pixels, from the pen.
    pub(crate) fn cell(&self) -> Rect {
        Rect::from_min_size(self.corner.as_vec2(), self.size.as_vec2())
    }

    /// Premultiplied white, row by row.
    pub(crate) fn rasterize(&self, fonts: &mut Fonts) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; self.size.element_product() as usize];
        let image = fonts.scaler.get_image_uncached(&mut fonts.system, self.key);
        let Some(image) = image.filter(|image| image.content == SwashContent::Mask) else { return pixels };
        let offset = IVec2::new(image.placement.left, -image.placement.top) - self.corner;
        let width = image.placement.width as i32;
        for (index, &coverage) in (0..).zip(&image.data) {
            let at = offset + IVec2::new(index % width, index / width);
            if at.min_element() >= 0 && at.as_uvec2().cmplt(self.size).all() {
                pixels[(at.y * self.size.x as i32 + at.x) as usize] = [coverage; 4];
            }
        }
        pixels
    }
}
