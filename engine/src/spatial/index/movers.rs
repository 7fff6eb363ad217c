//! The tier for moving entries: flat arrays that are cheap to change and are scanned whole.

use fanlight_render::internal::prefetch::prefetch_beyond;

use super::{
    Extent,
    bvh::Bvh,
    demand::Accelerators,
    hash_grid::{HashGrid, SizeClass},
};
use crate::spatial::space::{Bounds, Volume};

/// The number of movers that are tested together. Hits fall at random, so a branch on each test would mostly be
/// mispredicted. The tests of a block are gathered into a mask instead.
const BLOCK: usize = u64::BITS as usize;

/// The position at which an entry was last found among the movers.
///
/// Ids are scattered, so in a large world looking one up is a cache miss. With a hint that is still right, as hints
/// nearly always are, moving an entry touches only the movers' own arrays.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Hint(pub(super) u32);

/// A moving entry, gathered from the arrays.
#[derive(Clone, Copy)]
pub(super) struct Mover<B> {
    pub(super) id: u32,
    pub(super) extent: Extent<B>,
    /// The tick in which the extent last changed.
    pub(super) changed: u32,
}

/// The fields of a mover that a search does not read.
#[derive(Clone, Copy)]
struct Detail<B> {
    bounds: B,
    allowance: u32,
    changed: u32,
}

/// The moving entries, in parallel arrays so that a search loads only reaches and ids.
#[derive(Clone)]
pub(super) struct Movers<B> {
    reaches: Vec<B>,
    ids: Vec<u32>,
    details: Vec<Detail<B>>,
    /// A tree and grids of the movers' bounds. Every method that can change a mover discards them.
    accelerators: Accelerators<B>,
}

impl<B: Bounds> Movers<B> {
    pub(super) fn new() -> Self {
        Self { reaches: Vec::new(), ids: Vec::new(), details: Vec::new(), accelerators: Accelerators::new() }
    }

    /// Counts a query that would cost as much as scanning `work` movers, and returns a tree of the movers' bounds if
    /// the query should use one.
    #[inline]
    pub(super) fn tree(&self, work: usize) -> Option<&Bvh<B>> {
        self.accelerators.tree(work, self.all_bounds())
    }

    /// Counts a query of `area` that would cost as much as scanning `work` movers, and returns a grid of the movers'
    /// bounds if the query should use one.
    #[inline]
    pub(super) fn grid(&self, area: B, work: usize) -> Option<&HashGrid<B>> {
        self.accelerators.grid(SizeClass::of(area)?, work, self.all_bounds())
    }

    #[inline]
    fn all_bounds(&self) -> impl ExactSizeIterator<Item = (u32, B)> + Clone {
        self.ids.iter().zip(&self.details).map(|(&id, detail)| (id, detail.bounds))
    }

    pub(super) fn end_tick(&mut self) {
        self.accelerators.end_tick(self.len());
    }

    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> Mover<B> {
        let Detail { bounds, allowance, changed } = self.details[at];
        Mover { id: self.ids[at], extent: Extent { bounds, reach: self.reaches[at], allowance }, changed }
    }

    pub(super) fn id(&self, at: usize) -> Option<u32> {
        self.ids.get(at).copied()
    }

    /// Swaps two movers, and returns the id of the mover that was at `first`.
    pub(super) fn swap(&mut self, first: usize, second: usize) -> u32 {
        self.reaches.swap(first, second);
        self.details.swap(first, second);
        self.ids.swap(first, second);
        self.ids[second]
    }

    /// Appends a mover, and returns its position.
    pub(super) fn push(&mut self, Mover { id, extent, changed }: Mover<B>) -> u32 {
        self.accelerators.discard();
        self.reaches.push(extent.reach);
        self.ids.push(id);
        self.details.push(Detail { bounds: extent.bounds, allowance: extent.allowance, changed });
        self.ids.len() as u32 - 1
    }

    /// Borrows all movers, to change them in place during `tick`.
    #[inline]
    pub(super) fn stretch(&mut self, tick: u32) -> Stretch<'_, B> {
        self.accelerators.discard();
        Stretch { first: 0, tick, reaches: &mut self.reaches, ids: &self.ids, details: &mut self.details }
    }

    /// Removes the mover at `at`. Returns the id of the mover that has taken that position, if any has.
    pub(super) fn swap_remove(&mut self, at: usize) -> Option<u32> {
        self.accelerators.discard();
        self.reaches.swap_remove(at);
        self.details.swap_remove(at);
        self.ids.swap_remove(at);
        self.ids.get(at).copied()
    }

    /// Appends the id of each mover whose reach passes `test`.
    #[inline]
    pub(super) fn search(&self, test: impl Fn(B) -> bool, found: &mut Vec<u32>) {
        for (reaches, ids) in self.reaches.chunks(BLOCK).zip(self.ids.chunks(BLOCK)) {
            prefetch_beyond(reaches);
            append_hits(mask_of(reaches, &test), ids, found);
        }
    }

    /// Appends the id of each mover whose reach passes both of the tests of `volume`.
    #[inline]
    pub(super) fn search_volume(&self, volume: &impl Volume<B>, found: &mut Vec<u32>) {
        let closer = volume.closer_test();
        for (reaches, ids) in self.reaches.chunks(BLOCK).zip(self.ids.chunks(BLOCK)) {
            prefetch_beyond(reaches);
            let mut hits = match reaches.try_into() {
                Ok(block) => volume.touches_each(block),
                Err(_) => mask_of(reaches, |reach| volume.touches(reach)),
            };

            if let Some(closer) = &closer {
                let mut untested = hits;
                while untested != 0 {
                    let at = untested.trailing_zeros();
                    hits ^= u64::from(!closer(reaches[at as usize])) << at;
                    untested &= untested - 1;
                }
            }
            append_hits(hits, ids, found);
        }
    }
}

/// Returns a mask in which bit `n` is set if box `n` of a block passes `test`.
#[inline(always)]
fn mask_of<B: Copy>(reaches: &[B], test: impl Fn(B) -> bool) -> u64 {
    reaches.iter().rev().fold(0, |hits, &reach| hits << 1 | u64::from(test(reach)))
}

/// Appends the ids of a block whose bits are set in `hits`.
#[inline(always)]
fn append_hits(mut hits: u64, ids: &[u32], found: &mut Vec<u32>) {
    if hits == u64::MAX {
        return found.extend_from_slice(ids);
    }

    // `x & (x - 1)` clears the lowest set bit, so the loop visits only the hits.
    while hits != 0 {
        found.push(ids[hits.trailing_zeros() as usize]);
        hits &= hits - 1;
    }
}

/// A mutable range of consecutive movers, which one worker can change while other workers change the rest.
pub(crate) struct Stretch<'a, B> {
    /// The position of the range's first mover among all movers.
    first: usize,
    tick: u32,
    reaches: &'a mut [B],
    ids: &'a [u32],
    details: &'a mut [Detail<B>],
}

impl<B: Bounds> Stretch<'_, B> {
    /// Splits the range into the movers before `hint` and the rest.
    pub(crate) fn split(self, hint: Hint) -> (Self, Self) {
        let Self { first, tick, reaches, ids, details } = self;
        let at = (hint.0 as usize).saturating_sub(first).min(ids.len());

        let (head_reaches, tail_reaches) = reaches.split_at_mut(at);
        let (head_ids, tail_ids) = ids.split_at(at);
        let (head_details, tail_details) = details.split_at_mut(at);

        let head = Self { first, tick, reaches: head_reaches, ids: head_ids, details: head_details };
        let tail =
            Self { first: first + at, tick, reaches: tail_reaches, ids: tail_ids, details: tail_details };
        (head, tail)
    }

    /// Returns the range with slices that the compiler knows to be equally long, so that it checks the bounds of only
    /// one.
    #[inline(always)]
    pub(crate) fn evened(self) -> Self {
        let count = self.ids.len();
        Self { reaches: &mut self.reaches[..count], details: &mut self.details[..count], ..self }
    }

    /// Sets the extent of `id` and returns true, if `hint` is its position in this range and its allowance is
    /// unchanged. Otherwise changes nothing and returns false.
    #[inline(always)]
    pub(crate) fn try_change(&mut self, id: u32, extent: Extent<B>, hint: Hint) -> bool {
        // A hint before the range wraps around to a huge position, so one check covers both ends.
        let at = (hint.0 as usize).wrapping_sub(self.first);
        let Some(&found) = self.ids.get(at) else { return false };

        // Callers mostly go through the movers in order, so the ones that follow are needed next.
        let reach = &mut self.reaches[at];
        let detail = &mut self.details[at];
        prefetch_beyond(reach);
        prefetch_beyond(detail);

        // A new allowance must be counted by the index, which a worker cannot reach. An equal extent must leave
        // `changed` alone, or the entry would never come to rest.
        let fits = found == id && detail.allowance == extent.allowance;
        if fits && !(reach.same(extent.reach) && detail.bounds.same(extent.bounds)) {
            *reach = extent.reach;
            detail.bounds = extent.bounds;
            detail.changed = self.tick;
        }
        fits
    }
}
