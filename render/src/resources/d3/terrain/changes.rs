//! The differences between two height maps, as bytes that a file can hold.

use std::{array, sync::Arc};

use glam::UVec2;

use super::{
    height_map::{HeightMap, HeightMapError},
    storage::{CHUNK_SAMPLES, Chunk, SIDE, UNPAINTED, places},
};
use crate::math::d2::PixelRect;

/// The new data of one chunk of 32 by 32 samples, row by row. A list that has not changed is empty.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ChunkChange {
    /// The chunk's column and row.
    pub place: UVec2,
    /// Each height, as a little-endian `f32`.
    #[cfg_attr(feature = "saves", serde(with = "serde_bytes"))]
    pub heights: Vec<u8>,
    /// The four weights of each sample.
    #[cfg_attr(feature = "saves", serde(with = "serde_bytes"))]
    pub weights: Vec<u8>,
    /// A little-endian `u32` for each row, with a bit for each cell that is a hole.
    #[cfg_attr(feature = "saves", serde(with = "serde_bytes"))]
    pub holes: Vec<u8>,
}

impl HeightMap {
    /// Returns the chunks that differ from those of `base`, which has the same size, or else from flat ground.
    pub(crate) fn changes_since(&self, base: Option<&Self>) -> Vec<ChunkChange> {
        let flat = Chunk::flat();
        let change = |place| {
            let new = self.0.chunks.get(place);
            let old = base.map_or(&flat, |base| base.0.chunks.get(place));
            let mut change = ChunkChange { place, ..ChunkChange::default() };

            if !Arc::ptr_eq(&new.heights, &old.heights) && new.heights != old.heights {
                change.heights.extend(new.heights.iter().flat_map(|height| height.to_le_bytes()));
            }
            if new.weights != old.weights {
                change
                    .weights
                    .extend(new.weights.as_deref().unwrap_or(&[UNPAINTED; CHUNK_SAMPLES]).as_flattened());
            }
            if new.holes != old.holes {
                change
                    .holes
                    .extend(new.holes.as_deref().unwrap_or(&[0; _]).iter().flat_map(|row| row.to_le_bytes()));
            }
            [&change.heights, &change.weights, &change.holes]
                .iter()
                .any(|list| !list.is_empty())
                .then_some(change)
        };
        places(PixelRect::from_size(self.0.chunks.size)).filter_map(change).collect()
    }

    /// Returns `base`, or else flat ground of this `size`, with `changes` applied.
    pub(crate) fn with_changes(
        base: Option<&Self>,
        size: UVec2,
        changes: &[ChunkChange],
    ) -> Result<Self, HeightMapError> {
        let mut storage = base.map_or_else(|| Self::flat_storage(size), |base| Ok((*base.0).clone()))?;
        let whole = PixelRect::from_size(storage.size);

        for ChunkChange { place, heights, weights, holes } in changes {
            let damaged = |cause: &str| HeightMapError::Decode(format!("the chunk at {place} {cause}"));
            if place.cmpge(storage.chunks.size).any() {
                return Err(damaged("is outside the map"));
            }
            let chunk = storage.chunks.get_mut(*place);

            if let Some(heights) = words::<CHUNK_SAMPLES>(heights).map_err(damaged)? {
                chunk.heights = Arc::new(heights.map(f32::from_le_bytes));
            }
            if let Some(weights) = words(weights).map_err(damaged)? {
                chunk.weights = Some(Arc::new(weights.map(|it| if it == [0; 4] { UNPAINTED } else { it })));
            }
            if let Some(holes) = words(holes).map_err(damaged)? {
                chunk.holes = Some(Arc::new(holes.map(u32::from_le_bytes)));
            }
            if !chunk.heights.iter().all(|height| height.is_finite()) {
                return Err(damaged("has a height that is not finite"));
            }
        }

        match base {
            Some(_) => changes.iter().for_each(|ChunkChange { place, .. }| {
                storage.summarize(PixelRect::between(place * SIDE, (place + 1) * SIDE).intersection(whole));
            }),
            None => storage.summarize(whole),
        }
        Ok(Self(Arc::new(storage)))
    }
}

/// Cuts `bytes` into `COUNT` groups of four, or returns `None` if there are no bytes.
fn words<const COUNT: usize>(bytes: &[u8]) -> Result<Option<[[u8; 4]; COUNT]>, &'static str> {
    match bytes.len() {
        0 => Ok(None),
        length if length == 4 * COUNT => Ok(Some(array::from_fn(|number| bytes.as_chunks().0[number]))),
        _ => Err("has a list of the wrong length"),
    }
}
