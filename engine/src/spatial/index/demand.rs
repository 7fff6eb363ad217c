//! Decides when the movers are worth a tree, so that a game pays for one only if it makes many queries.
//!
//! Queries scan the movers until the scans of one tick have cost about as much as building a tree would. The query that
//! passes that point builds the tree, which serves until a mover changes. If one tick has passed the point, the next
//! tick's first query builds at once.
//!
//! Queries take `&self` and may run on several threads, from HUDs. No thread ever waits for another's build: it scans
//! instead, which gives the same results.

use std::sync::{
    OnceLock,
    atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use super::bvh::Bvh;

/// Building a tree costs about as much as this many scans of the movers.
const SCANS_PER_BUILD: usize = 16;
/// The number of movers up to which a scan is as quick as a search of a tree.
const ALWAYS_SCANNED: usize = 64;

/// A tree of the movers, and the count of work that decides whether to build it.
pub(super) struct TreeOnDemand<B> {
    tree: OnceLock<Bvh<B>>,
    /// Whether a query has started to build the tree.
    is_claimed: AtomicBool,
    /// The cost that this tick's queries have without a tree, in movers scanned. Counting stops at the cost of a build.
    work: AtomicUsize,
    /// Whether the last tick's queries were worth a tree.
    was_worthwhile: bool,
}

impl<B> TreeOnDemand<B> {
    pub(super) fn new() -> Self {
        Self { tree: OnceLock::new(), is_claimed: false.into(), work: 0.into(), was_worthwhile: false }
    }

    /// Counts a query that would cost `work` without a tree, and returns the tree if the query should use one.
    #[inline]
    pub(super) fn get(&self, work: usize, movers: usize, build: impl FnOnce() -> Bvh<B>) -> Option<&Bvh<B>> {
        if movers <= ALWAYS_SCANNED {
            return None;
        }

        let is_worthwhile = self.work.load(Relaxed) >= movers * SCANS_PER_BUILD;
        if !is_worthwhile {
            self.work.fetch_add(work, Relaxed);
        }

        self.tree.get().or_else(|| {
            let builds = (is_worthwhile || self.was_worthwhile) && !self.is_claimed.swap(true, Relaxed);
            builds.then(|| self.tree.get_or_init(build))
        })
    }

    /// Drops the tree, because a mover has changed.
    #[inline]
    pub(super) fn discard(&mut self) {
        if *self.is_claimed.get_mut() {
            self.tree = OnceLock::new();
            self.is_claimed = false.into();
        }
    }

    pub(super) fn end_tick(&mut self, movers: usize) {
        self.was_worthwhile = *self.work.get_mut() >= movers.max(ALWAYS_SCANNED) * SCANS_PER_BUILD;
        self.work = 0.into();
    }
}
