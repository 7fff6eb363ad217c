//! The links between parents, children and siblings, and hierarchy order. Nothing here recurses, so depth costs no
//! stack. Of the rest of the scene it uses only `storage`.

mod labels;

use std::iter;

use crate::scene::storage::arena::NONE;

/// The parent of the top-level nodes. No handle refers to it.
pub(in crate::scene) const ROOT: u32 = 0;
/// The root's closing label, which is greater than every other label.
const END: u64 = 1 << 63;

/// The relatives of a node. Each is a node's index, or `NONE`.
#[derive(Clone, Copy)]
struct Links {
    parent: u32,
    first_child: u32,
    last_child: u32,
    next: u32,
    previous: u32,
}

const UNLINKED: Links =
    Links { parent: NONE, first_child: NONE, last_child: NONE, next: NONE, previous: NONE };

/// The shape of the hierarchy, indexed as the scene's nodes are.
#[derive(Clone)]
pub(in crate::scene) struct Tree {
    links: Vec<Links>,
    /// The opening and closing labels of each node, between which lie the labels of all its descendants.
    labels: Vec<[u64; 2]>,
}

fn link(node: u32) -> Option<u32> {
    (node != NONE).then_some(node)
}

impl Tree {
    pub(in crate::scene) fn new() -> Self {
        Self { links: vec![UNLINKED], labels: vec![[0, END]] }
    }

    /// Clears the links of `node`, which may be a new index or a reused one.
    pub(in crate::scene) fn reset(&mut self, node: u32) {
        let needed = self.links.len().max(node as usize + 1);
        self.links.resize(needed, UNLINKED);
        self.labels.resize(needed, [0; 2]);
        self.links[node as usize] = UNLINKED;
    }

    /// Puts an unlinked subtree among `parent`'s children, just before the child `before` or else last.
    ///
    /// `relabeled` is called with each node whose [`order`](Self::order) is new.
    pub(in crate::scene) fn link(
        &mut self,
        node: u32,
        parent: u32,
        before: Option<u32>,
        relabeled: impl FnMut(u32, u64),
    ) {
        let previous =
            before.map_or(self.links[parent as usize].last_child, |next| self.links[next as usize].previous);
        self.join(parent, previous, node);
        self.join(parent, node, before.unwrap_or(NONE));
        self.links[node as usize].parent = parent;

        self.label_subtree(node, relabeled);
    }

    /// Takes a subtree out from among its siblings. It keeps its parent link, so that the world transform of a
    /// destroyed node can still be read.
    pub(in crate::scene) fn unlink(&mut self, node: u32) {
        let Links { parent, previous, next, .. } = self.links[node as usize];
        self.join(parent, previous, next);
        self.links[node as usize].previous = NONE;
        self.links[node as usize].next = NONE;
    }

    #[inline]
    pub(in crate::scene) fn parent(&self, node: u32) -> u32 {
        self.links[node as usize].parent
    }

    /// Whether `node` is at the top level and has no children.
    #[inline]
    pub(in crate::scene) fn is_lone(&self, node: u32) -> bool {
        let Links { parent, first_child, .. } = self.links[node as usize];
        parent == ROOT && first_child == NONE
    }

    pub(in crate::scene) fn next_sibling(&self, node: u32) -> Option<u32> {
        link(self.links[node as usize].next)
    }

    pub(in crate::scene) fn children(&self, node: u32) -> impl Iterator<Item = u32> {
        iter::successors(link(self.links[node as usize].first_child), |&child| self.next_sibling(child))
    }

    /// Iterates over `node` and its ancestors, upward, without the root.
    pub(in crate::scene) fn lineage(&self, node: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(node), |&node| link(self.parent(node))).take_while(|&node| node != ROOT)
    }

    /// Iterates over `top` and its descendants, parents first.
    pub(in crate::scene) fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        iter::successors(Some(top), move |&node| self.next_in(top, node, true))
    }

    /// Returns the node after `node` in `top`'s subtree, skipping its children unless `descend` is set.
    #[inline]
    pub(in crate::scene) fn next_in(&self, top: u32, mut node: u32, descend: bool) -> Option<u32> {
        if let Some(child) = link(self.links[node as usize].first_child).filter(|_| descend) {
            return Some(child);
        }

        while node != top {
            let Links { next, parent, .. } = self.links[node as usize];
            if next != NONE {
                return Some(next);
            }
            node = parent;
        }
        None
    }

    /// Returns a number that rises in hierarchy order: parents first, then siblings in turn.
    #[inline]
    pub(in crate::scene) fn order(&self, node: u32) -> u64 {
        self.labels[node as usize][0]
    }

    /// Whether `node` is `top` or below it.
    pub(in crate::scene) fn is_within(&self, node: u32, top: u32) -> bool {
        let [open, close] = self.labels[top as usize];
        (open..close).contains(&self.order(node))
    }

    /// Makes two of `parent`'s children neighbors. `NONE` stands for the end of the list.
    fn join(&mut self, parent: u32, left: u32, right: u32) {
        match left {
            NONE => self.links[parent as usize].first_child = right,
            left => self.links[left as usize].next = right,
        }
        match right {
            NONE => self.links[parent as usize].last_child = left,
            right => self.links[right as usize].previous = left,
        }
    }
}
