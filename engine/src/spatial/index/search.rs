//! Searches of both tiers of the index. Each replaces the contents of `found`, so that callers can reuse the buffer.

use fanlight_render::internal::prefetch::prefetch;

use super::{Bvh, Extent, Index, padding};
use crate::spatial::space::{Bounds, Volume};

/// The number of movers, which lie in one array, that are tested in the time of one entry looked up by its id.
const MOVERS_PER_LOOKUP: usize = 4;
/// A view may be padded for an allowance this many pixels too large. Drawing the few extra objects costs less than
/// testing every object again.
const HARMLESS_PADDING: u32 = 1;
/// A list of no more ids than this is never worth a search.
const FEW: usize = 16;

/// The entries that a search is for. A search may find other entries as well.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    /// The length of a list of ids that the caller could test instead of searching, or `usize::MAX` if it has none.
    pub(crate) listed: usize,
    /// The group that the entries are in, and a number that is at least the size of that whole group.
    pub(crate) group: Option<(u8, usize)>,
}

/// An index with its movers narrowed to a few, for many searches within one area.
pub(crate) struct Narrowed<'a, B: Bounds> {
    index: &'a Index<B>,
    movers: Bvh<B>,
}

impl<B: Bounds> Narrowed<'_, B> {
    /// Fills `found` with the ids of the entries whose bounds share a point with `area`.
    pub(crate) fn overlapping(&self, area: B, found: &mut Vec<u32>) {
        let test = move |bounds| area.overlaps(bounds);
        found.clear();
        self.index.resting.search(test, usize::MAX, found);
        self.index.retain_by_bounds(test, found);
        self.movers.search(test, usize::MAX, found);
    }
}

impl<B: Bounds> Index<B> {
    /// Fills `found` with the ids of the entries that may paint inside `volume`.
    pub(crate) fn visible(&self, volume: &impl Volume<B>, found: &mut Vec<u32>) {
        // The tiers test only reaches, so the search uses the padding of the entry that needs the most.
        let largest = self.allowances.last_key_value().map_or(0, |(&largest, _)| largest);
        let widest = volume.padded(padding(largest));
        self.search_volume(&widest, found);

        // That finds too many of the entries with much smaller allowances, so each hit is tested again with its own.
        if largest - self.smallest_allowance() > HARMLESS_PADDING {
            let shows = |Extent { reach, allowance, .. }| {
                let volume = volume.padded(padding(allowance));
                volume.touches(reach) && volume.closer_test().is_none_or(|test| test(reach))
            };

            // Ids are scattered, so prefetching lets their cache misses overlap.
            found.iter().for_each(|&id| prefetch(&self.entries, id));
            found.retain(|&id| self.extent(id).is_some_and(shows));
        }
    }

    /// Scans the movers once, and returns the index with only those that reach `area` and that `keep` accepts.
    pub(crate) fn narrowed(&self, area: B, keep: impl Fn(u32) -> bool) -> Narrowed<'_, B> {
        let mut ids = Vec::new();
        self.movers.search(move |reach| area.overlaps(reach), &mut ids);

        let kept = ids.into_iter().filter(|&id| keep(id));
        Narrowed { index: self, movers: Bvh::new(kept.filter_map(|id| Some((id, self.extent(id)?.bounds)))) }
    }

    /// Fills `found` with the ids of the entries in `scope` whose bounds pass `test`, and perhaps with others that pass.
    ///
    /// Returns false instead, with `found` incomplete, if testing the caller's own list is quicker. If `test` passes a
    /// box, that box must overlap `area`, and `test` must pass any box around it, since it also prunes the trees.
    pub(crate) fn matching(
        &self,
        area: B,
        test: impl Fn(B) -> bool + Copy,
        scope: Scope,
        found: &mut Vec<u32>,
    ) -> bool {
        found.clear();
        if scope.listed <= FEW {
            return false;
        }

        let (has_resting, has_movers) = match scope.group {
            Some((group, size)) => {
                let resting = self.resting_in_group[usize::from(group)] as usize;
                (resting > 0, resting < size)
            }
            None => (true, true),
        };

        let list_work = scope.listed.saturating_mul(MOVERS_PER_LOOKUP);
        let work = list_work.min(self.movers.len());
        let grid =
            has_movers.then(|| self.movers.grid(area, work)).flatten().and_then(|grid| grid.window(area));
        let tree = (has_movers && grid.is_none()).then(|| self.movers.tree(work)).flatten();
        let scans = has_movers && grid.is_none() && tree.is_none();
        if scans && list_work <= self.movers.len() {
            return false;
        }

        if has_resting && !self.resting.search(test, scope.listed, found) {
            return false;
        }
        if scans {
            self.movers.search(test, found);
        }
        self.retain_by_bounds(test, found);

        if let Some(grid) = grid {
            grid.search(test, found);
        } else if let Some(tree) = tree {
            tree.search(test, scope.listed, found);
        }
        found.len() <= scope.listed
    }

    /// Keeps the ids whose bounds pass `test`. The tiers test reaches, which can be larger than bounds.
    fn retain_by_bounds(&self, test: impl Fn(B) -> bool, found: &mut Vec<u32>) {
        found.retain(|&id| self.extent(id).is_some_and(|extent| test(extent.bounds)));
    }

    /// Fills `found` with the id of every entry, without searching the tiers.
    pub(crate) fn all(&self, found: &mut Vec<u32>) {
        found.clear();
        found.extend((0..self.entries.len() as u32).filter(|&id| self.extent(id).is_some()));
    }

    /// Returns the smallest allowance that any entry has.
    fn smallest_allowance(&self) -> u32 {
        let has_zero = self.allowances.values().sum::<usize>() < self.len();
        self.allowances.keys().next().filter(|_| !has_zero).map_or(0, |&smallest| smallest)
    }

    /// Fills `found` with the ids of the entries whose reach passes both of the tests of `volume`.
    #[inline]
    fn search_volume(&self, volume: &impl Volume<B>, found: &mut Vec<u32>) {
        found.clear();

        // The tree goes first, since its search needs an empty buffer.
        let volume = *volume;
        match volume.closer_test() {
            Some(closer) => {
                self.resting.search(move |reach| volume.touches(reach) & closer(reach), usize::MAX, found)
            }
            None => self.resting.search(move |reach| volume.touches(reach), usize::MAX, found),
        };
        self.movers.search_volume(&volume, found);
    }
}
