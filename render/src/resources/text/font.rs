use std::{
    fmt,
    sync::{
        Arc, LazyLock, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use cosmic_text::{
    FontSystem,
    fontdb::{self, FaceInfo},
};

use super::bitmap_font::{BitmapFont, Pictures};
use crate::base::{id, weak::WeakHandle};

/// An error in reading a [`Font`] from bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// The bytes are not a TrueType or OpenType font, or are damaged or cut short.
    #[error("it is not a whole TrueType or OpenType font")]
    NotAFont,
    /// The TrueType or OpenType font has only embedded bitmaps.
    #[error("the font has no outlines. Export a bitmap font in BMFont's format")]
    NoOutlines,
}

/// A typeface, with the fallback fonts to try in turn for characters that it lacks. The default font is tried last.
///
/// The system's fonts are never used, so text looks the same on every machine. Clones are cheap, and a font is equal
/// only to its clones.
///
/// ```no_run
/// use fanlight_render::{Color, Font, TextStyle};
///
/// let latin = Font::from_bytes(std::fs::read("latin.ttf")?)?;
/// let japanese = Font::from_bytes(std::fs::read("japanese.otf")?)?;
/// let style = TextStyle::new(24.0, Color::WHITE).with_font(&latin.with_fallback(&japanese));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Font(Arc<FontData>);

/// The state that the clones of a [`Font`] share.
struct FontData {
    id: u64,
    source: FontSource,
}

enum FontSource {
    /// A font from one file. `face_id` repeats the face's id, so that drawing can notice a reload without the lock.
    Single { face: Mutex<Face>, face_id: AtomicU64 },
    /// The font to try first, and its fallback.
    Chain([Font; 2]),
}

/// The contents of one font file.
#[derive(Clone)]
pub(super) struct Face {
    pub(super) id: u64,
    info: FaceInfo,
    /// The glyphs of a bitmap font, or `None` for a font of outlines.
    pub(super) pictures: Option<Arc<Pictures>>,
}

static DEFAULT: LazyLock<Font> =
    LazyLock::new(|| Font::from_bytes(dejavu::sans::regular()).expect("the default font is sound"));
static MONOSPACE: LazyLock<Font> = LazyLock::new(|| {
    Font::from_bytes(epaint_default_fonts::HACK_REGULAR).expect("the monospaced font is sound")
});

impl Font {
    /// Creates a font from the bytes of a TrueType or OpenType file. From a font collection, it takes the first face.
    ///
    /// # Errors
    /// If the bytes are not such a file, or the font has no outlines.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, FontError> {
        let mut database = fontdb::Database::new();
        let ids = database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        let info = ids.first().and_then(|&id| database.face(id)).ok_or(FontError::NotAFont)?;
        let font = cosmic_text::Font::new(&database, info.id, info.weight).ok_or(FontError::NotAFont)?;

        let tables = table_names(font.data(), font.as_swash().offset as usize).ok_or(FontError::NotAFont)?;
        if !tables.iter().any(|name| [b"glyf", b"CFF ", b"CFF2"].contains(&name)) {
            return Err(FontError::NoOutlines);
        }

        Ok(Self::single(info.clone(), None))
    }

    /// Returns Hack, a font with Latin, Greek and Cyrillic letters that all have the same width.
    pub fn monospace() -> Self {
        MONOSPACE.clone()
    }

    /// Creates a font from a bitmap font, whose size and number of glyphs the caller has checked.
    pub(crate) fn from_bitmaps(name: &str, font: &BitmapFont) -> Self {
        let info = FaceInfo {
            id: fontdb::ID::dummy(),
            source: fontdb::Source::Binary(Arc::new(font.metrics_file())),
            index: 0,
            families: Vec::new(),
            post_script_name: name.into(),
            style: Default::default(),
            weight: Default::default(),
            stretch: Default::default(),
            monospaced: false,
        };
        Self::single(info, Some(Arc::new(font.pictures())))
    }

    /// Returns a font that tries this one first, and then `fallback` for the characters that it lacks. Each call makes
    /// a new font with its own caches, so call it once and keep the result.
    #[must_use]
    pub fn with_fallback(&self, fallback: &Self) -> Self {
        Self::from_source(FontSource::Chain([self.clone(), fallback.clone()]))
    }

    /// Replaces the face of a font from one file with the first face of `new`. The change reaches its clones and the
    /// fallback chains that it is in. A font that is itself a chain is left unchanged.
    pub(crate) fn replace(&mut self, new: &Self) {
        if let FontSource::Single { face, face_id } = &self.0.source {
            let new = new.faces().swap_remove(0);
            let mut face = face.lock().unwrap_or_else(PoisonError::into_inner);
            face_id.store(new.id, Ordering::Relaxed);
            *face = new;
        }
    }

    /// Returns a number that changes whenever a file of the font is reloaded.
    pub(crate) fn revision(&self) -> u64 {
        match &self.0.source {
            FontSource::Single { face_id, .. } => face_id.load(Ordering::Relaxed),
            // A newer face has a greater id.
            FontSource::Chain([first, fallback]) => first.revision().wrapping_add(fallback.revision()),
        }
    }

    /// Returns a weak handle, which does not keep the font alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    fn single(info: FaceInfo, pictures: Option<Arc<Pictures>>) -> Self {
        let face = Face { id: id::unique(), info, pictures };
        Self::from_source(FontSource::Single { face_id: face.id.into(), face: face.into() })
    }

    fn from_source(source: FontSource) -> Self {
        Self(Arc::new(FontData { id: id::unique(), source }))
    }

    /// Returns the font's faces, in the order that they are tried.
    fn faces(&self) -> Vec<Face> {
        match &self.0.source {
            FontSource::Single { face, .. } => {
                vec![face.lock().unwrap_or_else(PoisonError::into_inner).clone()]
            }
            FontSource::Chain(fonts) => fonts.iter().flat_map(Self::faces).collect(),
        }
    }

    pub(super) fn or_default(font: Option<&Self>) -> &Self {
        font.unwrap_or_else(|| &DEFAULT)
    }

    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    /// Returns a cosmic-text font system for `fonts`, and each face with its id in that system.
    ///
    /// Text that asks for the [`weight_of`] a font's index is set in that font's faces, tried in order, and then in the
    /// default font.
    pub(super) fn system(fonts: &[&Self]) -> (FontSystem, Vec<(fontdb::ID, Face)>) {
        let mut database = fontdb::Database::new();
        let mut faces = Vec::new();
        for (index, font) in fonts.iter().enumerate() {
            let default = if font.id() == DEFAULT.id() { Vec::new() } else { DEFAULT.faces() };

            // With nothing else to tell the faces of one weight apart, cosmic-text tries them in the order they were added.
            for face in font.faces().into_iter().chain(default) {
                let info = FaceInfo {
                    families: Vec::new(),
                    // cosmic-text would try a face with "Emoji" in this name first, whatever its weight.
                    post_script_name: String::new(),
                    style: fontdb::Style::default(),
                    weight: weight_of(index),
                    stretch: fontdb::Stretch::default(),
                    ..face.info.clone()
                };
                faces.push((database.push_face_info(info), face));
            }
        }

        (FontSystem::new_with_locale_and_db("en-US".into(), database), faces)
    }
}

/// Returns the weight that selects the font at `index` of a [system](Font::system). cosmic-text prefers the faces that
/// are nearest in weight, and weights so close to regular look alike even in a variable font.
pub(super) fn weight_of(index: usize) -> fontdb::Weight {
    fontdb::Weight(fontdb::Weight::NORMAL.0.saturating_add(index as u16))
}

/// Returns the names in the table directory at byte `start`, or `None` if a table runs past the end of the file.
fn table_names(file: &[u8], start: usize) -> Option<Vec<[u8; 4]>> {
    let count = usize::from(u16::from_be_bytes(*file.get(start + 4..)?.first_chunk()?));
    let records = file.get(start + 12..start + 12 + 16 * count)?.as_chunks::<4>().0.as_chunks().0;

    let name = |&[name, _checksum, offset, length]: &[[u8; 4]; 4]| {
        let end = u64::from(u32::from_be_bytes(offset)) + u64::from(u32::from_be_bytes(length));
        (end <= file.len() as u64).then_some(name)
    };
    records.iter().map(name).collect()
}

/// The default font is DejaVu Sans, a proportional font with Latin, Greek, Cyrillic, Hebrew and Arabic letters.
/// What a font is made of, which is its form in a saved game.
#[cfg(feature = "saves")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) enum FontParts {
    Default,
    Monospace,
    Chain([Font; 2]),
    File(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[cfg(feature = "saves")]
impl Font {
    /// Returns what the font is made of, or `None` for a bitmap font.
    pub(crate) fn parts(&self) -> Option<FontParts> {
        match &self.0.source {
            _ if *self == *DEFAULT => Some(FontParts::Default),
            _ if *self == *MONOSPACE => Some(FontParts::Monospace),
            FontSource::Chain(fonts) => Some(FontParts::Chain(fonts.clone())),
            FontSource::Single { .. } => {
                let face = self.faces().pop().filter(|face| face.pictures.is_none())?;
                let fontdb::Source::Binary(bytes) = face.info.source else { return None };
                Some(FontParts::File((*bytes).as_ref().to_vec()))
            }
        }
    }
}

impl Default for Font {
    fn default() -> Self {
        DEFAULT.clone()
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Font").field(&self.faces()[0].info.post_script_name).finish()
    }
}
