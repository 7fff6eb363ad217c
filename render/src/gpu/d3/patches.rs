//! The GPU's copies of the patches of terrain that views have lately drawn.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::meshes::ResidentMesh;

/// The number of patches that are kept although the last frame did not draw them, so that a camera that turns back finds
/// them. They take about 20 MB.
const MOST_SPARE: usize = 256;

/// A cache of patches by their keys. A height map has far more patches than are ever in sight, so the least recently
/// drawn are dropped.
#[derive(Default)]
pub(super) struct Patches {
    /// Each patch, with the frame in which it was last drawn.
    cache: FxHashMap<u64, (Arc<ResidentMesh>, u64)>,
    frame: u64,
    /// The number of patches that have been uploaded.
    pub(super) uploads: usize,
}

impl Patches {
    pub(super) fn begin_frame(&mut self) {
        let spare =
            || self.cache.iter().map(|(key, (_, frame))| (*frame, *key)).filter(|it| it.0 < self.frame);
        if spare().count() > MOST_SPARE {
            // Dropping more than is needed leaves the next frames nothing to sort.
            let mut oldest_first = Vec::from_iter(spare());
            oldest_first.sort_unstable();
            for (_, key) in &oldest_first[..oldest_first.len() - MOST_SPARE * 3 / 4] {
                self.cache.remove(key);
            }
        }
        self.frame += 1;
    }

    /// Returns the patch with this key, which `upload` makes if it is not on the GPU.
    pub(super) fn get(&mut self, key: u64, upload: impl FnOnce() -> ResidentMesh) -> Arc<ResidentMesh> {
        let (resident, frame) = self.cache.entry(key).or_insert_with(|| {
            self.uploads += 1;
            (Arc::new(upload()), 0)
        });
        *frame = self.frame;
        Arc::clone(resident)
    }
}
