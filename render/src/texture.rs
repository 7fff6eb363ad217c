use std::{
    fmt,
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::UVec2;

use crate::{Color, Image, ImageError, image::check_size};

/// An image that sprites can be drawn from.
///
/// It needs no GPU: a renderer copies it into its atlas when a frame first uses it. Clones are cheap and
/// share the pixels, which are freed with the last one. Textures with the same pixels are equal.
#[derive(Clone)]
pub struct Texture(Arc<Shared>);

struct Shared {
    id: u64,
    image: Image,
}

impl Texture {
    /// The longest side, in pixels. Every WebGL2 device can hold this much.
    pub const MAX_SIDE: u32 = 2048;

    /// Takes over an image.
    ///
    /// # Errors
    /// If a side is over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(image: Image) -> Result<Self, ImageError> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        check_size(image.size(), Self::MAX_SIDE)?;
        Ok(Self(Arc::new(Shared { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), image })))
    }

    /// A transparent texture, for a view to paint.
    ///
    /// # Errors
    /// If a side is zero or over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn blank(size: UVec2) -> Result<Self, ImageError> {
        check_size(size, Self::MAX_SIDE)?;
        Self::new(Image::from_fn(size, |_, _| Color::TRANSPARENT)?)
    }

    /// Width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.0.image.size()
    }

    /// The pixels it was made with. What a view paints on it stays on the GPU.
    pub fn image(&self) -> &Image {
        &self.0.image
    }

    /// Never zero, and never used again.
    #[inline]
    pub(crate) fn id(&self) -> u64 {
        self.0.id
    }

    pub(crate) fn downgrade(&self) -> WeakTexture {
        WeakTexture(Arc::downgrade(&self.0))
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

/// Reaches a texture without keeping its pixels alive.
pub(crate) struct WeakTexture(Weak<Shared>);

impl WeakTexture {
    pub(crate) fn upgrade(&self) -> Option<Texture> {
        self.0.upgrade().map(Texture)
    }
}
