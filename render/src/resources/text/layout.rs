//! Lays a string out as positioned glyphs, using cosmic-text.

use std::sync::Arc;

use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Command, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    Wrap, fontdb,
};
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    font::{Face, Font},
    glyph::Letterform,
    style::{Align, TextStyle},
};
use crate::{math::d2::Rect, resources::mesh::Path};

/// The font size at which strings are shaped. Nothing is hinted, so the result scales to any other size.
const SHAPING_SIZE: f32 = 64.0;
/// The amount added to a wrap width, in ems, so that a measured line fits a box of its own width in spite of rounding.
const WRAP_TOLERANCE: f32 = 1e-3;

/// The parts of a [`TextStyle`] that change how a string is shaped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct ShapingOptions {
    font: u64,
    font_revision: u64,
    /// The wrap width in ems, as the bits of an `f32` so that it can be hashed.
    wrap: Option<u32>,
    is_justified: bool,
}

impl ShapingOptions {
    pub(super) fn new(font: &Font, style: &TextStyle) -> Self {
        let wrap = style.wrap.map(|width| (width / style.size).max(0.0)).filter(|ems| ems.is_finite());
        Self {
            font: font.id(),
            font_revision: font.revision(),
            wrap: wrap.map(f32::to_bits),
            is_justified: style.align == Some(Align::Justify),
        }
    }
}

/// A string laid out in ems.
pub(crate) struct ShapedText {
    width: f32,
    lines: Vec<Line>,
    pub(crate) glyphs: Vec<ShapedGlyph>,
}

struct Line {
    width: f32,
    is_right_to_left: bool,
}

/// A visible glyph of a [`ShapedText`], with its position.
pub(crate) struct ShapedGlyph {
    pub(crate) form: Arc<Letterform>,
    pub(crate) character: char,
    line: usize,
    /// The pen's position in ems, from the middle of the line's left end.
    pen: Vec2,
}

impl ShapedText {
    /// Returns the pen's position for `glyph`, from the point that the text is drawn at, in the units being drawn in.
    pub(crate) fn pen(&self, glyph: &ShapedGlyph, style: &TextStyle) -> Vec2 {
        let line = &self.lines[glyph.line];
        // The fraction of the line's spare width that goes on its left.
        let side = match style.align {
            None if style.anchor.x != 0.0 => style.anchor.x.clamp(0.0, 1.0),
            None | Some(Align::Start | Align::Justify) => f32::from(line.is_right_to_left),
            Some(Align::Left) => 0.0,
            Some(Align::Center) => 0.5,
            Some(Align::Right) => 1.0,
        };

        let start =
            Vec2::new((self.width - line.width) * side, (glyph.line as f32 + 0.5) * style.line_height);
        (glyph.pen + start - style.anchor * self.size(style)) * style.size
    }

    /// Returns the text's box, grown to hold all of its ink, outline and shadow.
    pub(super) fn extent(&self, style: &TextStyle) -> Rect {
        let size = self.size(style) * style.size;
        let shadow = style.shadow.map_or(Vec2::ZERO, |(offset, _)| offset);

        self.glyphs.iter().fold(Rect::from_min_size(-style.anchor * size, size), |extent, glyph| {
            let Rect { min, max } = glyph.form.ink.inflated(style.outline_ems());
            let ink =
                Rect { min: min * style.size, max: max * style.size }.translated(self.pen(glyph, style));
            extent.union(ink).union(ink.translated(shadow))
        })
    }

    /// Returns the size of the text's box in ems.
    fn size(&self, style: &TextStyle) -> Vec2 {
        Vec2::new(self.width, self.lines.len() as f32 * style.line_height)
    }
}

/// The state of cosmic-text for one font, which lays strings out in that font.
pub(super) struct Typesetter {
    system: FontSystem,
    /// The font's faces, each with its id in `system`.
    faces: Vec<(fontdb::ID, Face)>,
    /// The font's revision when the faces were taken from it.
    pub(super) font_revision: u64,
    scaler: SwashCache,
    /// A cache of letterforms by face and glyph number. A glyph with no ink has `None`.
    forms: FxHashMap<(fontdb::ID, u16), Option<Arc<Letterform>>>,
}

impl Typesetter {
    pub(super) fn new(font: &Font) -> Self {
        let font_revision = font.revision();
        let (system, faces) = font.system();
        Self { system, faces, font_revision, scaler: SwashCache::new(), forms: FxHashMap::default() }
    }

    /// Shapes `text` and breaks it into lines.
    pub(super) fn lay_out(&mut self, text: &str, options: ShapingOptions) -> ShapedText {
        let wrap = options.wrap.map(f32::from_bits);
        let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, 1.0));
        buffer.set_wrap(if wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
        buffer.set_size(wrap.map(|ems| (ems + WRAP_TOLERANCE) * SHAPING_SIZE), None);

        let attributes = Attrs::new().cache_key_flags(CacheKeyFlags::DISABLE_HINTING);
        let align = (options.is_justified && wrap.is_some()).then_some(cosmic_text::Align::Justified);
        buffer.set_text(&with_plain_line_breaks(text), &attributes, Shaping::Advanced, align);
        buffer.shape_until_scroll(&mut self.system, false);

        let mut shaped = ShapedText { width: 0.0, lines: Vec::new(), glyphs: Vec::new() };
        for (line, run) in buffer.layout_runs().enumerate() {
            // Spaces at the end of a line hang outside a box whose width is given.
            let is_kept = |glyph: &&LayoutGlyph| {
                wrap.is_none() || run.text.get(glyph.start..glyph.end).is_some_and(|it| !it.trim().is_empty())
            };
            let end = run.glyphs.iter().filter(is_kept).map(|glyph| glyph.end).max().unwrap_or(0);
            let kept = run.glyphs.iter().filter(|glyph| glyph.end <= end);
            let left = kept.clone().map(|glyph| glyph.x).reduce(f32::min).unwrap_or(0.0);
            let right = kept.map(|glyph| glyph.x + glyph.w).fold(left, f32::max);

            let width = (right - left) / SHAPING_SIZE;
            shaped.width = wrap.unwrap_or(shaped.width.max(width));
            shaped.lines.push(Line { width, is_right_to_left: run.rtl });

            let middle = run.line_top + run.line_height * 0.5;
            for glyph in run.glyphs {
                let Some(form) = self.form(glyph) else { continue };
                let character = run.text.get(glyph.start..).and_then(|rest| rest.chars().next());
                let pen = Vec2::new(glyph.x - left, run.line_y - middle + glyph.y) / SHAPING_SIZE
                    + Vec2::new(glyph.x_offset, -glyph.y_offset);
                let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
                shaped.glyphs.push(ShapedGlyph { form, character, line, pen });
            }
        }
        shaped
    }

    /// Returns the outline or the picture of `glyph`, or `None` if it has no ink.
    fn form(&mut self, glyph: &LayoutGlyph) -> Option<Arc<Letterform>> {
        let &LayoutGlyph { font_id, glyph_id, font_weight, cache_key_flags, .. } = glyph;
        let make = || {
            let (_, face) = self.faces.iter().find(|(id, _)| *id == font_id)?;

            // A bitmap font has a picture for every glyph but number 0.
            if let Some((pictures, index)) = face.pictures.as_ref().zip(glyph_id.checked_sub(1)) {
                let (picture, ink) =
                    pictures.get(usize::from(index)).filter(|it| !it.0.source.is_empty())?.clone();
                let key = (face.id, glyph_id);
                return Some(Arc::new(Letterform { key, ink, path: Path::new(), picture: Some(picture) }));
            }

            let (key, ..) =
                CacheKey::new(font_id, glyph_id, SHAPING_SIZE, (0.0, 0.0), font_weight, cache_key_flags);
            let commands = self.scaler.get_outline_commands_uncached(&mut self.system, key);
            let path = commands.unwrap_or_default().iter().fold(Path::new(), append_command);

            // Glyph 0 stands for what the font lacks, and some fonts leave it blank.
            let path = if glyph_id == 0 && path.extent().is_none() {
                hollow_box(glyph.w / SHAPING_SIZE)
            } else {
                path
            };

            let ink = path.extent().filter(|ink| ink.is_finite())?;
            Some(Arc::new(Letterform { key: (face.id, glyph_id), ink, path, picture: None }))
        };

        self.forms.entry((font_id, glyph_id)).or_insert_with(make).clone()
    }
}

/// Replaces Unicode's other line and paragraph separators with `\n`.
///
/// cosmic-text splits lines at `\n` and `\r` only, but asserts that a line has one direction throughout, which the
/// other separators can make untrue.
fn with_plain_line_breaks(text: &str) -> String {
    text.replace(['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'], "\n")
}

/// Appends one command of a glyph's outline to `path`, converted to ems with y down.
fn append_command(path: Path, command: &Command) -> Path {
    let ems = |point: zeno::Point| Vec2::new(point.x, -point.y) / SHAPING_SIZE;
    match *command {
        Command::MoveTo(to) => path.move_to(ems(to)),
        Command::LineTo(to) => path.line_to(ems(to)),
        Command::QuadTo(control, to) => path.quadratic_to(ems(control), ems(to)),
        Command::CurveTo(first, second, to) => path.cubic_to(ems(first), ems(second), ems(to)),
        Command::Close => path.close(),
    }
}

/// Returns the empty box that stands for a missing character, to fit a width of `advance` ems.
fn hollow_box(advance: f32) -> Path {
    let outer = Rect::new(0.06, -0.7, (advance - 0.12).max(0.3), 0.7);
    let inner = outer.inflated(-0.06).outline();

    // The inner loop is wound the other way, which makes it a hole.
    inner.into_iter().rfold(Path::through(outer.outline()).close().move_to(inner[0]), Path::line_to).close()
}
