//! The broad phase: which objects may be in a view, or in a box.
//!
//! There are two tiers. What rests is in an R-tree, which is quick to search and slow to change; what
//! moves is in a flat array, which is the opposite. An entry leaves the tree the moment it changes and
//! drifts back once it has been still for a while. The tiers affect only speed: every search gives the
//! same set whichever tier its entries are in, in no particular order.

mod movers;
mod resting;

use std::{collections::BTreeMap, mem};

use rustc_hash::FxHashMap;

use fanlight_render::prefetch::prefetch;

pub(crate) use self::movers::Stretch;
use self::{
    movers::{Mover, Movers},
    resting::Resting,
};
use super::space::{Bounds, Volume};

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

/// A large world has a million of these, so they are small.
#[derive(Clone, Copy)]
enum IndexEntry<B> {
    Absent,
    /// With its reach, which is its bounds too, and its allowance.
    Resting(B, u16),
    /// With any other extent, which is kept apart.
    RestingApart,
    /// At this position among the movers.
    Moving(u32),
}

/// Where an entry was last found among the movers.
///
/// Ids are scattered, so in a large world looking one up is a cache miss. With a hint that is still right,
/// which it nearly always is, moving an entry touches only the movers' own arrays.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) struct Hint(u32);

/// Maps small integer ids to extents.
pub(crate) struct Index<B: Bounds> {
    entries: Vec<IndexEntry<B>>,
    apart: FxHashMap<u32, Extent<B>>,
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
            apart: FxHashMap::default(),
            movers: Movers::new(),
            resting: Resting::new(),
            allowances: BTreeMap::new(),
            tick: 0,
            arrivals: [0; 2],
            cursor: 0,
        }
    }

    #[inline]
    pub(crate) fn extent(&self, id: u32) -> Option<Extent<B>> {
        match *self.entries.get(id as usize)? {
            IndexEntry::Absent => None,
            IndexEntry::Resting(reach, allowance) => {
                Some(Extent { bounds: reach, reach, allowance: allowance.into() })
            }
            IndexEntry::RestingApart => self.apart.get(&id).copied(),
            IndexEntry::Moving(at) => Some(self.movers.get(at as usize).extent),
        }
    }

    /// Adds or changes an entry. No coordinate may be NaN.
    #[inline(always)]
    pub(crate) fn set(&mut self, id: u32, extent: Extent<B>, hint: &mut Hint) {
        if !self.movers().try_change(id, extent, *hint) {
            *hint = self.find_and_set(id, extent);
        }
    }

    /// For changing many that have their hints.
    #[inline]
    pub(crate) fn movers(&mut self) -> Stretch<'_, B> {
        self.movers.stretch(self.tick)
    }

    /// Whether a hint is right.
    pub(crate) fn holds(&self, id: u32, hint: Hint) -> bool {
        self.movers.id(hint.0 as usize) == Some(id)
    }

    /// Makes those of `ids` that are movers the first ones, in this order, and corrects their hints.
    pub(crate) fn line_up<'a>(&mut self, ids: impl Iterator<Item = (u32, &'a mut Hint)>) {
        let mut next = 0;
        for (id, hint) in ids {
            if let Some(&IndexEntry::Moving(at)) = self.entries.get(id as usize) {
                let displaced = self.movers.swap(next as usize, at as usize);
                self.entries[displaced as usize] = IndexEntry::Moving(at);
                (self.entries[id as usize], *hint, next) = (IndexEntry::Moving(next), Hint(next), next + 1);
            }
        }
    }

    pub(crate) fn remove(&mut self, id: u32) {
        let Some(extent) = self.extent(id) else { return };
        match mem::replace(&mut self.entries[id as usize], IndexEntry::Absent) {
            IndexEntry::Moving(at) => self.remove_mover(at as usize),
            _ => {
                self.apart.remove(&id);
                self.resting.retract(id, extent.reach);
            }
        }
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

    /// Fills `found` with the entries that may paint inside `volume`.
    pub(crate) fn visible(&self, volume: &impl Volume<B>, found: &mut Vec<u32>) {
        let largest = self.allowances.last_key_value().map_or(0, |(&largest, _)| largest);
        let widest = volume.padded(padding(largest));
        self.search(move |reach| widest.touches(reach), widest.closer_test(), found);
        if largest > 0 && self.allowances[&largest] < self.len() {
            let shows = |Extent { reach, allowance, .. }| {
                let volume = volume.padded(padding(allowance));
                volume.touches(reach) && volume.closer_test().is_none_or(|test| test(reach))
            };
            found.iter().for_each(|&id| prefetch(&self.entries, id));
            found.retain(|&id| self.extent(id).is_some_and(shows));
        }
    }

    /// Fills `found` with the entries whose bounds share a point with `area`.
    pub(crate) fn overlapping(&self, area: B, found: &mut Vec<u32>) {
        self.matching(move |bounds| area.overlaps(bounds), found);
    }

    /// Fills `found` with the entries whose bounds pass `test`, which must also pass any box around those.
    pub(crate) fn matching(&self, test: impl Fn(B) -> bool + Copy, found: &mut Vec<u32>) {
        self.search(test, None::<fn(B) -> bool>, found);
        found.retain(|&id| self.extent(id).is_some_and(|extent| test(extent.bounds)));
    }

    /// Fills `found` with every entry, without consulting the tiers.
    pub(crate) fn all(&self, found: &mut Vec<u32>) {
        found.clear();
        found.extend((0..self.entries.len() as u32).filter(|&id| self.extent(id).is_some()));
    }

    pub(crate) fn len(&self) -> usize {
        self.movers.len() + self.resting.len()
    }

    /// How many entries every search has to test.
    pub(crate) fn moving(&self) -> usize {
        self.movers.len()
    }

    /// Finds what passes both tests. The second is put only to what passes the first.
    #[inline]
    fn search(
        &self,
        touches: impl Fn(B) -> bool + Copy,
        closer: Option<impl Fn(B) -> bool + Copy>,
        found: &mut Vec<u32>,
    ) {
        found.clear();
        match closer {
            Some(closer) => self.resting.search(move |reach| touches(reach) & closer(reach), found),
            None => self.resting.search(touches, found),
        }
        self.movers.search(touches, closer, found);
    }

    #[inline(never)]
    fn find_and_set(&mut self, id: u32, extent: Extent<B>) -> Hint {
        self.entries.resize(self.entries.len().max(id as usize + 1), IndexEntry::Absent);
        let entry = self.entries[id as usize];
        match entry {
            IndexEntry::Moving(at) if self.movers().try_change(id, extent, Hint(at)) => return Hint(at),
            IndexEntry::Absent => self.arrivals[0] += 1,
            _ if self.extent(id) == Some(extent) => return Hint::default(),
            _ => self.remove(id),
        }
        if extent.allowance > 0 {
            *self.allowances.entry(extent.allowance).or_default() += 1;
        }
        let at = self.movers.push(Mover { id, extent, changed: self.tick });
        self.entries[id as usize] = IndexEntry::Moving(at);
        Hint(at)
    }

    fn remove_mover(&mut self, at: usize) {
        if let Some(moved) = self.movers.swap_remove(at) {
            self.entries[moved as usize] = IndexEntry::Moving(at as u32);
        }
    }

    fn can_rest(&self, at: usize, still_for: u32) -> bool {
        let mover = self.movers.get(at);
        self.tick.wrapping_sub(mover.changed) >= still_for
            && mover.extent.reach.magnitude() <= LARGEST_RESTING
    }

    fn rest_a_few(&mut self) {
        let mut insertions = 0;
        for _ in 0..INSPECTIONS_PER_TICK.min(self.movers.len()) {
            if self.cursor >= self.movers.len() {
                self.cursor = 0;
            }
            let mover = self.movers.get(self.cursor);
            if !self.can_rest(self.cursor, TICKS_TO_REST)
                || !self.resting.try_insert(mover.id, mover.extent.reach)
            {
                self.cursor += 1;
                continue;
            }
            self.remove_mover(self.cursor);
            self.note_resting(mover);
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
            if self.can_rest(at, 1) {
                self.note_resting(mover);
            } else {
                self.entries[mover.id as usize] = IndexEntry::Moving(movers.push(mover));
            }
        }
        // The old ones go first, to make room.
        (self.movers, self.resting) = (movers, Resting::new());
        let resting = (0..).zip(&self.entries).filter(|(_, entry)| !matches!(entry, IndexEntry::Moving(_)));
        self.resting = Resting::from_all(resting.filter_map(|(id, _)| Some((id, self.extent(id)?.reach))));
    }

    fn note_resting(&mut self, Mover { id, extent, .. }: Mover<B>) {
        self.entries[id as usize] = match u16::try_from(extent.allowance) {
            Ok(allowance) if extent.bounds == extent.reach => IndexEntry::Resting(extent.reach, allowance),
            _ => {
                self.apart.insert(id, extent);
                IndexEntry::RestingApart
            }
        };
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
