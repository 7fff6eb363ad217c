use std::{fmt, mem, sync::Arc};

use cosmic_text::{Attrs, Buffer, CacheKey, CacheKeyFlags, Command, LayoutGlyph, Metrics, Shaping, Wrap};
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{Fonts, TextStyle};
use crate::Rect;

/// The size at which strings are shaped. Nothing is hinted, so the result scales to any other.
const SHAPING_SIZE: f32 = 64.0;
const LINE_HEIGHT: f32 = 1.2;
/// How many strings one generation of the cache holds.
const GENERATION: usize = 1024;

/// Lays strings out in the default font and remembers the recent ones.
///
/// Every [`DrawList`](crate::DrawList) has its own. Use another to measure a label outside `draw`.
#[derive(Default)]
pub struct TextShaper {
    /// Loaded on first use, since most lists never draw text.
    fonts: Option<Box<Fonts>>,
    ink: FxHashMap<CacheKey, Option<Rect>>,
    recent: FxHashMap<Box<str>, Arc<ShapedText>>,
    /// The generation before `recent`. What is not asked for again goes when the two next swap.
    older: FxHashMap<Box<str>, Arc<ShapedText>>,
}

/// A string laid out in ems, from the top left of its box.
pub(crate) struct ShapedText {
    size: Vec2,
    pub(crate) glyphs: Vec<ShapedGlyph>,
}

/// A glyph that has ink, in ems.
pub(crate) struct ShapedGlyph {
    pub(super) key: CacheKey,
    pub(super) character: char,
    /// From the pen.
    pub(super) ink: Rect,
    pen: Vec2,
    line_width: f32,
}

impl ShapedText {
    /// Where the pen is for `glyph`, from the point that the text is drawn at.
    pub(crate) fn pen(&self, glyph: &ShapedGlyph, style: &TextStyle) -> Vec2 {
        (glyph.pen - style.anchor * Vec2::new(glyph.line_width, self.size.y)) * style.size
    }
}

impl TextShaper {
    /// A shaper with an empty cache.
    pub fn new() -> Self {
        Self::default()
    }

    /// The box that `text` takes up when drawn at the origin, with any ink that hangs out of its lines.
    pub fn measure(&mut self, text: &str, style: &TextStyle) -> Rect {
        let shaped = self.shape(text);
        let size = shaped.size * style.size;
        shaped.glyphs.iter().fold(Rect::from_min_size(-style.anchor * size, size), |extent, glyph| {
            let ink = Rect { min: glyph.ink.min * style.size, max: glyph.ink.max * style.size };
            extent.union(ink.translated(shaped.pen(glyph, style)))
        })
    }

    pub(crate) fn shape(&mut self, text: &str) -> Arc<ShapedText> {
        if let Some(shaped) = self.recent.get(text) {
            return Arc::clone(shaped);
        }
        let (key, shaped) =
            self.older.remove_entry(text).unwrap_or_else(|| (text.into(), Arc::new(self.lay_out(text))));
        if self.recent.len() == GENERATION {
            mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.insert(key, Arc::clone(&shaped));
        shaped
    }

    fn lay_out(&mut self, text: &str) -> ShapedText {
        let fonts = self.fonts.get_or_insert_with(|| Box::new(Fonts::new()));
        let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, LINE_HEIGHT));
        buffer.set_wrap(Wrap::None);
        let attributes = Attrs::new().cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        buffer.set_text(&with_plain_line_breaks(text), &attributes, Shaping::Advanced, None);
        buffer.shape_until_scroll(&mut fonts.system, false);

        let mut shaped = ShapedText { size: Vec2::ZERO, glyphs: Vec::new() };
        for line in buffer.layout_runs() {
            let line_width = line.line_w / SHAPING_SIZE;
            shaped.size = Vec2::new(shaped.size.x.max(line_width), shaped.size.y + LINE_HEIGHT);
            for glyph in line.glyphs {
                let key = key_of(glyph);
                let Some(ink) = *self.ink.entry(key).or_insert_with(|| ink_of(key, fonts)) else { continue };
                let character = line.text.get(glyph.start..).and_then(|rest| rest.chars().next());
                shaped.glyphs.push(ShapedGlyph {
                    key,
                    character: character.unwrap_or(char::REPLACEMENT_CHARACTER),
                    ink,
                    pen: Vec2::new(glyph.x, line.line_y + glyph.y) / SHAPING_SIZE
                        + Vec2::new(glyph.x_offset, -glyph.y_offset),
                    line_width,
                });
            }
        }
        shaped
    }
}

impl fmt::Debug for TextShaper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TextShaper").finish_non_exhaustive()
    }
}

/// cosmic-text splits lines at `\n` and `\r` only, but asserts that a line runs one way throughout, which
/// Unicode's other paragraph separators can make untrue.
fn with_plain_line_breaks(text: &str) -> String {
    text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

fn key_of(glyph: &LayoutGlyph) -> CacheKey {
    CacheKey::new(
        glyph.font_id,
        glyph.glyph_id,
        SHAPING_SIZE,
        (0.0, 0.0),
        glyph.font_weight,
        glyph.cache_key_flags,
    )
    .0
}

/// The box around a glyph's outline, in ems. A curve never leaves the box of its control points.
fn ink_of(key: CacheKey, fonts: &mut Fonts) -> Option<Rect> {
    let outline = fonts.scaler.get_outline_commands_uncached(&mut fonts.system, key)?;
    let points = outline.iter().filter_map(|command| match *command {
        Command::MoveTo(to) | Command::LineTo(to) => Some([to; 3]),
        Command::QuadTo(control, to) => Some([control, to, to]),
        Command::CurveTo(first, second, to) => Some([first, second, to]),
        Command::Close => None,
    });
    Rect::around(points.flatten().map(|point| Vec2::new(point.x, -point.y) / SHAPING_SIZE))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Color;

    const STYLE: TextStyle = TextStyle::new(20.0, Color::WHITE);

    #[test]
    fn every_kind_of_line_break_measures_the_same() {
        let mut shaper = TextShaper::new();
        let expected = shaper.measure("one\nthree", &STYLE);
        assert!((expected.size().y - 48.0).abs() < 0.01);
        assert_eq!(expected.size().x, shaper.measure("three", &STYLE).size().x);
        for text in ["one\r\nthree", "one\rthree", "one\u{2029}three"] {
            assert_eq!(shaper.measure(text, &STYLE), expected, "{text:?}");
        }
    }

    #[test]
    fn any_string_can_be_shaped() {
        let mut shaper = TextShaper::new();
        for text in
            ["", "\0\t\u{7f}", "a\u{2029}\u{5d0}", "\u{5d0}\u{1c}a", "e\u{301}\u{301}", "\u{202e}abc", "🎮漢"]
        {
            assert!(shaper.measure(text, &STYLE).is_finite(), "{text:?}");
        }
    }

    #[test]
    fn the_cache_forgets_strings_that_are_not_drawn_again() {
        let mut shaper = TextShaper::new();
        let label = shaper.shape("score");
        for score in 0..3 * GENERATION {
            shaper.shape(&score.to_string());
            assert!(Arc::ptr_eq(&label, &shaper.shape("score")));
        }
        assert!(shaper.recent.len() + shaper.older.len() <= 2 * GENERATION);
    }
}
