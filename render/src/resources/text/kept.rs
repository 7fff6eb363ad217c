//! Shaped text that its owner keeps from frame to frame.

use std::{fmt, sync::Arc};

use super::{
    font::Font,
    layout::{ShapedText, ShapingOptions},
    shaper::shape,
    style::TextStyle,
};
use crate::math::d2::Rect;

/// The glyphs of one string, which can be drawn without looking the string up in a cache. The owner must make a new
/// value whenever the string changes.
#[derive(Clone)]
pub struct KeptText {
    options: ShapingOptions,
    shaped: Arc<ShapedText>,
}

impl KeptText {
    /// Shapes `text` in `style`.
    pub fn new(text: &str, style: &TextStyle) -> Self {
        // The options are read first, so that a font which is reloaded in between leaves the glyphs marked as outdated.
        let options = options_of(style);
        Self { options, shaped: shape(text, style) }
    }

    /// Whether the glyphs are right for `style`. Another font or wrap width outdates them, and so does a reload of the
    /// font.
    pub fn suits(&self, style: &TextStyle) -> bool {
        self.options == options_of(style)
    }

    /// Returns what [`TextStyle::measure`] gives for the string, in a style that the glyphs [suit](Self::suits).
    pub fn measure(&self, style: &TextStyle) -> Rect {
        self.shaped.extent(style)
    }

    /// Returns the glyphs, if they are right for `style`.
    pub(crate) fn shaped_for(&self, style: &TextStyle) -> Option<&ShapedText> {
        self.suits(style).then_some(&self.shaped)
    }
}

fn options_of(style: &TextStyle) -> ShapingOptions {
    ShapingOptions::new(Font::or_default(style.font.as_ref()), style)
}

impl fmt::Debug for KeptText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeptText").finish_non_exhaustive()
    }
}
