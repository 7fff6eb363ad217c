//! Decides when the movers are worth a tree or a grid, so that a game pays for one only if it makes many queries.
//!
//! Queries scan the movers until the scans of one tick have cost about as much as building a tree would. The query that
//! passes that point builds the tree, which serves until a mover changes. If one tick has passed the point, the next
//! tick's first query builds at once. In the same way, many queries of one size pay for a grid with cells of that size.
//!
//! Queries take `&self` and may run on several threads, from HUDs. No thread ever waits for another's build: it scans
//! instead, which gives the same results.

use std::{
    array,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use super::{
    bvh::Bvh,
    hash_grid::{HashGrid, SizeClass},
};
use crate::spatial::space::Bounds;

/// Building a tree or a grid costs about as much as this many scans of the movers.
const SCANS_PER_BUILD: usize = 16;
/// The number of movers up to which a scan is as quick as a search of a tree.
const ALWAYS_SCANNED: usize = 64;
/// The work that a grid saves a query compared with a tree, in movers scanned.
const SAVED_BY_GRID: usize = 512;

/// The temporary structures that speed up queries among the movers.
pub(super) struct Accelerators<B> {
    tree: OnDemand<Bvh<B>>,
    /// A grid for each size of query.
    grids: [OnDemand<HashGrid<B>>; SizeClass::COUNT],
    /// Whether any structure has been built. While it is false, discarding them takes one test.
    is_any_built: AtomicBool,
}

/// One structure, and the count of work that decides whether to build it.
struct OnDemand<T> {
    structure: OnceLock<T>,
    /// Whether a query has started to build the structure.
    is_claimed: AtomicBool,
    /// The work that the structure saves this tick's queries, in movers scanned. Counting stops at the cost of a build.
    work: AtomicUsize,
    /// Whether the last tick's queries were worth the structure.
    was_worthwhile: bool,
}

impl<B> Accelerators<B> {
    pub(super) fn new() -> Self {
        Self { tree: OnDemand::new(), grids: array::from_fn(|_| OnDemand::new()), is_any_built: false.into() }
    }
}

impl<B: Bounds> Accelerators<B> {
    /// Counts a query that would cost as much as scanning `work` movers, and returns the tree if the query should use
    /// one.
    #[inline]
    pub(super) fn tree(
        &self,
        work: usize,
        movers: impl ExactSizeIterator<Item = (u32, B)>,
    ) -> Option<&Bvh<B>> {
        self.tree.get(work, movers.len(), || {
            self.is_any_built.store(true, Relaxed);
            Bvh::new(movers)
        })
    }

    /// Counts a query of this `size` that would cost as much as scanning `work` movers, and returns a grid if the query
    /// should use one.
    #[inline]
    pub(super) fn grid(
        &self,
        size: SizeClass,
        work: usize,
        movers: impl ExactSizeIterator<Item = (u32, B)> + Clone,
    ) -> Option<&HashGrid<B>> {
        self.grids[size.index()].get(work.min(SAVED_BY_GRID), movers.len(), || {
            self.is_any_built.store(true, Relaxed);
            HashGrid::new(size, movers)
        })
    }

    /// Drops every structure, because a mover has changed.
    #[inline]
    pub(super) fn discard(&mut self) {
        if *self.is_any_built.get_mut() {
            self.discard_built();
        }
    }

    pub(super) fn end_tick(&mut self, movers: usize) {
        self.tree.end_tick(movers);
        self.grids.iter_mut().for_each(|grid| grid.end_tick(movers));
    }

    #[cold]
    fn discard_built(&mut self) {
        self.tree.discard();
        self.grids.iter_mut().for_each(OnDemand::discard);
        self.is_any_built = false.into();
    }
}

/// A clone starts with no structures, which changes no query's result.
impl<B> Clone for Accelerators<B> {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<T> OnDemand<T> {
    fn new() -> Self {
        Self { structure: OnceLock::new(), is_claimed: false.into(), work: 0.into(), was_worthwhile: false }
    }

    /// Counts a query that the structure saves `work`, and returns the structure if the query should use it.
    #[inline]
    fn get(&self, work: usize, movers: usize, build: impl FnOnce() -> T) -> Option<&T> {
        if movers <= ALWAYS_SCANNED {
            return None;
        }

        let is_worthwhile = self.work.load(Relaxed) >= movers * SCANS_PER_BUILD;
        if !is_worthwhile {
            self.work.fetch_add(work, Relaxed);
        }

        self.structure.get().or_else(|| {
            let builds = (is_worthwhile || self.was_worthwhile) && !self.is_claimed.swap(true, Relaxed);
            builds.then(|| self.structure.get_or_init(build))
        })
    }

    fn discard(&mut self) {
        self.structure.take();
        self.is_claimed = false.into();
    }

    fn end_tick(&mut self, movers: usize) {
        self.was_worthwhile = *self.work.get_mut() >= movers.max(ALWAYS_SCANNED) * SCANS_PER_BUILD;
        self.work = 0.into();
    }
}
