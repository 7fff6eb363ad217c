//! Pictures of light with no upper limit, for skies.

use std::{
    fmt,
    io::Cursor,
    sync::{Arc, PoisonError, RwLock},
};

use glam::{UVec2, Vec3};
use half::f16;
use image::{DynamicImage, ImageDecoder, codecs::hdr::HdrDecoder};

use crate::{
    base::{id, weak::WeakHandle},
    resources::image::{ImageError, check_size},
};

/// A high dynamic range picture of linear light, such as a Radiance `.hdr` file holds, for
/// [`Sky::hdr`](crate::d3::Sky::hdr). Clones are cheap, and an image is equal only to its clones.
///
/// A channel is kept as a half float, and so is limited to 65,504.
///
/// ```
/// use fanlight_render::{d3::HdrImage, glam::{Vec3, uvec2}};
///
/// let bright_above = HdrImage::from_fn(uvec2(64, 32), |_, y| Vec3::splat(if y < 4 { 20.0 } else { 0.2 }))?;
/// # Ok::<(), fanlight_render::ImageError>(())
/// ```
#[derive(Clone)]
pub struct HdrImage(Arc<RwLock<Arc<HdrPixels>>>);

/// The contents of an [`HdrImage`], or one of its mipmaps.
pub(crate) struct HdrPixels {
    pub(crate) id: u64,
    pub(crate) size: UVec2,
    /// The bits of the half floats for red, green, blue and an alpha of 1, row by row from the top.
    pub(crate) texels: Vec<[u16; 4]>,
}

impl HdrImage {
    /// The greatest width or height, in pixels.
    pub const MAX_SIDE: u32 = 8192;

    /// Creates an image by calling `light` with the x and y of each pixel. A channel that is negative or NaN becomes 0.
    ///
    /// # Errors
    /// If a side is zero or over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(size: UVec2, light: impl FnMut(u32, u32) -> Vec3) -> Result<Self, ImageError> {
        check_size(size, Self::MAX_SIDE)?;
        Ok(Self(Arc::new(Arc::new(HdrPixels::from_fn(size, light)).into())))
    }

    /// Decodes the bytes of a Radiance `.hdr` file.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short or of another format, or a side is over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let damaged = |cause| ImageError::Decode(format!("it is not a whole Radiance HDR image ({cause})"));
        // Some programs write another name than Radiance's in the first line, which the strict decoder refuses.
        let decoder =
            HdrDecoder::with_strictness(Cursor::new(bytes), !bytes.starts_with(b"#?")).map_err(damaged)?;
        let size = decoder.dimensions().into();
        check_size(size, Self::MAX_SIDE)?;

        let image = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgb32f();
        Self::from_fn(size, |x, y| image.get_pixel(x, y).0.into())
    }

    /// Returns the width and the height, in pixels.
    pub fn size(&self) -> UVec2 {
        self.pixels().size
    }

    /// Replaces the pixels with those of `other`, for every clone.
    pub fn replace(&mut self, other: &Self) {
        let pixels = other.pixels();
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = pixels;
    }

    /// Returns a weak handle, which does not keep the image alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.0, Self)
    }

    pub(crate) fn pixels(&self) -> Arc<HdrPixels> {
        Arc::clone(&self.0.read().unwrap_or_else(PoisonError::into_inner))
    }
}

impl HdrPixels {
    fn from_fn(size: UVec2, mut light: impl FnMut(u32, u32) -> Vec3) -> Self {
        let texel = |index: u32| {
            let channels = light(index % size.x, index / size.x).extend(1.0).to_array();
            channels.map(|it| f16::from_f32(if it > 0.0 { it.min(f16::MAX.into()) } else { 0.0 }).to_bits())
        };
        Self { id: id::unique(), size, texels: (0..size.element_product()).map(texel).collect() }
    }

    /// Returns the next mipmap level.
    pub(crate) fn halved(&self) -> Self {
        let light = |x: u32, y: u32| {
            let [r, g, b, _] =
                self.texels[(y.min(self.size.y - 1) * self.size.x + x.min(self.size.x - 1)) as usize];
            Vec3::from([r, g, b].map(|bits| f16::from_bits(bits).to_f32()))
        };
        Self::from_fn((self.size / 2).max(UVec2::ONE), |x, y| {
            (0..4).map(|corner| light(2 * x + corner % 2, 2 * y + corner / 2)).sum::<Vec3>() / 4.0
        })
    }
}

impl PartialEq for HdrImage {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HdrImage").field(&self.size()).finish()
    }
}
