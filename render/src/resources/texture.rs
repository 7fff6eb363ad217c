use std::{
    fmt,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::UVec2;

use super::image::{Image, ImageError};
use crate::{
    base::{id, weak::WeakHandle},
    math::{color::Color, d2::PixelRect},
};

/// How a texture is read between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest texel: crisp, for pixel art.
    #[default]
    Nearest,
    /// A mix of the four nearest: smooth, for art that is scaled or turned.
    Linear,
    /// As `Linear`, from smaller copies of the texture: calm, for art that is shrunk to under half its size.
    /// The copies are made when first needed. The texture then stays out of the atlas, so each change to
    /// or from it is a draw call, and the frames of a sheet bleed into each other as they shrink.
    Mipmapped,
}

/// A renderer that has missed more edits than this takes the whole image again.
const REMEMBERED_EDITS: usize = 32;

/// An image that sprites can be drawn from.
///
/// It needs no GPU: a renderer copies it when a frame first uses it, and again where it has changed. Clones
/// are cheap and share the pixels, which are freed with the last one. Textures with the same pixels are equal.
#[derive(Clone)]
pub struct Texture(Arc<Shared>);

struct Shared {
    id: u64,
    /// Width and height. It is here so that drawing, which needs nothing else, takes no lock.
    size: AtomicU64,
    /// How many edits there have been.
    version: AtomicU64,
    /// The version at which the pixels were last those of its file.
    loaded_version: AtomicU64,
    pixels: Mutex<Pixels>,
}

struct Pixels {
    image: Arc<Image>,
    /// The area of each edit, at its version modulo the length.
    edits: [PixelRect; REMEMBERED_EDITS],
}

/// What a copy of a texture needs to be up to date.
pub(crate) struct Changes {
    pub(crate) image: Arc<Image>,
    pub(crate) version: u64,
    pub(crate) area: PixelRect,
}

impl Texture {
    /// Takes over an image.
    pub fn new(image: Image) -> Self {
        let size = AtomicU64::new(bytemuck::cast(image.size()));
        let pixels = Pixels { image: Arc::new(image), edits: Default::default() };
        Self(Arc::new(Shared {
            id: id::unique(),
            size,
            version: AtomicU64::new(0),
            loaded_version: AtomicU64::new(0),
            pixels: pixels.into(),
        }))
    }

    /// A transparent texture, for a view to paint or a game to [`edit`](Self::edit).
    ///
    /// # Errors
    /// If a side is zero or over [`Image::MAX_SIDE`].
    pub fn blank(size: UVec2) -> Result<Self, ImageError> {
        Image::from_fn(size, |_, _| Color::TRANSPARENT).map(Self::new)
    }

    /// Width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        bytemuck::cast(self.0.size.load(Ordering::Relaxed))
    }

    /// Its pixels as they are now. What a view paints on it stays on the GPU.
    pub fn image(&self) -> Arc<Image> {
        Arc::clone(&self.lock().image)
    }

    /// Asks `pixel` for a new color for each `(x, y, color)` in `area`, for every clone. Only that area is
    /// sent to the GPU again.
    ///
    /// `pixel` sees the texture as it was before.
    pub fn edit(&mut self, area: PixelRect, mut pixel: impl FnMut(u32, u32, Color) -> Color) {
        let before = self.image();
        let area = area.intersection(PixelRect::from_size(before.size()));
        let edited = |x, y| pixel(area.x + x, area.y + y, before.pixel(area.x + x, area.y + y));
        let Ok(patch) = Image::from_fn(area.size(), edited) else { return };
        // Otherwise the whole image would be copied for this handle's sake.
        drop(before);
        self.change(area, |image| Arc::make_mut(image).paste(area.origin(), &patch));
    }

    /// Gives every clone another image, of any size. Objects that are asleep are not measured again.
    pub fn replace(&mut self, image: impl Into<Arc<Image>>) {
        let new = image.into();
        self.change(PixelRect::from_size(new.size()), |image| *image = new);
    }

    /// As [`replace`](Self::replace), for an image that comes from the texture's own file and so is no edit.
    #[doc(hidden)]
    pub fn reload(&mut self, image: Arc<Image>) {
        self.replace(image);
        self.0.loaded_version.store(self.version(), Ordering::Relaxed);
    }

    /// Whether the pixels have been changed since the texture was made or reloaded.
    #[doc(hidden)]
    pub fn is_edited(&self) -> bool {
        self.version() != self.0.loaded_version.load(Ordering::Relaxed)
    }

    /// A handle that does not keep the pixels alive.
    #[doc(hidden)]
    pub fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    /// Tells whether it is still alive.
    #[cfg(feature = "3d")]
    pub(crate) fn watch(&self) -> WeakHandle<()> {
        WeakHandle::new(&self.0, drop)
    }

    /// As much of `source` as the texture has, or the whole texture.
    #[inline]
    pub(crate) fn part(&self, source: Option<PixelRect>) -> PixelRect {
        let whole = PixelRect::from_size(self.size());
        source.map_or(whole, |source| source.intersection(whole))
    }

    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn version(&self) -> u64 {
        self.0.version.load(Ordering::Relaxed)
    }

    /// For a copy that was made at `version`, or with `None` for a new one.
    pub(crate) fn changes_since(&self, version: Option<u64>) -> Changes {
        let (pixels, now) = (self.lock(), self.version());
        let whole = PixelRect::from_size(pixels.image.size());
        let missed =
            version.filter(|&version| now - version <= REMEMBERED_EDITS as u64).and_then(|version| {
                (version..now).map(|it| pixels.edits[it as usize % REMEMBERED_EDITS]).reduce(PixelRect::union)
            });
        let area = missed.map_or(whole, |area| area.intersection(whole));
        Changes { image: Arc::clone(&pixels.image), version: now, area }
    }

    fn change(&self, area: PixelRect, change: impl FnOnce(&mut Arc<Image>)) {
        let mut pixels = self.lock();
        change(&mut pixels.image);
        self.0.size.store(bytemuck::cast(pixels.image.size()), Ordering::Relaxed);
        pixels.edits[self.0.version.fetch_add(1, Ordering::Relaxed) as usize % REMEMBERED_EDITS] = area;
    }

    fn lock(&self) -> MutexGuard<'_, Pixels> {
        self.0.pixels.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for Texture {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id() || self.image() == other.image()
    }
}

impl Eq for Texture {}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture(#{}, {}x{})", self.id(), self.size().x, self.size().y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_is_told_only_what_it_has_missed() {
        let mut texture = Texture::blank(UVec2::splat(100)).unwrap();
        let mut dot = |x, y| texture.edit(PixelRect::new(x, y, 1, 1), |_, _, _| Color::RED);
        [(0, 0), (10, 20), (12, 21), (200, 0)].into_iter().for_each(|(x, y)| dot(x, y));
        assert_eq!(texture.changes_since(Some(1)).area, PixelRect::new(10, 20, 3, 2));

        for _ in 0..REMEMBERED_EDITS {
            texture.edit(PixelRect::new(5, 5, 1, 1), |_, _, color| color);
        }
        assert_eq!(texture.changes_since(Some(3)).area, PixelRect::new(5, 5, 1, 1));
        assert_eq!(texture.changes_since(Some(2)).area, PixelRect::new(0, 0, 100, 100));
    }
}
