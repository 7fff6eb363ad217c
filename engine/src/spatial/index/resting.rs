//! The tier for resting entries: an R-tree whose leaves can be hidden at once and removed later.

use std::collections::VecDeque;

use rstar::{AABB, ParentNode, RStarInsertionStrategy, RTree, RTreeNode, RTreeObject, RTreeParams};
use smallvec::SmallVec;

use fanlight_render::internal::prefetch::prefetch_all;

use crate::spatial::space::Bounds;

#[derive(Clone, Copy, PartialEq)]
struct TreeLeaf<B> {
    reach: B,
    id: u32,
}

impl<B: Bounds> RTreeObject for TreeLeaf<B> {
    type Envelope = AABB<B::Point>;

    #[inline]
    fn envelope(&self) -> Self::Envelope {
        let (min, max) = self.reach.extremes();
        AABB::from_corners(min, max)
    }
}

/// R-tree parameters with wider nodes than rstar's default: a view finds thousands of leaves, and pays for each node
/// that it opens.
#[derive(Clone)]
struct WideNodes;

impl RTreeParams for WideNodes {
    const MIN_SIZE: usize = 6;
    const MAX_SIZE: usize = 16;
    const REINSERTION_COUNT: usize = 2;
    type DefaultInsertionStrategy = RStarInsertionStrategy;
}

/// The resting entries.
#[derive(Clone)]
pub(super) struct Resting<B: Bounds> {
    tree: RTree<TreeLeaf<B>, WideNodes>,
    /// Leaves that are still in the tree but are hidden from searches, oldest first.
    retracted: VecDeque<TreeLeaf<B>>,
    /// A bit for each id, set while it has a leaf in `retracted`.
    is_retracted: Vec<u64>,
}

impl<B: Bounds> Resting<B> {
    pub(super) fn new() -> Self {
        Self::from_all([].into_iter())
    }

    /// Bulk-loads a tree from ids and their reaches, which is much faster than inserting them one by one.
    pub(super) fn from_all(entries: impl Iterator<Item = (u32, B)>) -> Self {
        let tree = RTree::bulk_load_with_params(entries.map(|(id, reach)| TreeLeaf { reach, id }).collect());
        Self { tree, retracted: VecDeque::new(), is_retracted: Vec::new() }
    }

    /// Returns the number of leaves that are not retracted.
    pub(super) fn len(&self) -> usize {
        self.tree.size() - self.retracted.len()
    }

    /// Inserts a leaf. Returns false instead if the id's old leaf has not been purged yet, since leaves are hidden by
    /// id and the new one would be hidden too.
    pub(super) fn try_insert(&mut self, id: u32, reach: B) -> bool {
        let free = !self.is_retracted(id);
        if free {
            self.tree.insert(TreeLeaf { reach, id });
        }
        free
    }

    /// Hides a leaf from searches, leaving the slow work of removing it to [`purge`](Self::purge).
    pub(super) fn retract(&mut self, id: u32, reach: B) {
        let word = id as usize / 64;
        self.is_retracted.resize(self.is_retracted.len().max(word + 1), 0);
        self.is_retracted[word] |= 1 << (id % 64);

        self.retracted.push_back(TreeLeaf { reach, id });
    }

    /// Removes up to `most` of the oldest retracted leaves from the tree.
    pub(super) fn purge(&mut self, most: usize) {
        for leaf in self.retracted.drain(..most.min(self.retracted.len())) {
            self.tree.remove(&leaf).expect("a retracted leaf is in the tree");
            self.is_retracted[leaf.id as usize / 64] &= !(1 << (leaf.id % 64));
        }
    }

    /// Fills `found`, which must be empty, with the id of each leaf that passes the test.
    ///
    /// Gives up, and returns false, if there are more than `limit`.
    pub(super) fn search(
        &self,
        touches: impl Fn(B) -> bool + Copy,
        limit: usize,
        found: &mut Vec<u32>,
    ) -> bool {
        search_under(self.tree.root(), touches, limit, found);
        if found.len() > limit {
            return false;
        }
        if !self.retracted.is_empty() {
            found.retain(|&id| !self.is_retracted(id));
        }
        true
    }

    #[inline]
    fn is_retracted(&self, id: u32) -> bool {
        self.is_retracted.get(id as usize / 64).is_some_and(|word| word >> (id % 64) & 1 == 1)
    }
}

/// Appends the id of each leaf under `node` that passes `touches`.
///
/// rstar's own searches take a box. This one takes any test, so that a frustum can prune the tree too.
fn search_under<B: Bounds>(
    node: &ParentNode<TreeLeaf<B>>,
    touches: impl Fn(B) -> bool + Copy,
    limit: usize,
    found: &mut Vec<u32>,
) {
    if found.len() > limit {
        return;
    }
    // Every child that will be opened is prefetched before the first is searched, so that their cache misses overlap.
    let mut opened = SmallVec::<[_; 32]>::new();
    for child in node.children() {
        match child {
            RTreeNode::Leaf(leaf) if touches(leaf.reach) => found.push(leaf.id),
            RTreeNode::Leaf(_) => {}
            RTreeNode::Parent(parent) => {
                let envelope = parent.envelope();
                if touches(B::from_extremes(envelope.lower(), envelope.upper())) {
                    prefetch_all(parent.children());
                    opened.push(parent);
                }
            }
        }
    }

    opened.iter().for_each(|parent| search_under(parent, touches, limit, found));
}
