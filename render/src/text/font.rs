use std::sync::Arc;

use cosmic_text::{FontSystem, SwashCache, fontdb};

/// The fonts and the scaler that reads them.
///
/// System fonts are left out, so that text looks the same on every machine. Every `Fonts` loads the same
/// faces in the same order, so a font id from one is good in another.
pub(crate) struct Fonts {
    pub(super) system: FontSystem,
    pub(super) scaler: SwashCache,
}

impl Fonts {
    pub(crate) fn new() -> Self {
        let mut database = fontdb::Database::new();
        database.load_font_source(fontdb::Source::Binary(Arc::new(epaint_default_fonts::HACK_REGULAR)));
        database.set_sans_serif_family("Hack");
        Self {
            system: FontSystem::new_with_locale_and_db("en-US".into(), database),
            scaler: SwashCache::new(),
        }
    }
}
