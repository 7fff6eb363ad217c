//! The broad phase: which objects may be in a view, or in a box.
//!
//! There are two tiers. What rests is in an R-tree, which is quick to search and slow to change; what
//! moves is in a flat array, which is the opposite. An entry leaves the tree the moment it changes and
//! drifts back once it has been still for a while. The tiers affect only speed: every search gives the
//! same set whichever tier its entries are in, in no particular order.

mod movers;
mod resting;

use std::collections::BTreeMap;

use self::{movers::Movers, resting::Resting};
use crate::space::{Bounds, Volume};

/// A mover that has not changed for this many ticks is at rest.
const TICKS_TO_REST: u32 = 30;
/// Limits on each tick's upkeep, which spread the cost when thousands start or stop together.
const INSPECTIONS_PER_TICK: usize = 4096;
const INSERTIONS_PER_TICK: usize = 128;
const REMOVALS_PER_TICK: usize = 256;
/// Fewer arrivals than this are never worth building the tree anew.
const SMALLEST_BULK_LOAD: usize = 1024;
/// The tree multiplies sides together, so a box that reaches further than this could overflow it.
const LARGEST_RESTING: f32 = 1e9;

/// Where an object is, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent<B> {
    /// What games' own queries test.
    pub(crate) bounds: B,
    /// Covers `bounds`, and all that can be painted between the last two ticks at an infinite zoom.
    pub(crate) reach: B,
    /// How many pixels beyond `reach` can be painted, at any zoom.
    pub(crate) allowance: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tier {
    Absent,
    Resting,
    /// At this position among the movers.
    Moving(u32),
}

#[derive(Clone, Copy)]
struct Entry<B> {
    extent: Extent<B>,
    tier: Tier,
}

/// Maps small integer ids to extents.
pub(crate) struct Index<B: Bounds> {
    entries: Vec<Entry<B>>,
    movers: Movers<B>,
    resting: Resting<B>,
    /// How many entries have each allowance above zero. Searches are padded by the largest.
    allowances: BTreeMap<u32, usize>,
    tick: u32,
    /// Entries added since the last upkeep, and between the two before.
    arrivals: [usize; 2],
    /// The mover that upkeep looks at next.
    cursor: usize,
}

impl<B: Bounds> Index<B> {
    pub(crate) fn new() -> Self {
        Self {
            entries: Vec::new(),
            movers: Movers::new(),
            resting: Resting::new(),
            allowances: BTreeMap::new(),
            tick: 0,
            arrivals: [0; 2],
            cursor: 0,
        }
    }

    pub(crate) fn extent(&self, id: u32) -> Option<&Extent<B>> {
        self.entries.get(id as usize).filter(|entry| entry.tier != Tier::Absent).map(|entry| &entry.extent)
    }

    /// Adds or changes an entry. No coordinate may be NaN.
    #[inline]
    pub(crate) fn set(&mut self, id: u32, extent: Extent<B>) {
        match self.entries.get_mut(id as usize) {
            Some(Entry { extent: old, tier: Tier::Resting }) if *old == extent => {}
            Some(Entry { extent: old, tier: Tier::Moving(at) }) if old.allowance == extent.allowance => {
                if *old != extent {
                    *old = extent;
                    self.movers.change(*at as usize, extent.reach, self.tick);
                }
            }
            _ => self.start_moving(id, extent),
        }
    }

    pub(crate) fn remove(&mut self, id: u32) {
        let Some(&Entry { extent, tier }) = self.entries.get(id as usize) else { return };
        match tier {
            Tier::Absent => return,
            Tier::Resting => self.resting.retract(id, extent.reach),
            Tier::Moving(at) => self.remove_mover(at as usize),
        }
        self.entries[id as usize].tier = Tier::Absent;
        if let Some(count) = self.allowances.get_mut(&extent.allowance) {
            *count -= 1;
            if *count == 0 {
                self.allowances.remove(&extent.allowance);
            }
        }
    }

    /// Ends a tick, passing a bounded number of entries between the tiers.
    pub(crate) fn upkeep(&mut self) {
        self.resting.purge(REMOVALS_PER_TICK);
        // A level that has just loaded would take minutes to trickle into the tree. One tick shows what in
        // it stands still, and building the tree anew then costs about as much as the loading did.
        let bulk = SMALLEST_BULK_LOAD.max(self.resting.len() / 4);
        let still = |index: &Self| (0..index.movers.len()).filter(|&at| index.can_rest(at, 1)).count();
        if self.arrivals[1] >= bulk && still(self) >= bulk {
            self.rest_in_bulk();
        } else {
            self.rest_a_few();
        }
        self.arrivals = [0, self.arrivals[0]];
        self.tick = self.tick.wrapping_add(1);
    }

    /// Calls `found` for each entry that may paint inside `volume`.
    #[inline]
    pub(crate) fn visible(&self, volume: &impl Volume<B>, mut found: impl FnMut(u32)) {
        let Some((&largest, _)) = self.allowances.last_key_value() else {
            let volume = volume.padded(padding(0));
            return self.search(|reach| volume.touches(reach), found);
        };
        let widest = volume.padded(padding(largest));
        self.search(
            |reach| widest.touches(reach),
            |id| {
                let Extent { reach, allowance, .. } = self.entries[id as usize].extent;
                if volume.padded(padding(allowance)).touches(reach) {
                    found(id);
                }
            },
        );
    }

    /// Calls `found` for each entry whose bounds share a point with `area`.
    pub(crate) fn overlapping(&self, area: B, mut found: impl FnMut(u32)) {
        self.search(
            |reach| area.overlaps(reach),
            |id| {
                if area.overlaps(self.entries[id as usize].extent.bounds) {
                    found(id);
                }
            },
        );
    }

    /// Every entry, found without the tiers.
    pub(crate) fn ids(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.entries).filter(|(_, entry)| entry.tier != Tier::Absent).map(|(id, _)| id)
    }

    /// How many entries every search has to test.
    pub(crate) fn moving(&self) -> usize {
        self.movers.len()
    }

    #[inline]
    fn search(&self, touches: impl Fn(B) -> bool, mut found: impl FnMut(u32)) {
        self.resting.search(&touches, &mut found);
        self.movers.search(&touches, &mut found);
    }

    fn start_moving(&mut self, id: u32, extent: Extent<B>) {
        self.arrivals[0] += usize::from(self.extent(id).is_none());
        self.remove(id);
        let needed = self.entries.len().max(id as usize + 1);
        self.entries.resize(needed, Entry { extent, tier: Tier::Absent });
        self.entries[id as usize] = Entry { extent, tier: Tier::Moving(self.movers.len() as u32) };
        self.movers.push(id, extent.reach, self.tick);
        if extent.allowance > 0 {
            *self.allowances.entry(extent.allowance).or_default() += 1;
        }
    }

    fn remove_mover(&mut self, at: usize) {
        if let Some(moved) = self.movers.swap_remove(at) {
            self.entries[moved as usize].tier = Tier::Moving(at as u32);
        }
    }

    fn can_rest(&self, at: usize, still_for: u32) -> bool {
        let mover = self.movers.get(at);
        self.tick.wrapping_sub(mover.changed) >= still_for && mover.reach.magnitude() <= LARGEST_RESTING
    }

    fn rest_a_few(&mut self) {
        let mut insertions = 0;
        for _ in 0..INSPECTIONS_PER_TICK.min(self.movers.len()) {
            if self.cursor >= self.movers.len() {
                self.cursor = 0;
            }
            let mover = self.movers.get(self.cursor);
            if !self.can_rest(self.cursor, TICKS_TO_REST) || !self.resting.try_insert(mover.id, mover.reach) {
                self.cursor += 1;
                continue;
            }
            self.remove_mover(self.cursor);
            self.entries[mover.id as usize].tier = Tier::Resting;
            insertions += 1;
            if insertions == INSERTIONS_PER_TICK {
                return;
            }
        }
    }

    fn rest_in_bulk(&mut self) {
        let mut movers = Movers::new();
        for at in 0..self.movers.len() {
            let mover = self.movers.get(at);
            self.entries[mover.id as usize].tier = if self.can_rest(at, 1) {
                Tier::Resting
            } else {
                movers.push(mover.id, mover.reach, mover.changed);
                Tier::Moving(movers.len() as u32 - 1)
            };
        }
        self.movers = movers;
        let resting = (0..).zip(&self.entries).filter(|(_, entry)| entry.tier == Tier::Resting);
        self.resting = Resting::from_all(resting.map(|(id, entry)| (id, entry.extent.reach)));
    }
}

/// How many pixels a view is padded by for an entry with this allowance.
///
/// One is for anti-aliasing. The allowance is along the object's own axes, and turning them against the
/// world's can make up to √3 of it.
pub(crate) fn padding(allowance: u32) -> f32 {
    1.0 + allowance as f32 * 1.75
}

#[cfg(test)]
mod tests;
