//! Moves entries that have stopped changing into the tree, with a bounded amount of work in most ticks.

use super::{
    Index,
    entries::IndexEntry,
    movers::{Mover, Movers},
    resting::Resting,
};
use crate::spatial::space::Bounds;

/// A mover that has not changed for this many ticks is at rest.
pub(super) const TICKS_TO_REST: u32 = 30;
/// The most movers that one tick inspects. This and the next two limits spread the cost over many ticks when thousands
/// of entries start or stop together.
const INSPECTIONS_PER_TICK: usize = 4096;
/// The most leaves that one tick inserts in the tree.
pub(super) const INSERTIONS_PER_TICK: usize = 128;
/// The most retracted leaves that one tick removes from the tree.
const REMOVALS_PER_TICK: usize = 256;
/// The fewest new entries for which the tree is ever rebuilt.
const SMALLEST_BULK_LOAD: usize = 1024;
/// The largest coordinate that a box in the tree may have. The tree multiplies sides together, which could overflow for
/// larger boxes.
const LARGEST_RESTING: f32 = 1e9;

impl<B: Bounds> Index<B> {
    /// Ends a tick, passing a bounded number of entries between the tiers.
    ///
    /// `group_of` gives the group of an id, for [`Scope::group`](super::Scope::group).
    pub(crate) fn upkeep(&mut self, group_of: impl Fn(u32) -> u8) {
        self.movers.end_tick();
        self.resting.purge(REMOVALS_PER_TICK);

        // A level that has just loaded would take minutes to trickle into the tree. One tick shows which of its entries
        // stand still, and rebuilding the tree then costs about as much as the loading did. The threshold grows with
        // the tree, so that a small addition does not rebuild a large world.
        let bulk = SMALLEST_BULK_LOAD.max(self.resting.len() / 4);
        let still = |index: &Self| (0..index.movers.len()).filter(|&at| index.can_rest(at, 1)).count();
        if self.arrivals[1] >= bulk && still(self) >= bulk {
            self.rest_in_bulk(group_of);
        } else {
            self.rest_a_few(group_of);
        }

        self.arrivals = [0, self.arrivals[0]];
        self.tick = self.tick.wrapping_add(1);
    }

    /// Whether the mover at position `at` has been unchanged for `still_for` ticks, and is small enough for the tree.
    fn can_rest(&self, at: usize, still_for: u32) -> bool {
        let mover = self.movers.get(at);
        self.tick.wrapping_sub(mover.changed) >= still_for
            && mover.extent.reach.magnitude() <= LARGEST_RESTING
    }

    /// Inserts a limited number of still movers in the tree. Each call resumes where the last one stopped, so that
    /// every mover gets its turn.
    fn rest_a_few(&mut self, group_of: impl Fn(u32) -> u8) {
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

            // The last mover takes this position and is inspected next, so the cursor stays.
            self.remove_mover(self.cursor);
            self.note_resting(mover, group_of(mover.id));

            insertions += 1;
            if insertions == INSERTIONS_PER_TICK {
                return;
            }
        }
    }

    /// Rebuilds the tree from every resting entry and every mover that has been still for a tick.
    fn rest_in_bulk(&mut self, group_of: impl Fn(u32) -> u8) {
        let mut movers = Movers::new();
        for at in 0..self.movers.len() {
            let mover = self.movers.get(at);
            if self.can_rest(at, 1) {
                self.note_resting(mover, group_of(mover.id));
            } else {
                self.entries[mover.id as usize] = IndexEntry::Moving(movers.push(mover));
            }
        }

        // The old arrays and tree are freed before the new tree is built, to lower the peak of memory.
        self.movers = movers;
        self.resting = Resting::new();

        let resting = (0..).zip(&self.entries).filter(|(_, entry)| !matches!(entry, IndexEntry::Moving(_)));
        self.resting = Resting::from_all(resting.filter_map(|(id, _)| Some((id, self.extent(id)?.reach))));
    }

    /// Records in the table that a mover now rests. The caller puts it in the tree.
    fn note_resting(&mut self, Mover { id, extent, .. }: Mover<B>, group: u8) {
        self.resting_in_group[usize::from(group)] += 1;
        self.entries[id as usize] = match u16::try_from(extent.allowance) {
            Ok(allowance) if extent.bounds == extent.reach => {
                IndexEntry::Resting(extent.reach, allowance, group)
            }
            _ => {
                self.apart.insert(id, extent);
                IndexEntry::RestingApart(group)
            }
        };
    }
}
