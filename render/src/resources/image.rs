use std::{
    fmt,
    io::Cursor,
    path::{Path, PathBuf},
};

use glam::UVec2;
use image::{
    DynamicImage, ExtendedColorType, ImageDecoder, ImageEncoder, ImageFormat, ImageReader, Limits,
    codecs::png::PngEncoder,
};

use crate::base::files::FileAccess;
use crate::math::{color::Color, d2::PixelRect};

/// An RGBA image in main memory, stored row by row from the top left. An image is never empty.
///
/// To draw an image, make a [`Texture`](crate::Texture) from it.
///
/// ```
/// use fanlight_render::{Color, Image, glam::uvec2};
///
/// let checks = Image::from_fn(uvec2(8, 8), |x, y| if (x + y) % 2 == 0 { Color::WHITE } else { Color::BLACK })?;
/// assert_eq!(checks.pixel(1, 0), Color::BLACK);
/// # Ok::<(), fanlight_render::ImageError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Color>,
}

/// An error in creating, reading or writing an [`Image`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// The width or the height is zero, or over the limit.
    #[error("an image of {}x{} pixels cannot be used here: each side must be from 1 to {limit}", size.x, size.y)]
    Size {
        /// The size that was asked for, in pixels.
        size: UVec2,
        /// The longest side that is allowed, in pixels.
        limit: u32,
    },
    /// The number of bytes does not match the image's size.
    #[error("{}x{} RGBA pixels take {} bytes, but {given} were given", size.x, size.y, size.x * size.y * 4)]
    Length {
        /// The size that was asked for, in pixels.
        size: UVec2,
        /// The number of bytes given.
        given: usize,
    },
    /// The bytes are not a whole image file in a supported format. The string gives the cause.
    #[error("{0}")]
    Decode(String),
    /// The file is missing, damaged, too large, or in an unsupported format.
    #[error("cannot read the image {}: {cause}", path.display())]
    Read {
        /// The path of the file that could not be read.
        path: PathBuf,
        /// A description of what is wrong with the file.
        cause: String,
    },
    /// The file could not be written.
    #[error("cannot write the image {}: {cause}", path.display())]
    Write {
        /// The path of the file that could not be written.
        path: PathBuf,
        /// The operating system's description of the failure.
        cause: String,
    },
}

impl Image {
    /// The greatest width or height that an image can have, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Creates an image by calling `pixel(x, y)` for the color of each pixel.
    ///
    /// # Errors
    /// If a side is zero or over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(size: UVec2, mut pixel: impl FnMut(u32, u32) -> Color) -> Result<Self, ImageError> {
        check_size(size, Self::MAX_SIDE)?;
        Ok(Self { size, pixels: (0..size.x * size.y).map(|i| pixel(i % size.x, i / size.x)).collect() })
    }

    /// Creates an image from a copy of `bytes`, which has four bytes per pixel: red, green, blue and straight alpha.
    ///
    /// # Errors
    /// If a side is zero or over [`MAX_SIDE`](Self::MAX_SIDE), or the bytes do not match the size.
    pub fn from_rgba(size: UVec2, bytes: &[u8]) -> Result<Self, ImageError> {
        check_size(size, Self::MAX_SIDE)?;
        if bytes.len() != (size.x * size.y * 4) as usize {
            return Err(ImageError::Length { size, given: bytes.len() });
        }

        Ok(Self { size, pixels: bytemuck::cast_slice(bytes).to_vec() })
    }

    /// Reads a PNG, JPEG, GIF, BMP or WebP file. The format is detected from the contents, and not from the file's
    /// name.
    ///
    /// # Errors
    /// If the file cannot be read, or [`decode`](Self::decode) refuses its contents.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        let path = path.as_ref();
        let failed =
            |cause: &dyn fmt::Display| ImageError::Read { path: path.into(), cause: cause.to_string() };
        let bytes = (FileAccess::current().read)(path).map_err(|cause| failed(&cause))?;
        Self::decode(&bytes).map_err(|cause| failed(&cause))
    }

    /// Decodes the bytes of a PNG, JPEG, GIF, BMP or WebP file. WebP needs the `webp` feature. An animation gives its
    /// first frame. Color profiles, gamma and Exif rotation are not applied.
    ///
    /// # Errors
    /// If the bytes are damaged, cut short or of another format, or a side is over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let image = decoded(bytes, Self::MAX_SIDE)?.into_rgba8();
        Self::from_rgba(image.dimensions().into(), &image)
    }

    /// Writes the image to a PNG file. Equal images give equal bytes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        let path = path.as_ref();
        (FileAccess::current().write)(path, &self.to_png())
            .map_err(|cause| ImageError::Write { path: path.into(), cause: cause.to_string() })
    }

    /// Encodes the image as the bytes of a PNG file, which are those that [`save_png`](Self::save_png) writes.
    pub fn to_png(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        PngEncoder::new(&mut bytes)
            .write_image(
                bytemuck::cast_slice(&self.pixels),
                self.size.x,
                self.size.y,
                ExtendedColorType::Rgba8,
            )
            .expect("an image is never empty, and memory takes any bytes");
        bytes
    }

    /// Returns the width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Returns every pixel, row by row from the top left.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// Returns the color of the pixel in column `x` and row `y`.
    ///
    /// # Panics
    /// If the pixel is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.size.x && y < self.size.y, "pixel ({x}, {y}) is outside {self:?}");
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// Returns a copy of the part of the image inside `area`, or `None` if no pixel is inside.
    pub fn cropped(&self, area: PixelRect) -> Option<Self> {
        let area = area.intersection(PixelRect::from_size(self.size));
        Self::from_fn(area.size(), |x, y| self.pixel(area.x + x, area.y + y)).ok()
    }

    /// Copies `patch` into the image with its top left at `corner`, replacing pixels without blending. Any part of the
    /// patch that falls outside the image is left out.
    pub fn paste(&mut self, corner: UVec2, patch: &Self) {
        let area = PixelRect::new(corner.x, corner.y, patch.size.x, patch.size.y);
        let area = area.intersection(PixelRect::from_size(self.size));
        if area.is_empty() {
            return;
        }

        let rows = self.pixels.chunks_mut(self.size.x as usize).skip(area.y as usize);
        for (row, new) in rows.zip(patch.pixels.chunks(patch.size.x as usize)) {
            row[area.x as usize..area.end().x as usize].copy_from_slice(&new[..area.width as usize]);
        }
    }

    /// Returns the pixels of `area` with premultiplied alpha, row by row, as the GPU takes them.
    pub(crate) fn premultiplied(&self, area: PixelRect) -> Vec<[u8; 4]> {
        let mut pixels = Vec::with_capacity(area.size().element_product() as usize);
        for row in self.pixels.chunks(self.size.x as usize).skip(area.y as usize).take(area.height as usize) {
            pixels.extend(row[area.x as usize..area.end().x as usize].iter().map(|it| it.premultiplied()));
        }
        pixels
    }

    /// Creates an image from pixels whose size the caller has checked.
    pub(crate) fn from_pixels(size: UVec2, pixels: Vec<Color>) -> Self {
        debug_assert_eq!(pixels.len(), size.element_product() as usize);
        Self { size, pixels }
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.size.x, self.size.y)
    }
}

/// Decodes an image file whose sides are at most `most_side`, in the file's own pixel format.
pub(crate) fn decoded(bytes: &[u8], most_side: u32) -> Result<DynamicImage, ImageError> {
    use ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};

    let refused = |cause: &str| Err(ImageError::Decode(cause.into()));
    let format = match image::guess_format(bytes) {
        Ok(Jpeg) if !is_whole_jpeg(bytes) => return refused("the JPEG image is cut short"),
        Ok(WebP) if !cfg!(feature = "webp") => {
            return refused("it is a WebP image, which needs the `webp` feature");
        }
        Ok(format @ (Png | Jpeg | Gif | Bmp | WebP)) => format,
        _ => return refused("it is not a PNG, JPEG, GIF, BMP or WebP image"),
    };

    // The decoder's default memory limit is too low for the largest image that is allowed.
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(u64::from(Image::MAX_SIDE).pow(2) * 4);
    reader.limits(limits);

    // The header gives the size, which is checked before any pixels are decoded.
    let damaged = |cause| ImageError::Decode(format!("the image is damaged or cut short ({cause})"));
    let decoder = reader.into_decoder().map_err(damaged)?;
    let size = decoder.dimensions().into();
    check_size(size, most_side)?;

    DynamicImage::from_decoder(decoder).map_err(damaged)
}

/// Returns whether a JPEG file has its end marker, by walking its segments. The decoder cannot tell, because it
/// silently fills in what is missing.
fn is_whole_jpeg(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match bytes {
            [0xff, 0xd9, ..] => return true,
            // A segment may hold a thumbnail with an end of its own. The other markers have no length.
            [0xff, 0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, rest @ ..] => rest,
            [] => return false,
        };
    }
}

/// Returns an error unless each side of `size` is from 1 to `limit`.
pub(crate) fn check_size(size: UVec2, limit: u32) -> Result<(), ImageError> {
    if size.min_element() == 0 || size.max_element() > limit {
        return Err(ImageError::Size { size, limit });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::uvec2;

    #[test]
    fn a_png_keeps_every_pixel_and_a_truncated_one_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("ramp.png");
        let image =
            Image::from_fn(uvec2(7, 5), |x, y| Color::rgba(x as u8, y as u8, 9, x as u8 * 40)).unwrap();
        image.save_png(&path).unwrap();
        assert_eq!(Image::load(&path).unwrap(), image);

        std::fs::write(&path, &std::fs::read(&path).unwrap()[..50]).unwrap();
        assert!(Image::load(&path).unwrap_err().to_string().contains("ramp.png"));
    }

    #[test]
    fn sizes_are_checked_before_anything_is_allocated() {
        for size in [uvec2(0, 4), uvec2(u32::MAX, u32::MAX)] {
            assert!(matches!(Image::from_fn(size, |_, _| unreachable!()), Err(ImageError::Size { .. })));
        }
        let error = Image::from_rgba(uvec2(2, 2), &[0; 15]).unwrap_err();
        assert_eq!(error.to_string(), "2x2 RGBA pixels take 16 bytes, but 15 were given");
    }
}
