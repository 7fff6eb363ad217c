//! The public height map: making one, and reading and editing its samples.

use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use glam::{UVec2, uvec2};
use image::DynamicImage;

use super::storage::{CHUNK_SAMPLES, SIDE, Storage, UNPAINTED, index, places};
use crate::{
    math::{d2::PixelRect, d3::Aabb},
    resources::image::{ImageError, decoded},
};

/// A grid of ground heights, with four painted layers and holes, for [`DrawList3d::terrain`](crate::d3::DrawList3d::terrain).
///
/// The sample in column `x` and row `z` is at the point `(x, height, z)`. Between the samples, each square cell is two
/// flat triangles. A map takes four bytes for each sample, and four more where it is painted.
///
/// Clones are cheap. An edit changes one clone alone, and copies only the chunks of 32 by 32 samples that it touches.
///
/// ```
/// use fanlight_render::{d3::HeightMap, glam::{uvec2, vec2}};
///
/// let ramp = HeightMap::from_fn(uvec2(65, 65), |x, _z| x as f32 * 0.1)?;
/// assert_eq!(ramp.height_at(vec2(5.0, 20.5)), Some(0.5));
/// # Ok::<(), fanlight_render::d3::HeightMapError>(())
/// ```
#[derive(Clone)]
pub struct HeightMap(pub(super) Arc<Storage>);

/// The data at one point of a [`HeightMap`]'s grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeightSample {
    /// The height of the ground.
    pub height: f32,
    /// The weight of each of the four layers. Only their proportions matter. A new map has only its first layer.
    pub weights: [u8; 4],
    /// Whether there is no ground in the cell between this sample and the next ones along x and z.
    pub is_hole: bool,
}

/// An error in making a [`HeightMap`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum HeightMapError {
    /// A side has fewer than 2 samples, or more than [`HeightMap::MAX_SIDE`].
    #[error("a height map cannot have {}x{} samples: each side must be from 2 to {}", .0.x, .0.y, HeightMap::MAX_SIDE)]
    Size(UVec2),
    /// The height of the sample in this column and row is a NaN or an infinity.
    #[error("the height of the sample at {0} is not finite")]
    NotFinite(UVec2),
    /// The data is damaged, or is not in a supported format. The string gives the cause.
    #[error("{0}")]
    Decode(String),
}

impl HeightMap {
    /// The most samples along a side of a map.
    pub const MAX_SIDE: u32 = 8193;

    /// Creates a map of `size` samples along x and z, by calling `height(x, z)` for each.
    ///
    /// # Errors
    /// If a side is under 2 or over [`MAX_SIDE`](Self::MAX_SIDE), or a height is not finite.
    pub fn from_fn(size: UVec2, mut height: impl FnMut(u32, u32) -> f32) -> Result<Self, HeightMapError> {
        let mut storage = Self::flat_storage(size)?;
        let whole = PixelRect::from_size(size);

        for place in places(PixelRect::from_size(storage.chunks.size)) {
            let mut heights = [0.0; CHUNK_SAMPLES];
            for sample in places(PixelRect::between(place * SIDE, (place + 1) * SIDE).intersection(whole)) {
                let given = Some(height(sample.x, sample.y)).filter(|given| given.is_finite());
                heights[index(sample)] = given.ok_or(HeightMapError::NotFinite(sample))?;
            }
            storage.chunks.get_mut(place).heights = Arc::new(heights);
        }

        storage.summarize(whole);
        Ok(Self(Arc::new(storage)))
    }

    /// Decodes an image file, with a sample for each pixel. Black is a height of 0, white is 1, and the image's top row is
    /// at z = 0. A 16-bit PNG keeps all its bits. A colored image gives its brightness.
    ///
    /// # Errors
    /// If the bytes are not an image that [`Image::decode`](crate::Image::decode) reads, or a side is under 2 or over
    /// [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn decode(bytes: &[u8]) -> Result<Self, HeightMapError> {
        let image = decoded(bytes, Self::MAX_SIDE).map_err(|error| match error {
            ImageError::Size { size, .. } => HeightMapError::Size(size),
            other => HeightMapError::Decode(other.to_string()),
        });
        let grays = DynamicImage::into_luma16(image?);
        Self::from_fn(grays.dimensions().into(), |x, z| f32::from(grays[(x, z)].0[0]) / f32::from(u16::MAX))
    }

    pub(super) fn flat_storage(size: UVec2) -> Result<Storage, HeightMapError> {
        let fits = size.min_element() >= 2 && size.max_element() <= Self::MAX_SIDE;
        if fits { Ok(Storage::flat(size)) } else { Err(HeightMapError::Size(size)) }
    }

    /// Returns the number of samples along x and z.
    pub fn size(&self) -> UVec2 {
        self.0.size
    }

    /// Returns the box around the ground.
    pub fn bounds(&self) -> Aabb {
        self.bounds_of(self.0.root())
    }

    /// Returns the sample in column `x` and row `z`, or `None` if that is outside the map.
    pub fn sample(&self, x: u32, z: u32) -> Option<HeightSample> {
        let sample = uvec2(x, z);
        let chunk = sample.cmplt(self.size()).all().then(|| self.0.chunk_of(sample))?;
        Some(HeightSample {
            height: chunk.heights[index(sample)],
            weights: chunk.weights_of(sample),
            is_hole: chunk.is_hole(sample),
        })
    }

    /// Calls `change(x, z, sample)` for each sample of the map in `area`, row by row. A height that is not finite, and
    /// weights that are all zero, leave the old values in place. Only the patches that change are uploaded again.
    pub fn edit(&mut self, area: PixelRect, mut change: impl FnMut(u32, u32, &mut HeightSample)) {
        let mut changed = None::<PixelRect>;

        for sample in places(area.intersection(PixelRect::from_size(self.size()))) {
            let Some(old) = self.sample(sample.x, sample.y) else { continue };
            let mut new = old;
            change(sample.x, sample.y, &mut new);

            if new != old {
                self.store(sample, old, new);
                let own = PixelRect::between(sample, sample + 1);
                changed = Some(changed.map_or(own, |area| area.union(own)));
            }
        }

        if let Some(changed) = changed {
            Arc::make_mut(&mut self.0).summarize(changed);
        }
    }

    /// Writes the parts of a sample that differ, so that the chunk goes on sharing the others.
    fn store(&mut self, sample: UVec2, old: HeightSample, new: HeightSample) {
        let is_cell = (sample + 1).cmplt(self.size()).all();
        let chunk = Arc::make_mut(&mut self.0).chunks.get_mut(sample / SIDE);

        if new.height != old.height && new.height.is_finite() {
            Arc::make_mut(&mut chunk.heights)[index(sample)] = new.height;
        }
        if new.weights != old.weights && new.weights != [0; 4] {
            let weights = chunk.weights.get_or_insert_with(|| Arc::new([UNPAINTED; CHUNK_SAMPLES]));
            Arc::make_mut(weights)[index(sample)] = new.weights;
        }
        if new.is_hole != old.is_hole && is_cell {
            Arc::make_mut(chunk.holes.get_or_insert_default())[(sample.y % SIDE) as usize] ^=
                1 << (sample.x % SIDE);
        }
    }

    /// Returns a hash of the size and the samples, which equal maps share.
    pub(crate) fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.size(), self.0.summary(self.0.root()).hash).hash(&mut hasher);
        hasher.finish()
    }

    /// Returns the address that the map's clones share until one is edited.
    #[cfg(feature = "saves")]
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }
}

impl PartialEq for HeightMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.key() == other.key()
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightMap({}x{})", self.size().x, self.size().y)
    }
}
