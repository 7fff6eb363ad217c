use std::{
    fmt,
    sync::{Arc, LazyLock},
};

use cosmic_text::{
    FontSystem,
    fontdb::{self, FaceInfo},
};

use crate::{WeakHandle, id};

/// Why the bytes of a font could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// They are of another format, damaged or cut short.
    #[error("it is not a whole TrueType or OpenType font")]
    NotAFont,
    /// The font has only bitmaps.
    #[error("the font has no outlines, and bitmap fonts are not supported")]
    NoOutlines,
}

/// A typeface, and those to try in turn for characters that it lacks. The default font is tried last.
///
/// The system's fonts are never used, so text looks the same on every machine. Clones are cheap, and equal.
#[derive(Clone)]
pub struct Font(Arc<Chain>);

struct Chain {
    id: u64,
    faces: Vec<Face>,
}

#[derive(Clone)]
struct Face {
    id: u64,
    info: FaceInfo,
}

static DEFAULT: LazyLock<Font> = LazyLock::new(|| {
    Font::from_bytes(epaint_default_fonts::HACK_REGULAR).expect("the default font is sound")
});

impl Font {
    /// From the bytes of a TrueType or OpenType file. Of a collection it takes the first face.
    ///
    /// # Errors
    /// If they are not such a file, or it has no outlines.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, FontError> {
        let mut database = fontdb::Database::new();
        let ids = database.load_font_source(fontdb::Source::Binary(Arc::new(bytes)));
        let info = ids.first().and_then(|&id| database.face(id)).ok_or(FontError::NotAFont)?;
        let font = cosmic_text::Font::new(&database, info.id, info.weight).ok_or(FontError::NotAFont)?;
        let tables = tables(font.data(), font.as_swash().offset as usize).ok_or(FontError::NotAFont)?;
        if !tables.iter().any(|name| [b"glyf", b"CFF ", b"CFF2"].contains(&name)) {
            return Err(FontError::NoOutlines);
        }
        Ok(Self::of(vec![Face { id: id::unique(), info: info.clone() }]))
    }

    /// This font, and then `fallback` for what it lacks. Make it once and keep it.
    #[must_use]
    pub fn with_fallback(&self, fallback: &Self) -> Self {
        Self::of([&self.0.faces[..], &fallback.0.faces].concat())
    }

    /// A handle that does not keep the font alive.
    #[doc(hidden)]
    pub fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    fn of(faces: Vec<Face>) -> Self {
        Self(Arc::new(Chain { id: id::unique(), faces }))
    }

    pub(super) fn or_default(font: Option<&Self>) -> &Self {
        font.unwrap_or_else(|| &DEFAULT)
    }

    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    /// A system that tries this font's faces in order, and the lasting id of each face in it.
    pub(super) fn system(&self) -> (FontSystem, Vec<(fontdb::ID, u64)>) {
        let mut database = fontdb::Database::new();
        // With nothing to tell the faces apart, cosmic-text tries them in the order they were added.
        let add = |Face { id, info }: &Face| {
            let (families, style, weight, stretch) = Default::default();
            (database.push_face_info(FaceInfo { families, style, weight, stretch, ..info.clone() }), *id)
        };
        let default = if self.id() == DEFAULT.id() { &[] } else { &DEFAULT.0.faces[..] };
        let ids = self.0.faces.iter().chain(default).map(add).collect();
        (FontSystem::new_with_locale_and_db("en-US".into(), database), ids)
    }
}

/// The names in the table directory at `start`, unless a table runs past the end of the file.
fn tables(file: &[u8], start: usize) -> Option<Vec<[u8; 4]>> {
    let count = usize::from(u16::from_be_bytes(*file.get(start + 4..)?.first_chunk()?));
    let records = file.get(start + 12..start + 12 + 16 * count)?.as_chunks::<4>().0.as_chunks().0;
    let name = |&[name, _checksum, offset, length]: &[[u8; 4]; 4]| {
        let end = u64::from(u32::from_be_bytes(offset)) + u64::from(u32::from_be_bytes(length));
        (end <= file.len() as u64).then_some(name)
    };
    records.iter().map(name).collect()
}

/// Hack, which has Latin, Greek and Cyrillic letters of one width.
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
        f.debug_tuple("Font").field(&self.0.faces[0].info.post_script_name).finish()
    }
}
