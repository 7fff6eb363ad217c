//! The index's table of entries, and adding, changing and removing them.

use std::{collections::BTreeMap, mem};

use rustc_hash::FxHashMap;

use super::{
    Extent,
    movers::{Hint, Mover, Movers, Stretch},
    resting::Resting,
};
use crate::spatial::space::Bounds;

/// The tier that an id is in. A large world has a million entries, so the rare large extents are stored elsewhere.
#[derive(Clone, Copy)]
pub(super) enum IndexEntry<B> {
    /// The id is not in the index.
    Absent,
    /// In the tree, with this reach, allowance and group. The entry's bounds equal its reach.
    Resting(B, u16, u8),
    /// In the tree, in this group, with an extent that does not fit in `Resting`. The extent is in [`Index::apart`].
    RestingApart(u8),
    /// Among the movers, at this position.
    Moving(u32),
}

/// A spatial index that maps small integer ids to extents.
#[derive(Clone)]
pub(crate) struct Index<B: Bounds> {
    /// The entry of each id.
    pub(super) entries: Vec<IndexEntry<B>>,
    /// The extents of the [`IndexEntry::RestingApart`] entries.
    pub(super) apart: FxHashMap<u32, Extent<B>>,
    pub(super) movers: Movers<B>,
    pub(super) resting: Resting<B>,
    /// The number of resting entries in each group. A search for one group can skip a tier that has none of the group.
    pub(super) resting_in_group: [u32; 256],
    /// The number of entries that have each allowance above zero. Searches are padded by the largest allowance.
    pub(super) allowances: BTreeMap<u32, usize>,
    /// The number of upkeeps so far, which wraps around.
    pub(super) tick: u32,
    /// The number of entries added since the last upkeep, and the number added in the tick before that.
    pub(super) arrivals: [usize; 2],
    /// The position of the mover that upkeep inspects next.
    pub(super) cursor: usize,
}

impl<B: Bounds> Index<B> {
    pub(crate) fn new() -> Self {
        Self {
            entries: Vec::new(),
            apart: FxHashMap::default(),
            movers: Movers::new(),
            resting: Resting::new(),
            resting_in_group: [0; 256],
            allowances: BTreeMap::new(),
            tick: 0,
            arrivals: [0; 2],
            cursor: 0,
        }
    }

    /// Returns the extent of `id`, or `None` if the id is not in the index.
    #[inline]
    pub(crate) fn extent(&self, id: u32) -> Option<Extent<B>> {
        match *self.entries.get(id as usize)? {
            IndexEntry::Absent => None,
            IndexEntry::Resting(reach, allowance, _) => {
                Some(Extent { bounds: reach, reach, allowance: allowance.into() })
            }
            IndexEntry::RestingApart(_) => self.apart.get(&id).copied(),
            IndexEntry::Moving(at) => Some(self.movers.get(at as usize).extent),
        }
    }

    /// Returns the number of entries in both tiers.
    pub(crate) fn len(&self) -> usize {
        self.movers.len() + self.resting.len()
    }

    /// Returns the number of movers, which every view has to test.
    pub(crate) fn moving(&self) -> usize {
        self.movers.len()
    }

    /// Adds or changes an entry, and corrects `hint` if it is out of date. No coordinate may be NaN.
    #[inline(always)]
    pub(crate) fn set(&mut self, id: u32, extent: Extent<B>, hint: &mut Hint) {
        if !self.movers().try_change(id, extent, *hint) {
            *hint = self.find_and_set(id, extent);
        }
    }

    /// Borrows all movers, to change many of them through their hints.
    #[inline]
    pub(crate) fn movers(&mut self) -> Stretch<'_, B> {
        self.movers.stretch(self.tick)
    }

    /// Whether `hint` is the position of `id` among the movers.
    pub(crate) fn holds(&self, id: u32, hint: Hint) -> bool {
        self.movers.id(hint.0 as usize) == Some(id)
    }

    /// Moves those of `ids` that are movers to the front of the arrays, in the order given, and corrects their hints.
    ///
    /// A pass over the same ids then reads the arrays in order, and can be split between workers.
    pub(crate) fn line_up<'a>(&mut self, ids: impl Iterator<Item = (u32, &'a mut Hint)>) {
        let mut next = 0;
        for (id, hint) in ids {
            if let Some(&IndexEntry::Moving(at)) = self.entries.get(id as usize) {
                let displaced = self.movers.swap(next as usize, at as usize);
                self.entries[displaced as usize] = IndexEntry::Moving(at);
                self.entries[id as usize] = IndexEntry::Moving(next);
                *hint = Hint(next);
                next += 1;
            }
        }
    }

    /// Removes an entry. Does nothing if `id` is not in the index.
    pub(crate) fn remove(&mut self, id: u32) {
        let Some(extent) = self.extent(id) else { return };

        match mem::replace(&mut self.entries[id as usize], IndexEntry::Absent) {
            IndexEntry::Moving(at) => self.remove_mover(at as usize),
            IndexEntry::Absent => {}
            IndexEntry::Resting(.., group) | IndexEntry::RestingApart(group) => {
                self.resting_in_group[usize::from(group)] -= 1;
                self.apart.remove(&id);
                self.resting.retract(id, extent.reach);
            }
        }

        // Forgetting an unused allowance lets the padding of searches shrink again.
        if let Some(count) = self.allowances.get_mut(&extent.allowance) {
            *count -= 1;
            if *count == 0 {
                self.allowances.remove(&extent.allowance);
            }
        }
    }

    /// The slow path of [`set`](Self::set), for a wrong hint, a new or resting entry, or a new allowance. It is not
    /// inlined, which keeps the fast path small.
    #[inline(never)]
    fn find_and_set(&mut self, id: u32, extent: Extent<B>) -> Hint {
        self.entries.resize(self.entries.len().max(id as usize + 1), IndexEntry::Absent);

        // A resting entry that has not changed stays in the tree. Any other change but a mover's boxes is a removal
        // followed by an insertion.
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

        // Every entry starts as a mover, since inserting in the tree is slow and the entry may change again soon.
        let at = self.movers.push(Mover { id, extent, changed: self.tick });
        self.entries[id as usize] = IndexEntry::Moving(at);
        Hint(at)
    }

    /// Removes the mover at position `at`, and updates the entry of the mover that takes its place.
    pub(super) fn remove_mover(&mut self, at: usize) {
        if let Some(moved) = self.movers.swap_remove(at) {
            self.entries[moved as usize] = IndexEntry::Moving(at as u32);
        }
    }
}
