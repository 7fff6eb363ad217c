//! Per-thread caches of shaped text and glyph meshes, so that drawing takes no lock.

use std::{cell::RefCell, fmt::Write, hash::BuildHasher, sync::Arc};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    cache::RecentCache,
    font::Font,
    glyph::{FormKey, Letterform},
    layout::{ShapedText, ShapingOptions, TextRun, Typesetter, revision_of},
    style::TextStyle,
};
use crate::{
    base::weak::WeakHandle,
    math::d2::Rect,
    resources::mesh::{Mesh, Stroke},
};

thread_local! {
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

/// The text caches of one thread.
#[derive(Default)]
struct Shaper {
    typesetters: Typesetters,
    /// Shaped strings, keyed by a hash so that looking a string up does not copy it.
    strings: RecentCache<u64, (Box<str>, ShapingOptions, Arc<ShapedText>)>,
    /// Glyph meshes, keyed by the letterform and the bits of the tolerance and of the outline's width.
    meshes: RecentCache<(FormKey, [u32; 2]), Option<Mesh>>,
}

/// A typesetter for each list of fonts, by the fonts' ids.
#[derive(Default)]
struct Typesetters(FxHashMap<Vec<u64>, (Vec<WeakHandle<Font>>, Typesetter)>);

impl Typesetters {
    fn get(&mut self, fonts: &[&Font]) -> &mut Typesetter {
        let ids = fonts.iter().map(|font| font.id()).collect();
        let create = || (fonts.iter().map(|font| font.downgrade()).collect(), Typesetter::new(fonts));
        let (_, typesetter) = self.0.entry(ids).or_insert_with(create);
        if typesetter.font_revision != revision_of(fonts) {
            *typesetter = Typesetter::new(fonts);
        }
        typesetter
    }
}

impl TextStyle {
    /// Returns the rectangle that `text` takes up when drawn at the origin in this style, including any part of a
    /// glyph, outline or shadow that reaches outside its lines.
    pub fn measure(&self, text: &str) -> Rect {
        shape(text, self).extent(self)
    }
}

/// Returns the layout of `text` in `style`, from this thread's cache if it is there.
pub(crate) fn shape(text: &str, style: &TextStyle) -> Arc<ShapedText> {
    let font = Font::or_default(style.font.as_ref());
    let options = ShapingOptions::new(font, style);

    cached(text, options, |typesetters| typesetters.get(&[font]).lay_out(text, options))
}

/// Returns the layout of the `runs` of a rich text in `style`, from this thread's cache if it is there.
pub(crate) fn shape_runs(runs: &[TextRun], style: &TextStyle) -> Arc<ShapedText> {
    let mut fonts = vec![Font::or_default(style.font.as_ref())];
    for font in runs.iter().filter_map(|run| run.font) {
        if !fonts.contains(&font) {
            fonts.push(font);
        }
    }

    // The key starts with a noncharacter, so that no ordinary string has it.
    let mut key = format!("\u{ffff}{}", revision_of(&fonts));
    for TextRun { text, font, picture_width } in runs {
        _ = write!(key, " {:?} {picture_width:?} {} {text}", font.map(Font::id), text.len());
    }

    let options = ShapingOptions::new(fonts[0], style);
    cached(&key, options, |typesetters| typesetters.get(&fonts).lay_out_runs(runs, &fonts, options))
}

/// Returns the layout that is cached under `key` and `options`, calling `lay_out` if there is none.
fn cached(
    key: &str,
    options: ShapingOptions,
    lay_out: impl Fn(&mut Typesetters) -> ShapedText,
) -> Arc<ShapedText> {
    SHAPER.with_borrow_mut(|Shaper { typesetters, strings, .. }| {
        let mut create = || (key.into(), options, Arc::new(lay_out(typesetters)));
        let entry = strings.get(FxBuildHasher.hash_one((key, options)), &mut create);

        // Another string may have the same hash.
        if (&*entry.0, entry.1) != (key, options) {
            *entry = create();
        }
        Arc::clone(&entry.2)
    })
}

/// Returns a mesh of the inside of `form`, or `None` if tessellation fails. If `outline` is above zero, the mesh is
/// instead the band that reaches that far to each side of the glyph's edge. All lengths are in ems.
pub(crate) fn mesh_of(form: &Letterform, tolerance: f32, outline: f32) -> Option<Mesh> {
    let make = || {
        let path = form.path.clone().with_tolerance(tolerance);
        if outline > 0.0 { path.stroke(Stroke::new(2.0 * outline)) } else { path.fill() }.ok()
    };

    let key = (form.key, [tolerance, outline].map(f32::to_bits));
    SHAPER.with_borrow_mut(|shaper| shaper.meshes.get(key, make).clone())
}

/// Frees this thread's typesetters for the fonts that the game has dropped.
pub(crate) fn forget_dropped_fonts() {
    let are_alive = |fonts: &[WeakHandle<Font>]| fonts.iter().all(|font| font.upgrade().is_some());
    SHAPER.with_borrow_mut(|shaper| shaper.typesetters.0.retain(|_, (fonts, _)| are_alive(fonts)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::color::Color;

    const STYLE: TextStyle = TextStyle::new(20.0, Color::WHITE);

    #[test]
    fn every_kind_of_line_break_measures_the_same() {
        let expected = STYLE.measure("one\nthree");
        assert!((expected.size().y - 48.0).abs() < 0.01);
        assert_eq!(expected.size().x, STYLE.measure("three").size().x);
        for text in ["one\r\nthree", "one\rthree", "one\u{2029}three"] {
            assert_eq!(STYLE.measure(text), expected, "{text:?}");
        }
    }

    #[test]
    fn any_string_can_be_shaped() {
        for text in
            ["", "\0\t\u{7f}", "a\u{2029}\u{5d0}", "\u{5d0}\u{1c}a", "e\u{301}\u{301}", "\u{202e}abc", "🎮漢"]
        {
            assert!(STYLE.measure(text).is_finite(), "{text:?}");
        }
    }

    #[test]
    fn a_string_is_shaped_once_for_every_size_and_color() {
        let other = TextStyle::new(9.0, Color::RED);
        assert!(Arc::ptr_eq(&shape("score", &STYLE), &shape("score", &other)));
    }
}
