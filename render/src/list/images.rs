use rustc_hash::FxHashMap;

use crate::{Glyph, Texture};

/// Something that must be in the atlas for a list to be drawn.
#[derive(Clone, Debug)]
pub(crate) enum ImageSource {
    Texture(Texture),
    Glyph(Glyph),
}

/// Names an [`ImageSource`] without keeping it alive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ImageKey {
    Texture(u64),
    Glyph(Glyph),
}

impl ImageSource {
    pub(crate) fn key(&self) -> ImageKey {
        match self {
            Self::Texture(texture) => ImageKey::Texture(texture.id()),
            Self::Glyph(glyph) => ImageKey::Glyph(*glyph),
        }
    }
}

/// The images that one list uses, each once, numbered from 1.
#[derive(Debug, Default)]
pub(crate) struct ImageTable {
    pub(crate) sources: Vec<ImageSource>,
    numbers: FxHashMap<ImageKey, u32>,
    /// The id and number of the texture last asked for, since sprites come in runs.
    last: (u64, u32),
}

impl ImageTable {
    #[inline]
    pub(super) fn texture(&mut self, texture: &Texture) -> u32 {
        if self.last.0 != texture.id() {
            self.switch_to(texture);
        }
        self.last.1
    }

    pub(super) fn glyph(&mut self, glyph: Glyph) -> u32 {
        self.number(ImageKey::Glyph(glyph), || ImageSource::Glyph(glyph))
    }

    pub(super) fn clear(&mut self) {
        self.sources.clear();
        self.numbers.clear();
        self.last = (0, 0);
    }

    fn switch_to(&mut self, texture: &Texture) {
        let number = self.number(ImageKey::Texture(texture.id()), || ImageSource::Texture(texture.clone()));
        self.last = (texture.id(), number);
    }

    fn number(&mut self, key: ImageKey, source: impl FnOnce() -> ImageSource) -> u32 {
        *self.numbers.entry(key).or_insert_with(|| {
            self.sources.push(source());
            self.sources.len() as u32
        })
    }
}
