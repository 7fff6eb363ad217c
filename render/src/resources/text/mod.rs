//! Fonts and text: strings are shaped into glyphs while a list is recorded, and glyphs are rasterized at submit.
//!
//! A string is shaped once, in ems, whatever size it is drawn at. A [`Glyph`] then names one bitmap at the size it has
//! on screen, and knows that bitmap's extent without making it. The *pen* is the point on the baseline that a glyph is
//! placed from, and *ink* is the area that a glyph covers.
//!
//! This folder may use `base`, `math`, and the textures and meshes of `resources`.

mod bitmap_font;
mod cache;
mod font;
mod glyph;
mod kept;
mod layout;
mod shaper;
mod style;

#[cfg(feature = "saves")]
pub(crate) use self::font::FontParts;
pub use self::{
    bitmap_font::{BitmapFont, BitmapGlyph, Picture},
    cache::age_text_caches,
    font::{Font, FontError},
    glyph::Glyph,
    kept::KeptText,
    style::{Align, TextStyle},
};
pub(crate) use self::{
    glyph::Letterform,
    layout::{PICTURE, ShapedGlyph, ShapedText, TextRun, with_plain_line_breaks},
    shaper::{forget_dropped_fonts, mesh_of, shape, shape_runs},
};
