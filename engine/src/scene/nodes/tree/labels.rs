//! Labels: numbers that put any two nodes in hierarchy order with one comparison, and that a new node rarely changes.
//!
//! Drawing and queries sort by hierarchy order, so each object's slot holds a copy of its node's label. Numbering the
//! nodes 1, 2, 3 would make one insertion rewrite every later slot.
//!
//! A walk around the tree meets each node twice, as it opens and as it closes. Each such mark has a label,
//! and labels rise along the walk with gaps between them. When a gap runs out, the smallest aligned range
//! around it that is sparse enough is spread out evenly. That is the list-labeling scheme of Bender, Cole,
//! Demaine, Farach-Colton and Zito: it moves O(log n) labels an insertion, amortized.

use super::{ROOT, Tree};
use crate::scene::storage::arena::NONE;

/// The gap between marks where there is room. Nodes added this far apart never make a range too dense.
const STRIDE: u64 = 1 << 24;
/// The number of further marks that new marks leave room for in their gap, since the next usually come right after.
const ROOM_TO_GROW: u64 = 62;
/// A range of 2^k labels is sparse enough if it holds fewer than this to the power of k marks.
const DENSITY: f64 = 1.5;

/// A point of the walk around the tree: entering a node, or leaving it after its descendants.
#[derive(Clone, Copy, PartialEq)]
enum TreeMark {
    Open(u32),
    Close(u32),
}

impl Tree {
    /// Labels a subtree that has just been linked.
    pub(super) fn label_subtree(&mut self, top: u32, mut relabeled: impl FnMut(u32, u64)) {
        // The `count` marks strictly between `before` and `after` are the ones that get new labels.
        let mut before = self.before(TreeMark::Open(top));
        let mut after = self.after(TreeMark::Close(top));
        let mut count = 2 * self.subtree(top).count() as u64;

        // Usually they fit in the gap, if need be only one apart. The step is zero if they do not.
        let low = self.label(before);
        let gap = self.label(after) - low;
        let mut label = low;
        let mut step = STRIDE.min(gap / (count + ROOM_TO_GROW)).max(u64::from(gap > count));

        // Otherwise double an aligned range around the gap, taking in the marks that it covers, until it is sparse
        // enough. A larger range must be sparser, so spreading it out leaves room in all the ranges within it.
        let mut size = 1u64;
        let mut most_marks = 1.0;
        while step == 0 {
            size *= 2;
            most_marks *= DENSITY;
            label = low & !(size - 1);

            // The root keeps both of its labels. `END` lies beyond every range, so only its opening needs a check.
            while before != TreeMark::Open(ROOT) && self.label(before) >= label {
                before = self.before(before);
                count += 1;
            }
            while self.label(after) < label + size {
                after = self.after(after);
                count += 1;
            }

            if (count as f64) < most_marks {
                step = size / (count + 1);
            }
        }

        // Space the marks evenly. Only opening labels are copied elsewhere, so only those are reported.
        let mut mark = before;
        for _ in 0..count {
            mark = self.after(mark);
            label += step;
            match mark {
                TreeMark::Close(node) => self.labels[node as usize][1] = label,
                TreeMark::Open(node) => {
                    self.labels[node as usize][0] = label;
                    relabeled(node, label);
                }
            }
        }
    }

    fn label(&self, mark: TreeMark) -> u64 {
        match mark {
            TreeMark::Open(node) => self.labels[node as usize][0],
            TreeMark::Close(node) => self.labels[node as usize][1],
        }
    }

    /// Returns the next mark of the walk.
    fn after(&self, mark: TreeMark) -> TreeMark {
        let (TreeMark::Open(node) | TreeMark::Close(node)) = mark;
        match (mark, self.links[node as usize]) {
            (TreeMark::Open(_), links) if links.first_child != NONE => TreeMark::Open(links.first_child),
            (TreeMark::Open(_), _) => TreeMark::Close(node),
            (TreeMark::Close(_), links) if links.next != NONE => TreeMark::Open(links.next),
            (TreeMark::Close(_), links) => TreeMark::Close(links.parent),
        }
    }

    /// Returns the previous mark of the walk.
    fn before(&self, mark: TreeMark) -> TreeMark {
        let (TreeMark::Open(node) | TreeMark::Close(node)) = mark;
        match (mark, self.links[node as usize]) {
            (TreeMark::Close(_), links) if links.last_child != NONE => TreeMark::Close(links.last_child),
            (TreeMark::Close(_), _) => TreeMark::Open(node),
            (TreeMark::Open(_), links) if links.previous != NONE => TreeMark::Close(links.previous),
            (TreeMark::Open(_), links) => TreeMark::Open(links.parent),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, iter};

    use super::*;
    use crate::base::random::Rng;

    const OLD: u32 = 20_000;
    const NEW: u32 = 20_000;

    /// Adds nodes where `place` says to a flat scene, and counts how often a label changes, and how
    /// many of the old nodes that happens to.
    fn relabelings(mut place: impl FnMut(&Tree, u32) -> (u32, Option<u32>)) -> (u32, u32) {
        let mut tree = Tree::new();
        let mut all = 0;
        let mut old = HashSet::new();
        for node in 1..=OLD + NEW {
            let (parent, before) = if node <= OLD { (ROOT, None) } else { place(&tree, node) };
            tree.reset(node);
            tree.link(node, parent, before, |moved, _| {
                all += u32::from(moved != node);
                if moved != node && moved <= OLD {
                    old.insert(moved);
                }
            });
        }
        let walk = iter::successors(Some(TreeMark::Open(ROOT)), |&mark| {
            (mark != TreeMark::Close(ROOT)).then(|| tree.after(mark))
        });
        let labels: Vec<_> = walk.map(|mark| tree.label(mark)).collect();
        assert!(labels.len() as u32 == 2 * (OLD + NEW + 1) && labels.is_sorted_by(|a, b| a < b));
        (all, old.len() as u32)
    }

    #[test]
    fn adding_at_the_end_renumbers_nothing() {
        assert_eq!(relabelings(|_, _| (ROOT, None)), (0, 0));
    }

    #[test]
    fn crowding_one_place_renumbers_only_its_neighborhood() {
        let middle = OLD / 2;
        let mut rng = Rng::new(1);
        let appended = relabelings(|_, _| (middle, None));
        let prepended = relabelings(|tree, _| (middle, tree.children(middle).next()));
        let chained = relabelings(|_, node| (if node == OLD + 1 { middle } else { node - 1 }, None));
        let scattered = relabelings(|_, node| (1 + rng.index(node as usize - 1) as u32, None));
        for (all, old) in [appended, prepended, chained, scattered] {
            assert!(all < 60 * NEW && old < OLD / 100, "{all} labels changed, {old} of them old");
        }
    }
}
