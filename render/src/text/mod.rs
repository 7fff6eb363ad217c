//! Text: shaping strings into glyphs while recording, and rasterizing glyphs at submit.
//!
//! A string is shaped once, in ems, whatever size it is drawn at. A [`Glyph`] then names one bitmap at
//! the size it has on screen, and knows that bitmap's extent without making it.

mod font;
mod glyph;
mod shaper;
mod style;

pub(crate) use self::shaper::ShapedGlyph;
pub use self::{glyph::Glyph, shaper::TextShaper, style::TextStyle};
pub(crate) use font::Fonts;
