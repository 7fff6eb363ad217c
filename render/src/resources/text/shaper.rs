//! Per-thread caches of shaped text and glyph meshes, so that drawing takes no lock.

use std::{cell::RefCell, hash::BuildHasher, sync::Arc};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    cache::RecentCache,
    font::Font,
    glyph::{FormKey, Letterform},
    layout::{ShapedText, ShapingOptions, Typesetter},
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
    /// A typesetter for each font, by the font's id.
    typesetters: FxHashMap<u64, (WeakHandle<Font>, Typesetter)>,
    /// Shaped strings, keyed by a hash so that looking a string up does not copy it.
    strings: RecentCache<u64, (Box<str>, ShapingOptions, Arc<ShapedText>)>,
    /// Glyph meshes, keyed by the letterform and the bits of the tolerance and of the outline's width.
    meshes: RecentCache<(FormKey, [u32; 2]), Option<Mesh>>,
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

    SHAPER.with_borrow_mut(|Shaper { typesetters, strings, .. }| {
        let mut lay_out = || {
            let (_, typesetter) =
                typesetters.entry(font.id()).or_insert_with(|| (font.downgrade(), Typesetter::new(font)));
            if typesetter.font_revision != font.revision() {
                *typesetter = Typesetter::new(font);
            }
            (text.into(), options, Arc::new(typesetter.lay_out(text, options)))
        };

        let entry = strings.get(FxBuildHasher.hash_one((text, options)), &mut lay_out);
        // Another string may have the same hash.
        if (&*entry.0, entry.1) != (text, options) {
            *entry = lay_out();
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
    SHAPER.with_borrow_mut(|shaper| shaper.typesetters.retain(|_, (font, _)| font.upgrade().is_some()));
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
