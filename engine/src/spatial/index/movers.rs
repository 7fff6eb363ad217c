//! The tier for what moves: flat arrays that are cheap to change and are scanned whole.

use fanlight_render::prefetch::prefetch_beyond;

use super::{Extent, Hint};
use crate::spatial::space::Bounds;

#[derive(Clone, Copy)]
pub(super) struct Mover<B> {
    pub(super) id: u32,
    pub(super) extent: Extent<B>,
    /// The tick of its last change.
    pub(super) changed: u32,
}

/// What a search does not read.
#[derive(Clone, Copy)]
struct Detail<B> {
    bounds: B,
    allowance: u32,
    changed: u32,
}

pub(super) struct Movers<B> {
    reaches: Vec<B>,
    ids: Vec<u32>,
    details: Vec<Detail<B>>,
}

impl<B: Bounds> Movers<B> {
    pub(super) fn new() -> Self {
        Self { reaches: Vec::new(), ids: Vec::new(), details: Vec::new() }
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

    /// Returns the id of the one that was at `first`.
    pub(super) fn swap(&mut self, first: usize, second: usize) -> u32 {
        self.reaches.swap(first, second);
        self.details.swap(first, second);
        self.ids.swap(first, second);
        self.ids[second]
    }

    /// Returns its position.
    pub(super) fn push(&mut self, Mover { id, extent, changed }: Mover<B>) -> u32 {
        self.reaches.push(extent.reach);
        self.ids.push(id);
        self.details.push(Detail { bounds: extent.bounds, allowance: extent.allowance, changed });
        self.ids.len() as u32 - 1
    }

    /// All of them, to change in place during `tick`.
    #[inline]
    pub(super) fn stretch(&mut self, tick: u32) -> Stretch<'_, B> {
        Stretch { first: 0, tick, reaches: &mut self.reaches, ids: &self.ids, details: &mut self.details }
    }

    /// Returns the id of the mover that has taken its position, if one has.
    pub(super) fn swap_remove(&mut self, at: usize) -> Option<u32> {
        self.reaches.swap_remove(at);
        self.details.swap_remove(at);
        self.ids.swap_remove(at);
        self.ids.get(at).copied()
    }

    /// Appends the id of each mover that passes the tests.
    #[inline]
    pub(super) fn search(
        &self,
        touches: impl Fn(B) -> bool,
        closer: Option<impl Fn(B) -> bool>,
        found: &mut Vec<u32>,
    ) {
        // Hits fall at random, so a branch on each test would mostly be mispredicted. The tests of a block
        // are gathered into a mask without one.
        for (reaches, ids) in self.reaches.chunks(64).zip(self.ids.chunks(64)) {
            prefetch_beyond(reaches);
            prefetch_beyond(ids);
            let hits = reaches.iter().fold(0u64, |hits, &reach| hits << 1 | u64::from(touches(reach)));
            let mut hits = hits.reverse_bits() >> (64 - ids.len());
            if let Some(closer) = &closer {
                let mut untested = hits;
                while untested != 0 {
                    let at = untested.trailing_zeros();
                    hits ^= u64::from(!closer(reaches[at as usize])) << at;
                    untested &= untested - 1;
                }
            }
            if hits == u64::MAX {
                found.extend_from_slice(ids);
                continue;
            }
            found.extend((0..hits.count_ones()).map(|_| {
                let id = ids[hits.trailing_zeros() as usize];
                hits &= hits - 1;
                id
            }));
        }
    }
}

/// Consecutive movers, which one worker can change while others change the rest.
pub(crate) struct Stretch<'a, B> {
    first: usize,
    tick: u32,
    reaches: &'a mut [B],
    ids: &'a [u32],
    details: &'a mut [Detail<B>],
}

impl<B: Bounds> Stretch<'_, B> {
    /// Those before `hint`, and the rest.
    pub(crate) fn split(self, hint: Hint) -> (Self, Self) {
        let Self { first, tick, reaches, ids, details } = self;
        let at = (hint.0 as usize).saturating_sub(first).min(ids.len());
        let (reaches, ids, details) = (reaches.split_at_mut(at), ids.split_at(at), details.split_at_mut(at));
        (
            Self { first, tick, reaches: reaches.0, ids: ids.0, details: details.0 },
            Self { first: first + at, tick, reaches: reaches.1, ids: ids.1, details: details.1 },
        )
    }

    /// The same, with arrays that the compiler knows to be equally long, so that it checks only one.
    #[inline(always)]
    pub(crate) fn evened(self) -> Self {
        let count = self.ids.len();
        Self { reaches: &mut self.reaches[..count], details: &mut self.details[..count], ..self }
    }

    /// Does nothing and says so, unless `id` is among them, where `hint` says, and keeps its allowance.
    #[inline(always)]
    pub(crate) fn try_change(&mut self, id: u32, extent: Extent<B>, hint: Hint) -> bool {
        let at = (hint.0 as usize).wrapping_sub(self.first);
        let Some(&found) = self.ids.get(at) else { return false };
        let (reach, detail) = (&mut self.reaches[at], &mut self.details[at]);
        prefetch_beyond(reach);
        prefetch_beyond(detail);
        let fits = found == id && detail.allowance == extent.allowance;
        if fits && !(reach.same(extent.reach) && detail.bounds.same(extent.bounds)) {
            (*reach, detail.bounds, detail.changed) = (extent.reach, extent.bounds, self.tick);
        }
        fits
    }
}
