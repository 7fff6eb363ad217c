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

/// Why the bytes of a font could not be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// They are of another format, damaged or cut short.
    #[error("it is not a whole TrueType or OpenType font")]
    NotAFont,
    /// The TrueType or OpenType font has only embedded bitmaps.
    #[error("the font has no outlines. Export a bitmap font in BMFont's format")]
    NoOutlines,
}

/// A typeface, and those to try in turn for characters that it lacks. The default font is tried last.
///
/// The system's fonts are never used, so text looks the same on every machine. Clones are cheap, and equal.
#[derive(Clone)]
pub struct Font(Arc<Shared>);

struct Shared {
    id: u64,
    source: Source,
}

enum Source {
    /// `face_id` repeats the face's id, so that drawing can see a reload without the lock.
    Single { face: Mutex<Face>, face_id: AtomicU64 },
    /// The font to try first, and its fallback.
    Chain([Font; 2]),
}

/// The contents of one font file.
#[derive(Clone)]
pub(super) struct Face {
    pub(super) id: u64,
    info: FaceInfo,
    /// `None` for a font of outlines.
    pub(super) pictures: Option<Arc<Pictures>>,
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
        Ok(Self::single(info.clone(), None))
    }

    /// A font of pictures, whose size and number of glyphs the caller has checked.
    #[doc(hidden)]
    pub fn from_bitmaps(name: &str, font: &BitmapFont) -> Self {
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

    /// This font, and then `fallback` for what it lacks. Make it once and keep it.
    #[must_use]
    pub fn with_fallback(&self, fallback: &Self) -> Self {
        Self::of(Source::Chain([self.clone(), fallback.clone()]))
    }

    /// Gives a font from one file, its clones and the chains that it is in, the contents of `new`.
    #[doc(hidden)]
    pub fn replace(&mut self, new: &Self) {
        if let Source::Single { face, face_id } = &self.0.source {
            let new = new.faces().swap_remove(0);
            let mut face = face.lock().unwrap_or_else(PoisonError::into_inner);
            face_id.store(new.id, Ordering::Relaxed);
            *face = new;
        }
    }

    /// A number that changes whenever a file of the font is reloaded.
    #[doc(hidden)]
    pub fn revision(&self) -> u64 {
        match &self.0.source {
            Source::Single { face_id, .. } => face_id.load(Ordering::Relaxed),
            // A newer face has a greater id.
            Source::Chain([first, fallback]) => first.revision().wrapping_add(fallback.revision()),
        }
    }

    /// A handle that does not keep the font alive.
    #[doc(hidden)]
    pub fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    fn single(info: FaceInfo, pictures: Option<Arc<Pictures>>) -> Self {
        let face = Face { id: id::unique(), info, pictures };
        Self::of(Source::Single { face_id: face.id.into(), face: face.into() })
    }

    fn of(source: Source) -> Self {
        Self(Arc::new(Shared { id: id::unique(), source }))
    }

    /// In the order that they are tried.
    fn faces(&self) -> Vec<Face> {
        match &self.0.source {
            Source::Single { face, .. } => vec![face.lock().unwrap_or_else(PoisonError::into_inner).clone()],
            Source::Chain(fonts) => fonts.iter().flat_map(Self::faces).collect(),
        }
    }

    pub(super) fn or_default(font: Option<&Self>) -> &Self {
        font.unwrap_or_else(|| &DEFAULT)
    }

    pub(super) fn id(&self) -> u64 {
        self.0.id
    }

    /// A system that tries this font's faces in order, and each face with its id in that system.
    pub(super) fn system(&self) -> (FontSystem, Vec<(fontdb::ID, Face)>) {
        let mut database = fontdb::Database::new();
        // With nothing to tell the faces apart, cosmic-text tries them in the order they were added.
        let add = |face: Face| {
            let (families, style, weight, stretch) = Default::default();
            (
                database.push_face_info(FaceInfo { families, style, weight, stretch, ..face.info.clone() }),
                face,
            )
        };
        let default = if self.id() == DEFAULT.id() { Vec::new() } else { DEFAULT.faces() };
        let faces = self.faces().into_iter().chain(default).map(add).collect();
        (FontSystem::new_with_locale_and_db("en-US".into(), database), faces)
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
        f.debug_tuple("Font").field(&self.faces()[0].info.post_script_name).finish()
    }
}
