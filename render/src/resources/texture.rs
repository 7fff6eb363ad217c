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

/// The way that a texture is sampled between its texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Filter {
    /// Takes the nearest texel, which keeps pixel art crisp. This is the default.
    #[default]
    Nearest,
    /// Blends the four nearest texels (bilinear filtering), which is smooth for art that is scaled or rotated.
    Linear,
    /// Blends texels from mipmaps, which are smaller copies of the texture. This stops shimmering in art that is shrunk
    /// to under half its size.
    ///
    /// The mipmaps are made when first needed. The texture then stays out of the atlas, so each change to or from it
    /// costs a draw call, and the frames of a sprite sheet bleed into each other as they shrink.
    Mipmapped,
}

/// The number of edits whose areas are remembered. A renderer that has missed more uploads the whole image again.
const EDIT_HISTORY: usize = 32;

/// A shared image that sprites and meshes can be drawn with.
///
/// A texture needs no GPU: a renderer uploads it when a frame first uses it, and again where it has changed. Clones are
/// cheap and share the pixels, which are freed with the last clone. Textures with the same pixels are equal.
///
/// ```
/// use fanlight_render::{Color, PixelRect, Texture, glam::uvec2};
///
/// let mut texture = Texture::blank(uvec2(16, 16))?;
/// texture.edit(PixelRect::new(0, 0, 8, 8), |_x, _y, _old| Color::RED);
/// assert_eq!(texture.image().pixel(7, 7), Color::RED);
/// # Ok::<(), fanlight_render::ImageError>(())
/// ```
#[derive(Clone)]
pub struct Texture(Arc<TextureData>);

/// The state that the clones of a [`Texture`] share.
struct TextureData {
    id: u64,
    /// The width and height, packed together. Drawing needs nothing else, so this copy lets it take no lock.
    size: AtomicU64,
    /// The number of edits so far.
    version: AtomicU64,
    /// The version at which the pixels last matched the texture's file.
    loaded_version: AtomicU64,
    pixels: Mutex<Pixels>,
}

struct Pixels {
    image: Arc<Image>,
    /// A ring buffer of the area of each recent edit, indexed by the version before the edit.
    edits: [PixelRect; EDIT_HISTORY],
    /// The image from before the first edit, which loading a saved game brings back.
    #[cfg(feature = "saves")]
    unedited: Option<Arc<Image>>,
}

/// The update that a renderer's copy of a texture needs: the current image, its version, and the area to upload.
pub(crate) struct Changes {
    pub(crate) image: Arc<Image>,
    pub(crate) version: u64,
    pub(crate) area: PixelRect,
}

impl Texture {
    /// Creates a texture that owns `image`.
    pub fn new(image: Image) -> Self {
        let size = AtomicU64::new(bytemuck::cast(image.size()));
        let pixels = Pixels {
            image: Arc::new(image),
            edits: Default::default(),
            #[cfg(feature = "saves")]
            unedited: None,
        };
        Self(Arc::new(TextureData {
            id: id::unique(),
            size,
            version: AtomicU64::new(0),
            loaded_version: AtomicU64::new(0),
            pixels: pixels.into(),
        }))
    }

    /// Creates a transparent texture of `size` pixels, for a view to paint or a game to [`edit`](Self::edit).
    ///
    /// # Errors
    /// If a side is zero or over [`Image::MAX_SIDE`].
    pub fn blank(size: UVec2) -> Result<Self, ImageError> {
        Image::from_fn(size, |_, _| Color::TRANSPARENT).map(Self::new)
    }

    /// Returns the width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        bytemuck::cast(self.0.size.load(Ordering::Relaxed))
    }

    /// Returns the texture's current pixels in main memory. Anything that a view has painted on the texture is not
    /// included, since that stays on the GPU.
    pub fn image(&self) -> Arc<Image> {
        Arc::clone(&self.lock().image)
    }

    /// Changes the pixels in `area`, for every clone, by calling `pixel(x, y, old_color)` for each new color. Only that
    /// area is uploaded to the GPU again.
    ///
    /// The callback sees the texture as it was before the edit.
    pub fn edit(&mut self, area: PixelRect, mut pixel: impl FnMut(u32, u32, Color) -> Color) {
        let before = self.image();
        let area = area.intersection(PixelRect::from_size(before.size()));
        let edited = |x, y| pixel(area.x + x, area.y + y, before.pixel(area.x + x, area.y + y));
        let Ok(patch) = Image::from_fn(area.size(), edited) else { return };

        // Otherwise the whole image would be copied for this handle's sake.
        drop(before);
        self.change(area, |image| Arc::make_mut(image).paste(area.origin(), &patch));
    }

    /// Replaces the image with another of any size, for every clone. The bounds of sleeping objects are not measured
    /// again.
    pub fn replace(&mut self, image: impl Into<Arc<Image>>) {
        let new = image.into();
        self.change(PixelRect::from_size(new.size()), |image| *image = new);
    }

    /// Replaces the image with one from the texture's own file. Unlike [`replace`](Self::replace), this does not count
    /// as an edit.
    pub(crate) fn reload(&mut self, image: Arc<Image>) {
        self.replace(image);
        self.0.loaded_version.store(self.version(), Ordering::Relaxed);
        #[cfg(feature = "saves")]
        self.lock().unedited.take();
    }

    /// Undoes every edit.
    #[cfg(feature = "saves")]
    pub(crate) fn revert(&mut self) {
        let unedited = self.lock().unedited.take().filter(|_| self.is_edited());
        unedited.into_iter().for_each(|image| self.reload(image));
    }

    /// Returns whether the pixels have been changed since the texture was created or reloaded.
    pub(crate) fn is_edited(&self) -> bool {
        self.version() != self.0.loaded_version.load(Ordering::Relaxed)
    }

    /// Returns a weak handle, which does not keep the pixels alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    /// Returns a weak handle that tells only whether the texture is still alive.
    #[cfg(feature = "3d")]
    pub(crate) fn watch(&self) -> WeakHandle<()> {
        WeakHandle::new(&self.0, drop)
    }

    /// Returns `source` clipped to the texture, or the whole texture for `None`.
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

    /// Returns the update for a copy that was made at `version`. Pass `None` for a new copy.
    pub(crate) fn changes_since(&self, version: Option<u64>) -> Changes {
        // The version is read under the lock, so that it matches the pixels.
        let pixels = self.lock();
        let now = self.version();
        let whole = PixelRect::from_size(pixels.image.size());

        let missed = version.filter(|&version| now - version <= EDIT_HISTORY as u64).and_then(|version| {
            (version..now).map(|it| pixels.edits[it as usize % EDIT_HISTORY]).reduce(PixelRect::union)
        });
        let area = missed.map_or(whole, |area| area.intersection(whole));

        Changes { image: Arc::clone(&pixels.image), version: now, area }
    }

    /// Runs `change` on the image under the lock, and records an edit of `area`.
    fn change(&self, area: PixelRect, change: impl FnOnce(&mut Arc<Image>)) {
        let mut pixels = self.lock();
        #[cfg(feature = "saves")]
        if !self.is_edited() {
            pixels.unedited = Some(Arc::clone(&pixels.image));
        }
        change(&mut pixels.image);
        self.0.size.store(bytemuck::cast(pixels.image.size()), Ordering::Relaxed);

        let version_before = self.0.version.fetch_add(1, Ordering::Relaxed);
        pixels.edits[version_before as usize % EDIT_HISTORY] = area;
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
        write!(f, "Texture({}x{})", self.size().x, self.size().y)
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

        for _ in 0..EDIT_HISTORY {
            texture.edit(PixelRect::new(5, 5, 1, 1), |_, _, color| color);
        }
        assert_eq!(texture.changes_since(Some(3)).area, PixelRect::new(5, 5, 1, 1));
        assert_eq!(texture.changes_since(Some(2)).area, PixelRect::new(0, 0, 100, 100));
    }
}
