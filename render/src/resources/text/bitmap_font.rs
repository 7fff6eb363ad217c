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

/// The fewest units per em that TrueType allows.
const FEWEST_UNITS: u16 = 16;
/// The most pairs in one kerning subtable. A subtable states its length in 16 bits, which is room for a few more.
const PAIRS_PER_SUBTABLE: usize = 10_000;

/// The metrics and the glyph pictures of a bitmap font. Lengths are in texels.
#[derive(Clone, Debug)]
pub struct BitmapFont {
    /// The font size at which one texel covers one unit: from 1 to [`MAX_SIZE`](Self::MAX_SIZE).
    pub size: u16,
    /// The distance from the top of a line to its bottom, in texels.
    pub line_height: i16,
    /// The distance from the top of a line to its baseline, in texels.
    pub base: i16,
    /// The glyph for each character. There can be at most [`MAX_GLYPHS`](Self::MAX_GLYPHS).
    pub glyphs: BTreeMap<char, BitmapGlyph>,
    /// The distance in texels that the second character of each pair moves to the right.
    pub kerning: BTreeMap<[char; 2], i16>,
}

/// The picture and the metrics of one character of a [`BitmapFont`].
#[derive(Clone, Debug)]
pub struct BitmapGlyph {
    /// The character's picture, which is empty for a space.
    pub picture: Picture,
    /// The offset in texels from the pen, at the top of the line, to the picture's top left.
    pub offset: IVec2,
    /// The distance in texels that the pen moves on after this character.
    pub advance: i16,
}

/// The part of a texture that shows one character.
#[derive(Clone, Debug)]
pub struct Picture {
    /// The font's page: the texture that the character is on.
    pub texture: Texture,
    /// The character's rectangle in the texture, in texels.
    pub source: PixelRect,
    /// The way that the texture is sampled when text is scaled.
    pub filter: Filter,
}

/// The picture of each glyph, with its rectangle in ems from the pen. The index is the glyph's number less one.
pub(super) type Pictures = Vec<(Picture, Rect)>;

impl BitmapFont {
    /// The greatest [`size`](Self::size) of a bitmap font, which is the most units per em that TrueType allows.
    pub const MAX_SIZE: u16 = 16_384;
    /// The most glyphs in a bitmap font. TrueType numbers glyphs in 16 bits, and glyph 0 stands for a missing
    /// character.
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

    /// Writes the font's metrics as a TrueType file, with only the tables that shaping reads.
    pub(super) fn metrics_file(&self) -> Vec<u8> {
        let glyph_count = self.glyphs.len() as u16 + 1;

        // The font header: its version, and the units per em.
        let mut head = vec![0; 27];
        head[0] = 1;
        head[9] = self.size * self.units_per_texel();

        // The horizontal header: its version, the ascender, the descender, and the number of entries in `hmtx`.
        let mut hhea = vec![0; 18];
        hhea[0] = 1;
        hhea[2] = self.units(self.base);
        hhea[3] = self.units(self.base.saturating_sub(self.line_height));
        hhea[17] = glyph_count;

        // Each glyph's advance and left side bearing. Glyph 0, for a missing character, is half an em wide.
        let advances = self.glyphs.values().map(|glyph| glyph.advance.max(0));
        let advances = [(self.size / 2) as i16].into_iter().chain(advances);
        let hmtx = advances.flat_map(|advance| [self.units(advance), 0]).collect();

        // Version 0.5 of this table has only the number of glyphs.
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

    /// Converts a signed length in texels to a table's word, in font units.
    fn units(&self, texels: i16) -> u16 {
        texels.saturating_mul(self.units_per_texel() as i16).cast_unsigned()
    }

    /// Writes the `cmap` table: one subtable of format 12, with a group for each character.
    fn character_map(&self) -> Vec<u16> {
        let count = self.glyphs.len() as u32;

        // Version 0, with one subtable for Windows (3) and full Unicode (10) at byte 12, which is of format 12.
        let mut table = vec![0, 1, 3, 10, 0, 12, 12, 0];
        table.extend([16 + 12 * count, 0, count].into_iter().flat_map(halves));

        // A group is a first character, a last character, and the first one's glyph number.
        for (number, &character) in (1..).zip(self.glyphs.keys()) {
            table.extend([character.into(), character.into(), number].into_iter().flat_map(halves));
        }
        table
    }

    /// Writes the `kern` table, as horizontal subtables of format 0. Its pairs must be sorted by glyph number, and are,
    /// because characters and glyph numbers are in the same order.
    fn kerning_table(&self) -> Vec<u16> {
        let numbers: BTreeMap<char, u16> = self.glyphs.keys().copied().zip(1..u16::MAX).collect();
        let pair = |([first, second], &amount): (&[char; 2], &i16)| {
            Some([*numbers.get(first)?, *numbers.get(second)?, self.units(amount)])
        };
        let pairs = Vec::from_iter(self.kerning.iter().filter_map(pair));

        let mut table = vec![0, pairs.len().div_ceil(PAIRS_PER_SUBTABLE) as u16];
        for pairs in pairs.chunks(PAIRS_PER_SUBTABLE) {
            let count = pairs.len() as u16;
            // The version, the length in bytes, the horizontal flag, the count, and three unused search hints.
            table.extend([0, 14 + 6 * count, 1, count, 0, 0, 0]);
            table.extend(pairs.as_flattened());
        }
        table
    }
}

/// Joins named tables of 16-bit words into a TrueType file. The tables must be sorted by name.
fn font_file(tables: &[(&[u8; 4], Vec<u16>)]) -> Vec<u8> {
    let mut directory = vec![1, 0, tables.len() as u16, 0, 0, 0];
    let mut bodies = Vec::new();
    for (name, body) in tables {
        let offset = 12 + 16 * tables.len() + 2 * bodies.len();
        let record = [u32::from_be_bytes(**name), 0, offset as u32, 2 * body.len() as u32];
        directory.extend(record.into_iter().flat_map(halves));

        // Every table starts on a multiple of four bytes.
        bodies.extend(body);
        bodies.resize(bodies.len().next_multiple_of(2), 0);
    }

    directory.into_iter().chain(bodies).flat_map(u16::to_be_bytes).collect()
}

/// Splits a number into its high and low words.
fn halves(number: u32) -> [u16; 2] {
    [(number >> 16) as u16, number as u16]
}
