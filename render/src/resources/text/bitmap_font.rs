//! Fonts whose letters are pictures.
//!
//! A bitmap font's metrics are written as a TrueType font with no outlines. cosmic-text then wraps, aligns, kerns and
//! falls back for both kinds of font alike.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

use crate::{
    math::d2::{PixelRect, Rect},
    resources::texture::{Filter, Texture},
};

/// TrueType allows no fewer units to the em.
const FEWEST_UNITS: u16 = 16;
/// A kerning subtable states its length in 16 bits, which is room for a few more pairs than this.
const PAIRS_PER_SUBTABLE: usize = 10_000;

/// A bitmap font. Lengths are in texels.
#[derive(Clone, Debug)]
pub struct BitmapFont {
    /// The text size at which a texel is one unit: from 1 to [`MAX_SIZE`](Self::MAX_SIZE).
    pub size: u16,
    /// From the top of a line to its bottom.
    pub line_height: i16,
    /// From the top of a line to its baseline.
    pub base: i16,
    /// At most [`MAX_GLYPHS`](Self::MAX_GLYPHS).
    pub glyphs: BTreeMap<char, BitmapGlyph>,
    /// How far the second character of each pair moves to the right.
    pub kerning: BTreeMap<[char; 2], i16>,
}

/// One character of a [`BitmapFont`].
#[derive(Clone, Debug)]
pub struct BitmapGlyph {
    /// The picture, which is empty for a space.
    pub picture: Picture,
    /// From the pen at the top of the line to the picture's top left.
    pub offset: IVec2,
    /// How far the pen moves on.
    pub advance: i16,
}

/// The part of a texture that shows one character.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The page that the character is on.
    pub texture: Texture,
    /// The character's part of the page.
    pub source: PixelRect,
    /// How the page is read when text is scaled.
    pub filter: Filter,
}

/// Each glyph's picture and its place in ems from the pen, by glyph number less one.
pub(super) type Pictures = Vec<(Picture, Rect)>;

impl BitmapFont {
    /// The most units to the em that TrueType allows.
    pub const MAX_SIZE: u16 = 16_384;
    /// TrueType numbers glyphs in 16 bits, and glyph 0 stands for a missing character.
    pub const MAX_GLYPHS: usize = u16::MAX as usize - 1;

    pub(super) fn pictures(&self) -> Pictures {
        let placed = |glyph: &BitmapGlyph| {
            let corner = glyph.offset.as_vec2() - Vec2::Y * f32::from(self.base);
            let size = f32::from(self.size);
            let ink = Rect::from_min_size(corner / size, glyph.picture.source.size().as_vec2() / size);
            (glyph.picture.clone(), ink)
        };
        self.glyphs.values().map(placed).collect()
    }

    /// A TrueType file with only the tables that shaping reads.
    pub(super) fn metrics_file(&self) -> Vec<u8> {
        let glyph_count = self.glyphs.len() as u16 + 1;

        let mut head = vec![0; 27];
        head[0] = 1;
        head[9] = self.size * self.units_per_texel();

        let mut hhea = vec![0; 18];
        hhea[0] = 1;
        hhea[2] = self.units(self.base);
        hhea[3] = self.units(self.base.saturating_sub(self.line_height));
        hhea[17] = glyph_count;

        let advances = self.glyphs.values().map(|glyph| glyph.advance.max(0));
        let advances = [(self.size / 2) as i16].into_iter().chain(advances);
        let hmtx = advances.flat_map(|advance| [self.units(advance), 0]).collect();

        let maxp = vec![0, 0x5000, glyph_count];
        font_file(&[
            (b"cmap", self.character_map()),
            (b"head", head),
            (b"hhea", hhea),
            (b"hmtx", hmtx),
            (b"kern", self.kerning_table()),
            (b"maxp", maxp),
        ])
    }

    fn units_per_texel(&self) -> u16 {
        FEWEST_UNITS.div_ceil(self.size)
    }

    fn units(&self, texels: i16) -> u16 {
        texels.saturating_mul(self.units_per_texel() as i16).cast_unsigned()
    }

    /// One subtable of format 12, with a group for each character.
    fn character_map(&self) -> Vec<u16> {
        let count = self.glyphs.len() as u32;
        let mut table = vec![0, 1, 3, 10, 0, 12, 12, 0];
        table.extend([16 + 12 * count, 0, count].into_iter().flat_map(halves));
        for (number, &character) in (1..).zip(self.glyphs.keys()) {
            table.extend([character.into(), character.into(), number].into_iter().flat_map(halves));
        }
        table
    }

    /// Horizontal subtables of format 0. Characters and glyph numbers are in the same order, so the pairs are sorted.
    fn kerning_table(&self) -> Vec<u16> {
        let numbers: BTreeMap<char, u16> = self.glyphs.keys().copied().zip(1..u16::MAX).collect();
        let pair = |([first, second], &amount): (&[char; 2], &i16)| {
            Some([*numbers.get(first)?, *numbers.get(second)?, self.units(amount)])
        };
        let pairs = Vec::from_iter(self.kerning.iter().filter_map(pair));

        let mut table = vec![0, pairs.len().div_ceil(PAIRS_PER_SUBTABLE) as u16];
        for pairs in pairs.chunks(PAIRS_PER_SUBTABLE) {
            let count = pairs.len() as u16;
            table.extend([0, 14 + 6 * count, 1, count, 0, 0, 0]);
            table.extend(pairs.as_flattened());
        }
        table
    }
}

/// Each table is a list of 16-bit words. The tables must be sorted by name.
fn font_file(tables: &[(&[u8; 4], Vec<u16>)]) -> Vec<u8> {
    let mut directory = vec![1, 0, tables.len() as u16, 0, 0, 0];
    let mut bodies = Vec::new();
    for (name, body) in tables {
        let offset = 12 + 16 * tables.len() + 2 * bodies.len();
        let record = [u32::from_be_bytes(**name), 0, offset as u32, 2 * body.len() as u32];
        directory.extend(record.into_iter().flat_map(halves));
        bodies.extend(body);
        bodies.resize(bodies.len().next_multiple_of(2), 0);
    }
    directory.into_iter().chain(bodies).flat_map(u16::to_be_bytes).collect()
}

fn halves(number: u32) -> [u16; 2] {
    [(number >> 16) as u16, number as u16]
}
