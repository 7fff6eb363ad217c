//! The table of textures and glyphs that a list's instances refer to by number.

use std::sync::Arc;

use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::resources::{
    text::{Glyph, Letterform},
    texture::{Filter, Texture},
};

/// How many textures a list can switch among without hashing. Texture ids are sequential, so they rarely collide.
const SHORTCUTS: usize = 1024;

/// An image that must be on the GPU for a list to be painted.
#[derive(Clone, Debug)]
pub(crate) enum ImageSource {
    Texture(Texture),
    Mipmaps(Texture),
    Glyph(Glyph, Arc<Letterform>),
}

/// Identifies an [`ImageSource`] without keeping it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageKey {
    Texture(u64),
    Mipmaps(u64),
    Glyph(Glyph),
}

impl ImageSource {
    pub(crate) fn key(&self) -> ImageKey {
        match self {
            Self::Texture(texture) => ImageKey::Texture(texture.id()),
            Self::Mipmaps(texture) => ImageKey::Mipmaps(texture.id()),
            Self::Glyph(glyph, _) => ImageKey::Glyph(*glyph),
        }
    }

    pub(crate) fn size(&self) -> UVec2 {
        match self {
            Self::Texture(texture) | Self::Mipmaps(texture) => texture.size(),
            Self::Glyph(glyph, _) => glyph.size(),
        }
    }

    pub(crate) fn texture(&self) -> Option<&Texture> {
        match self {
            Self::Texture(texture) | Self::Mipmaps(texture) => Some(texture),
            Self::Glyph(..) => None,
        }
    }
}

/// The images that one list uses, each once, numbered from 1.
#[derive(Debug)]
pub(crate) struct ImageTable {
    pub(crate) sources: Vec<ImageSource>,
    numbers: FxHashMap<ImageKey, u32>,
    /// A direct-mapped cache of `(texture id, image number)`, indexed by the id modulo the length.
    shortcuts: Box<[(u64, u32); SHORTCUTS]>,
}

impl ImageTable {
    /// Returns the texture's image number, adding the texture to the table if it is new.
    #[inline]
    pub(super) fn texture(&mut self, texture: &Texture, filter: Filter) -> u32 {
        self.known(texture, filter).unwrap_or_else(|| self.look_up(texture, filter))
    }

    /// Returns the texture's image number if it is in `shortcuts`, which needs no hashing.
    #[inline]
    pub(super) fn known(&self, texture: &Texture, filter: Filter) -> Option<u32> {
        let (id, number) = self.shortcuts[texture.id() as usize % SHORTCUTS];
        (id == texture.id() && filter != Filter::Mipmapped).then_some(number)
    }

    /// Returns the glyph's image number, adding the glyph to the table if it is new.
    pub(super) fn glyph(&mut self, glyph: Glyph, form: &Arc<Letterform>) -> u32 {
        self.number(ImageKey::Glyph(glyph), || ImageSource::Glyph(glyph, Arc::clone(form)))
    }

    pub(super) fn clear(&mut self) {
        for texture in self.sources.iter().filter_map(ImageSource::texture) {
            self.shortcuts[texture.id() as usize % SHORTCUTS] = (0, 0);
        }
        self.sources.clear();
        self.numbers.clear();
    }

    /// The slow path of `texture`, which hashes and then fills the shortcut. Mipmapped textures have no shortcut.
    #[inline(never)]
    fn look_up(&mut self, texture: &Texture, filter: Filter) -> u32 {
        if filter == Filter::Mipmapped {
            return self.number(ImageKey::Mipmaps(texture.id()), || ImageSource::Mipmaps(texture.clone()));
        }

        let number = self.number(ImageKey::Texture(texture.id()), || ImageSource::Texture(texture.clone()));
        self.shortcuts[texture.id() as usize % SHORTCUTS] = (texture.id(), number);
        number
    }

    fn number(&mut self, key: ImageKey, source: impl FnOnce() -> ImageSource) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.sources.push(source());
            self.sources.len() as u32
        })
    }
}

impl Default for ImageTable {
    fn default() -> Self {
        Self { sources: Vec::new(), numbers: FxHashMap::default(), shortcuts: Box::new([(0, 0); SHORTCUTS]) }
    }
}
