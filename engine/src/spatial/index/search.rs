//! Searches of both tiers of the index. Each replaces the contents of `found`, so that callers can reuse the buffer.

use fanlight_render::internal::prefetch::prefetch;

use super::{Extent, Index, padding};
use crate::spatial::space::{Bounds, Volume};

impl<B: Bounds> Index<B> {
    /// Fills `found` with the ids of the entries that may paint inside `volume`.
    pub(crate) fn visible(&self, volume: &impl Volume<B>, found: &mut Vec<u32>) {
        // The tiers test only reaches, so the search uses the padding of the entry that needs the most.
        let largest = self.allowances.last_key_value().map_or(0, |(&largest, _)| largest);
        let widest = volume.padded(padding(largest));
        self.search(move |reach| widest.touches(reach), widest.closer_test(), found);

        // That finds too many of the entries with smaller allowances, so each hit is tested again with its own.
        if largest > 0 && self.allowances[&largest] < self.len() {
            let shows = |Extent { reach, allowance, .. }| {
                let volume = volume.padded(padding(allowance));
                volume.touches(reach) && volume.closer_test().is_none_or(|test| test(reach))
            };

            // Ids are scattered, so prefetching lets their cache misses overlap.
            found.iter().for_each(|&id| prefetch(&self.entries, id));
            found.retain(|&id| self.extent(id).is_some_and(shows));
        }
    }

    /// Fills `found` with the ids of the entries whose bounds share a point with `area`.
    pub(crate) fn overlapping(&self, area: B, found: &mut Vec<u32>) {
        self.matching(move |bounds| area.overlaps(bounds), found);
    }

    /// Fills `found` with the ids of the entries whose bounds pass `test`.
    ///
    /// If `test` passes a box, it must pass any box around that one, since it also prunes the tree.
    pub(crate) fn matching(&self, test: impl Fn(B) -> bool + Copy, found: &mut Vec<u32>) {
        self.search(test, None::<fn(B) -> bool>, found);

        // The tiers test reaches, which can be larger than bounds.
        found.retain(|&id| self.extent(id).is_some_and(|extent| test(extent.bounds)));
    }

    /// Fills `found` with the id of every entry, without searching the tiers.
    pub(crate) fn all(&self, found: &mut Vec<u32>) {
        found.clear();
        found.extend((0..self.entries.len() as u32).filter(|&id| self.extent(id).is_some()));
    }

    /// Fills `found` with the ids of the entries whose reach passes both `touches` and the slower `closer`.
    #[inline]
    fn search(
        &self,
        touches: impl Fn(B) -> bool + Copy,
        closer: Option<impl Fn(B) -> bool + Copy>,
        found: &mut Vec<u32>,
    ) {
        found.clear();

        // The tree goes first, since its search needs an empty buffer.
        match closer {
            Some(closer) => self.resting.search(move |reach| touches(reach) & closer(reach), found),
            None => self.resting.search(touches, found),
        }
        self.movers.search(touches, closer, found);
    }
}
