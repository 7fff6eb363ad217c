//! Lays a string out as positioned glyphs, using cosmic-text.

use std::{iter, sync::Arc};

use cosmic_text::{
    Attrs, Buffer, CacheKey, CacheKeyFlags, Command, FontSystem, LayoutGlyph, Metrics, Shaping, SwashCache,
    Wrap, fontdb,
};
use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    font::{Face, Font, weight_of},
    glyph::Letterform,
    style::{Align, TextStyle},
};
use crate::{math::d2::Rect, resources::mesh::Path};

/// The font size at which strings are shaped. Nothing is hinted, so the result scales to any other size.
const SHAPING_SIZE: f32 = 64.0;
/// The amount added to a wrap width, in ems, so that a measured line fits a box of its own width in spite of rounding.
const WRAP_TOLERANCE: f32 = 1e-3;

/// The character that holds the place of a picture.
pub(crate) const PICTURE: &str = "\u{fffc}";

/// A stretch of a rich text that has one font.
#[derive(Clone, Copy)]
pub(crate) struct TextRun<'a> {
    /// The characters, with [plain line breaks](with_plain_line_breaks). A picture has [`PICTURE`].
    pub(crate) text: &'a str,
    /// The font, or `None` for that of the text's style.
    pub(crate) font: Option<&'a Font>,
    /// The width in ems, if the run is a picture.
    pub(crate) picture_width: Option<f32>,
}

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

    fn align(self) -> Option<cosmic_text::Align> {
        (self.is_justified && self.wrap.is_some()).then_some(cosmic_text::Align::Justified)
    }
}

/// A string laid out in ems.
pub(crate) struct ShapedText {
    width: f32,
    lines: Vec<Line>,
    pub(crate) glyphs: Vec<ShapedGlyph>,
    /// The place of each picture of a rich text. The pen is level with the middle of the line.
    pub(crate) pictures: Vec<TextPlace>,
}

struct Line {
    width: f32,
    is_right_to_left: bool,
}

/// A visible glyph of a [`ShapedText`], with its position.
pub(crate) struct ShapedGlyph {
    pub(crate) form: Arc<Letterform>,
    pub(crate) character: char,
    pub(crate) place: TextPlace,
}

/// The position of a glyph or a picture, on its line and in its text.
#[derive(Clone, Copy)]
pub(crate) struct TextPlace {
    line: u32,
    /// The pen's position in ems, from the middle of the line's left end.
    pen: Vec2,
    /// The index of the [`TextRun`] that it comes from.
    pub(crate) run: u32,
    /// The number of bytes before it in the text.
    pub(crate) offset: u32,
}

impl ShapedText {
    /// Returns the pen's position for `place`, from the point that the text is drawn at, in the units being drawn in.
    pub(crate) fn pen(&self, place: TextPlace, style: &TextStyle) -> Vec2 {
        let line = &self.lines[place.line as usize];
        // The fraction of the line's spare width that goes on its left.
        let side = match style.align {
            None if style.anchor.x != 0.0 => style.anchor.x.clamp(0.0, 1.0),
            None | Some(Align::Start | Align::Justify) => f32::from(line.is_right_to_left),
            Some(Align::Left) => 0.0,
            Some(Align::Center) => 0.5,
            Some(Align::Right) => 1.0,
        };

        let start =
            Vec2::new((self.width - line.width) * side, (place.line as f32 + 0.5) * style.line_height);
        (place.pen + start - style.anchor * self.size(style)) * style.size
    }

    /// Returns the text's box, grown to hold all of its ink, outline and shadow.
    pub(crate) fn extent(&self, style: &TextStyle) -> Rect {
        let size = self.size(style) * style.size;
        let shadow = style.shadow.map_or(Vec2::ZERO, |(offset, _)| offset);

        self.glyphs.iter().fold(Rect::from_min_size(-style.anchor * size, size), |extent, glyph| {
            let Rect { min, max } = glyph.form.ink.inflated(style.outline_ems());
            let ink = Rect { min: min * style.size, max: max * style.size }
                .translated(self.pen(glyph.place, style));
            extent.union(ink).union(ink.translated(shadow))
        })
    }

    /// Returns the size of the text's box in ems.
    fn size(&self, style: &TextStyle) -> Vec2 {
        Vec2::new(self.width, self.lines.len() as f32 * style.line_height)
    }
}

/// The state of cosmic-text for one font, or for the fonts of a rich text, which lays strings out in them.
pub(super) struct Typesetter {
    system: FontSystem,
    /// The font's faces, each with its id in `system`.
    faces: Vec<(fontdb::ID, Face)>,
    /// The [revision](revision_of) of the fonts when the faces were taken from them.
    pub(super) font_revision: u64,
    scaler: SwashCache,
    /// A cache of letterforms by face and glyph number. A glyph with no ink has `None`.
    forms: FxHashMap<(fontdb::ID, u16), Option<Arc<Letterform>>>,
}

impl Typesetter {
    pub(super) fn new(fonts: &[&Font]) -> Self {
        let font_revision = revision_of(fonts);
        let (system, faces) = Font::system(fonts);
        Self { system, faces, font_revision, scaler: SwashCache::new(), forms: FxHashMap::default() }
    }

    /// Shapes `text` and breaks it into lines.
    pub(super) fn lay_out(&mut self, text: &str, options: ShapingOptions) -> ShapedText {
        let text = with_plain_line_breaks(text);
        let mut buffer = empty_buffer(options);
        buffer.set_text(&text, &attributes(), Shaping::Advanced, options.align());
        self.place_glyphs(buffer, options, &text, |_| false)
    }

    /// Shapes `runs` as one text, and breaks it into lines. `fonts` are those that the typesetter was made for.
    pub(super) fn lay_out_runs(
        &mut self,
        runs: &[TextRun],
        fonts: &[&Font],
        options: ShapingOptions,
    ) -> ShapedText {
        // A picture is a character whose spacing is adjusted to give it the picture's width.
        let natural_width = self.lay_out(PICTURE, ShapingOptions { wrap: None, ..options }).width;
        let spans = runs.iter().enumerate().map(|(index, run)| {
            let attributes = attributes().metadata(index);
            let font = fonts.iter().position(|&font| Some(font) == run.font).unwrap_or(0);
            match run.picture_width {
                Some(width) => (run.text, attributes.letter_spacing(width - natural_width)),
                None => (run.text, attributes.weight(weight_of(font))),
            }
        });

        let mut buffer = empty_buffer(options);
        buffer.set_rich_text(spans, &attributes(), Shaping::Advanced, options.align());
        let text = String::from_iter(runs.iter().map(|run| run.text));
        self.place_glyphs(buffer, options, &text, |run| {
            runs.get(run).is_some_and(|it| it.picture_width.is_some())
        })
    }

    /// Lays out a buffer that has been given `text`. `is_picture` takes the index of a run.
    fn place_glyphs(
        &mut self,
        mut buffer: Buffer,
        options: ShapingOptions,
        text: &str,
        is_picture: impl Fn(usize) -> bool,
    ) -> ShapedText {
        buffer.shape_until_scroll(&mut self.system, false);
        let wrap = options.wrap.map(f32::from_bits);
        let paragraph_starts =
            Vec::from_iter(iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)));

        let mut shaped =
            ShapedText { width: 0.0, lines: Vec::new(), glyphs: Vec::new(), pictures: Vec::new() };
        for (line, run) in (0..).zip(buffer.layout_runs()) {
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
                let offset = paragraph_starts.get(run.line_i).map_or(0, |start| start + glyph.start) as u32;
                let place = |pen| TextPlace { line, pen, run: glyph.metadata as u32, offset };
                if is_picture(glyph.metadata) {
                    shaped.pictures.push(place(Vec2::X * (glyph.x - left) / SHAPING_SIZE));
                    continue;
                }

                let Some(form) = self.form(glyph) else { continue };
                let character = run.text.get(glyph.start..).and_then(|rest| rest.chars().next());
                let pen = Vec2::new(glyph.x - left, run.line_y - middle + glyph.y) / SHAPING_SIZE
                    + Vec2::new(glyph.x_offset, -glyph.y_offset);
                let character = character.unwrap_or(char::REPLACEMENT_CHARACTER);
                shaped.glyphs.push(ShapedGlyph { form, character, place: place(pen) });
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

/// Returns a number that changes whenever a file of any of `fonts` is reloaded.
pub(super) fn revision_of(fonts: &[&Font]) -> u64 {
    fonts.iter().fold(0, |sum, font| sum.wrapping_add(font.revision()))
}

fn attributes() -> Attrs<'static> {
    Attrs::new().cache_key_flags(CacheKeyFlags::DISABLE_HINTING)
}

fn empty_buffer(options: ShapingOptions) -> Buffer {
    let wrap = options.wrap.map(f32::from_bits);
    let mut buffer = Buffer::new_empty(Metrics::relative(SHAPING_SIZE, 1.0));
    buffer.set_wrap(if wrap.is_some() { Wrap::WordOrGlyph } else { Wrap::None });
    buffer.set_size(wrap.map(|ems| (ems + WRAP_TOLERANCE) * SHAPING_SIZE), None);
    buffer
}

/// Replaces Unicode's other line and paragraph separators with `\n`.
///
/// cosmic-text splits lines at `\n` and `\r` only, but asserts that a line has one direction throughout, which the
/// other separators can make untrue.
pub(crate) fn with_plain_line_breaks(text: &str) -> String {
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
