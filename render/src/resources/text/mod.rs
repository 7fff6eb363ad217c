//! Text: shaping strings into glyphs while recording, and rasterizing glyphs at submit.
//!
//! A string is shaped once, in ems, whatever size it is drawn at. A [`Glyph`] then names one bitmap at
//! the size it has on screen, and knows that bitmap's extent without making it.

mod bitmap_font;
mod font;
mod glyph;
mod layout;
mod shaper;
mod style;

pub use self::{
    bitmap_font::{BitmapFont, BitmapGlyph, Picture},
    font::{Font, FontError},
    glyph::Glyph,
    style::{Align, TextStyle},
};
pub(crate) use self::{
    glyph::Letterform,
    layout::ShapedGlyph,
    shaper::{forget_dropped_fonts, mesh_of, shape},
};
