//! Each thread's own caches of shaped text, so that drawing takes no lock.

use std::{
    cell::RefCell,
    hash::{BuildHasher, Hash},
    mem,
    sync::Arc,
};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    font::Font,
    glyph::{FormKey, Letterform},
    layout::{Setting, ShapedText, Typesetter},
    style::TextStyle,
};
use crate::{
    base::weak::WeakHandle,
    math::d2::Rect,
    resources::mesh::{Mesh, Stroke},
};

/// How many entries one generation of a cache holds.
const GENERATION: usize = 4096;

thread_local! {
    static SHAPER: RefCell<Shaper> = RefCell::default();
}

#[derive(Default)]
struct Shaper {
    typesetters: FxHashMap<u64, (WeakHandle<Font>, Typesetter)>,
    /// Filed under a hash, so that looking a string up does not copy it.
    strings: Cache<u64, (Box<str>, Setting, Arc<ShapedText>)>,
    /// By letterform, and the bits of the tolerance and the outline's width.
    meshes: Cache<(FormKey, [u32; 2]), Option<Mesh>>,
}

/// Keeps what has been asked for lately.
struct Cache<K, V> {
    recent: FxHashMap<K, V>,
    /// The generation before `recent`. What is not asked for again goes when the two next swap.
    older: FxHashMap<K, V>,
}

impl<K: Hash + Eq, V> Cache<K, V> {
    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        if self.recent.len() == GENERATION {
            mem::swap(&mut self.recent, &mut self.older);
            self.recent.clear();
        }
        self.recent.entry(key).or_insert_with_key(|key| self.older.remove(key).unwrap_or_else(make))
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { recent: FxHashMap::default(), older: FxHashMap::default() }
    }
}

impl TextStyle {
    /// The box that `text` takes up when drawn at the origin, with any ink, outline or shadow that hangs out
    /// of its lines.
    pub fn measure(&self, text: &str) -> Rect {
        shape(text, self).extent(self)
    }
}

pub(crate) fn shape(text: &str, style: &TextStyle) -> Arc<ShapedText> {
    let font = Font::or_default(style.font.as_ref());
    let setting = Setting::new(font, style);
    SHAPER.with_borrow_mut(|Shaper { typesetters, strings, .. }| {
        let mut lay_out = || {
            let (_, typesetter) =
                typesetters.entry(font.id()).or_insert_with(|| (font.downgrade(), Typesetter::new(font)));
            if typesetter.font_revision != font.revision() {
                *typesetter = Typesetter::new(font);
            }
            (text.into(), setting, Arc::new(typesetter.lay_out(text, setting)))
        };
        let entry = strings.get(FxBuildHasher.hash_one((text, setting)), &mut lay_out);
        if (&*entry.0, entry.1) != (text, setting) {
            *entry = lay_out();
        }
        Arc::clone(&entry.2)
    })
}

/// The inside of `form`, or with an `outline` the band that reaches so far to each side of its edge. All
/// are in ems.
pub(crate) fn mesh_of(form: &Letterform, tolerance: f32, outline: f32) -> Option<Mesh> {
    let make = || {
        let path = form.path.clone().with_tolerance(tolerance);
        if outline > 0.0 { path.stroke(Stroke::new(2.0 * outline)) } else { path.fill() }.ok()
    };
    let key = (form.key, [tolerance, outline].map(f32::to_bits));
    SHAPER.with_borrow_mut(|shaper| shaper.meshes.get(key, make).clone())
}

/// Lets go of this thread's share of the fonts that the game no longer has.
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
    fn the_cache_forgets_strings_that_are_not_drawn_again() {
        let label = shape("score", &STYLE);
        for score in 0..3 * GENERATION {
            shape(&score.to_string(), &STYLE);
            assert!(Arc::ptr_eq(&label, &shape("score", &STYLE)));
        }
        assert!(SHAPER.with_borrow(|it| it.strings.recent.len() + it.strings.older.len()) <= 2 * GENERATION);
    }
}
