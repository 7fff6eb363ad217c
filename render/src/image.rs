use std::{
    fmt, fs,
    io::Cursor,
    path::{Path, PathBuf},
};

use glam::UVec2;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader, Limits, codecs::png::PngEncoder};

use crate::{Color, PixelRect};

/// Pixels in main memory, row by row from the top left. An image is never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    size: UVec2,
    pixels: Vec<Color>,
}

/// Why an image could not be made, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is zero or over the limit.
    #[error("an image of {}x{} pixels cannot be used here: each side must be from 1 to {limit}", size.x, size.y)]
    Size {
        /// The size asked for.
        size: UVec2,
        /// The longest side allowed.
        limit: u32,
    },
    /// The bytes do not match the size.
    #[error("{}x{} RGBA pixels take {} bytes, but {given} were given", size.x, size.y, size.x * size.y * 4)]
    Length {
        /// The size asked for.
        size: UVec2,
        /// The number of bytes given.
        given: usize,
    },
    /// The file is missing, damaged, too large or not a PNG.
    #[error("cannot read the image {}: {cause}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The file could not be written.
    #[error("cannot write the image {}: {cause}", path.display())]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: String,
    },
}

impl Image {
    /// The longest side, in pixels.
    pub const MAX_SIDE: u32 = 16_384;

    /// Asks `pixel` for the color at each `(x, y)`.
    ///
    /// # Errors
    /// If a side is zero or over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn from_fn(size: UVec2, mut pixel: impl FnMut(u32, u32) -> Color) -> Result<Self, ImageError> {
        check_size(size, Self::MAX_SIDE)?;
        Ok(Self { size, pixels: (0..size.x * size.y).map(|i| pixel(i % size.x, i / size.x)).collect() })
    }

    /// Copies four bytes a pixel: red, green, blue and straight alpha.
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

    /// Reads a PNG file.
    ///
    /// # Errors
    /// If the file is missing or damaged, or a side is over [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn load_png(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        let path = path.as_ref();
        let failed =
            |cause: &dyn fmt::Display| ImageError::Read { path: path.into(), cause: cause.to_string() };
        let bytes = fs::read(path).map_err(|cause| failed(&cause))?;
        let mut limits = Limits::default();
        limits.max_image_width = Some(Self::MAX_SIDE);
        limits.max_image_height = Some(Self::MAX_SIDE);
        limits.max_alloc = Some(u64::from(Self::MAX_SIDE).pow(2) * 4);
        let mut reader = ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        reader.limits(limits);
        let decoded = reader.decode().map_err(|cause| failed(&cause))?.into_rgba8();
        Self::from_rgba(decoded.dimensions().into(), &decoded)
    }

    /// Writes a PNG file. Equal images give equal bytes.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        let path = path.as_ref();
        let failed =
            |cause: &dyn fmt::Display| ImageError::Write { path: path.into(), cause: cause.to_string() };
        let mut bytes = Vec::new();
        PngEncoder::new(&mut bytes)
            .write_image(
                bytemuck::cast_slice(&self.pixels),
                self.size.x,
                self.size.y,
                ExtendedColorType::Rgba8,
            )
            .map_err(|cause| failed(&cause))?;
        fs::write(path, bytes).map_err(|cause| failed(&cause))
    }

    /// Width and height in pixels.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Every pixel, row by row.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// One pixel.
    ///
    /// # Panics
    /// If it is outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        assert!(x < self.size.x && y < self.size.y, "pixel ({x}, {y}) is outside {self:?}");
        self.pixels[(y * self.size.x + x) as usize]
    }

    /// A copy of the part inside `area`, if any is.
    pub fn cropped(&self, area: PixelRect) -> Option<Self> {
        let area = area.intersection(PixelRect::from_size(self.size));
        Self::from_fn(area.size(), |x, y| self.pixel(area.x + x, area.y + y)).ok()
    }

    /// For pixels whose size the caller has checked.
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
        assert_eq!(Image::load_png(&path).unwrap(), image);

        fs::write(&path, &fs::read(&path).unwrap()[..50]).unwrap();
        assert!(Image::load_png(&path).unwrap_err().to_string().contains("ramp.png"));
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
