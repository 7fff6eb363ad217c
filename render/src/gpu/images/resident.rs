//! Tracks which version of an image the GPU has, and produces the pixels that bring it up to date.

use std::sync::Arc;

use glam::UVec2;

use crate::{
    base::weak::WeakHandle,
    list::d2::ImageSource,
    math::d2::PixelRect,
    resources::{
        text::{Glyph, Letterform},
        texture::Texture,
    },
};

/// The record of one image that is on the GPU.
pub(in crate::gpu) struct ResidentImage {
    origin: ImageOrigin,
    pub(in crate::gpu) size: UVec2,
    /// The version of the pixels that were last uploaded, if any have been.
    version: Option<u64>,
    /// The last frame that used the image.
    pub(in crate::gpu) last_frame: u64,
}

/// The source of an image's pixels. A texture is held weakly, so that the game can drop it.
enum ImageOrigin {
    Texture(WeakHandle<Texture>),
    Glyph(Glyph, Arc<Letterform>),
}

/// Premultiplied pixels, row by row, for an area of an image.
pub(in crate::gpu) struct Patch {
    pub(in crate::gpu) area: PixelRect,
    pub(in crate::gpu) pixels: Vec<[u8; 4]>,
}

impl ResidentImage {
    pub(in crate::gpu) fn new(source: &ImageSource, frame: u64) -> Self {
        let origin = match source {
            ImageSource::Texture(texture) | ImageSource::Mipmaps(texture) => {
                ImageOrigin::Texture(texture.downgrade())
            }
            ImageSource::Glyph(glyph, form) => ImageOrigin::Glyph(*glyph, Arc::clone(form)),
        };
        Self { origin, size: source.size(), version: None, last_frame: frame }
    }

    pub(in crate::gpu) fn is_glyph(&self) -> bool {
        matches!(self.origin, ImageOrigin::Glyph(..))
    }

    /// Returns whether the game has dropped the texture.
    pub(in crate::gpu) fn is_dropped(&self) -> bool {
        matches!(&self.origin, ImageOrigin::Texture(texture) if texture.upgrade().is_none())
    }

    /// Returns whether the GPU's copy is older than `source`, the image that this record was made from.
    pub(in crate::gpu) fn is_behind(&self, source: &ImageSource) -> bool {
        self.version != Some(source.texture().map_or(0, Texture::version))
    }

    /// Marks the whole image as missing from the GPU.
    pub(in crate::gpu) fn forget(&mut self) {
        self.version = None;
    }

    /// Returns the pixels that the GPU lacks, if any, and marks them as uploaded.
    pub(in crate::gpu) fn catch_up(&mut self) -> Option<Patch> {
        match &self.origin {
            ImageOrigin::Glyph(glyph, form) => {
                let patch = || Patch { area: PixelRect::from_size(self.size), pixels: glyph.rasterize(form) };
                self.version.replace(0).is_none().then(patch)
            }
            ImageOrigin::Texture(texture) => {
                let changes = texture.upgrade()?.changes_since(self.version);
                if changes.image.size() != self.size || self.version == Some(changes.version) {
                    return None;
                }

                self.version = Some(changes.version);
                Some(Patch { area: changes.area, pixels: changes.image.premultiplied(changes.area) })
            }
        }
    }
}

impl Patch {
    /// Returns the next mipmap level of a whole image.
    ///
    /// Each texel is the mean of the texels that it covers, so an odd side loses no row.
    pub(in crate::gpu) fn halved(&self) -> Self {
        self.halved_as(|texel| texel.map(u16::from), |mean| mean.map(|channel| channel as u8))
    }

    /// Returns the next mipmap level, averaging the values that `decode` gives and converting back with `encode`.
    pub(in crate::gpu) fn halved_as(
        &self,
        decode: impl Fn([u8; 4]) -> [u16; 4],
        encode: impl Fn([u16; 4]) -> [u8; 4],
    ) -> Self {
        let from = self.area.size();
        let to = (self.area.size() / 2).max(UVec2::ONE);

        // Along one axis: each source texel under output texel `index`, and the length of the overlap, in units that
        // make a source texel `to` long.
        let covered = |index: u32, from: u32, to: u32| {
            let start = index * from;
            let end = (index + 1) * from;
            (start / to..end.div_ceil(to))
                .map(move |it| (it, u64::from(end.min((it + 1) * to) - start.max(it * to))))
        };

        let mean = |index: u32| {
            let mut sums = [0; 4];
            let whole = u64::from(from.element_product());
            for (y, height) in covered(index / to.x, from.y, to.y) {
                for (x, width) in covered(index % to.x, from.x, to.x) {
                    let texel = decode(self.pixels[(y * from.x + x) as usize]);
                    sums.iter_mut()
                        .zip(texel)
                        .for_each(|(sum, channel)| *sum += u64::from(channel) * width * height);
                }
            }
            encode(sums.map(|sum: u64| ((sum + whole / 2) / whole) as u16))
        };

        Self { area: PixelRect::from_size(to), pixels: (0..to.element_product()).map(mean).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halving_an_odd_side_shares_its_middle_texel() {
        let row =
            Patch { area: PixelRect::new(0, 0, 5, 1), pixels: [250, 0, 100, 0, 0].map(|it| [it; 4]).into() };
        assert_eq!(row.halved().pixels, [[120; 4], [20; 4]]);
        assert_eq!(row.halved().halved().pixels, [[70; 4]]);
    }
}
