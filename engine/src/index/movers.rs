//! The tier for what moves: flat arrays that are cheap to change and are scanned whole.

use super::Extent;
use crate::space::Bounds;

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

    /// Returns its position.
    pub(super) fn push(&mut self, Mover { id, extent, changed }: Mover<B>) -> u32 {
        self.reaches.push(extent.reach);
        self.ids.push(id);
        self.details.push(Detail { bounds: extent.bounds, allowance: extent.allowance, changed });
        self.ids.len() as u32 - 1
    }

    /// Does nothing and says so, unless `id` is at that position and keeps its allowance.
    #[inline]
    pub(super) fn try_change(&mut self, at: usize, id: u32, extent: Extent<B>, tick: u32) -> bool {
        if self.ids.get(at) != Some(&id) || self.details[at].allowance != extent.allowance {
            return false;
        }
        let (reach, detail) = (&mut self.reaches[at], &mut self.details[at]);
        if !reach.same(extent.reach) || !detail.bounds.same(extent.bounds) {
            (*reach, detail.bounds, detail.changed) = (extent.reach, extent.bounds, tick);
        }
        true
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
            let mut hits =
                reaches.iter().rev().fold(0u64, |hits, &reach| hits << 1 | u64::from(touches(reach)));
            if let Some(closer) = &closer {
                let mut untested = hits;
                while untested != 0 {
                    let at = untested.trailing_zeros();
                    hits ^= u64::from(!closer(reaches[at as usize])) << at;
                    untested &= untested - 1;
                }
            }
            found.extend((0..hits.count_ones()).map(|_| {
                let id = ids[hits.trailing_zeros() as usize];
                hits &= hits - 1;
                id
            }));
        }
    }
}
