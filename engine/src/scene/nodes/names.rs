//! Names and tags, and finding nodes by them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{node::NodeIn, node_data::Life, tree::ROOT};
use crate::{
    scene::{
        SceneIn,
        storage::{colliders::remove_and_shrink, handle::NodeId},
    },
    spatial::space::Space,
};

/// A two-way map between nodes and strings, for names or for tags. Several nodes may share a string.
#[derive(Clone, Default)]
pub(in crate::scene) struct NameTable {
    of_node: FxHashMap<u32, Box<str>>,
    nodes: FxHashMap<Box<str>, FxHashSet<u32>>,
}

impl NameTable {
    pub(in crate::scene) fn get(&self, node: u32) -> &str {
        self.of_node.get(&node).map_or("", |text| text)
    }

    /// Returns the nodes that have `text`, including those destroyed in this tick, or `None` if there are none.
    pub(in crate::scene) fn nodes(&self, text: &str) -> Option<&FxHashSet<u32>> {
        self.nodes.get(text)
    }

    /// Sets a node's string. The empty string removes the node from the table.
    pub(in crate::scene) fn set(&mut self, node: u32, text: &str) {
        if let Some(old) = self.of_node.remove(&node)
            && let Some(nodes) = self.nodes.get_mut(&old)
        {
            remove_and_shrink(nodes, node);
            if nodes.is_empty() {
                self.nodes.remove(&old);
            }
        }

        if !text.is_empty() {
            self.of_node.insert(node, text.into());
            self.nodes.entry(text.into()).or_default().insert(node);
        }
    }
}

/// # Finding nodes
///
/// "First" is in hierarchy order: parents before their children, and siblings in turn.
impl<S: Space> SceneIn<S> {
    /// Iterates over the top-level nodes, in order.
    pub fn roots(&self) -> impl Iterator<Item = NodeIn<'_, S>> {
        self.tree.children(ROOT).map(|index| NodeIn { scene: self, index })
    }

    /// Returns the first node in hierarchy order that has this name, at any depth.
    pub fn named(&self, name: &str) -> Option<NodeIn<'_, S>> {
        let index = self.first_named(name, self.tree.subtree(ROOT), |_| true)?;
        Some(NodeIn { scene: self, index })
    }

    /// Returns every node that has this tag, in hierarchy order. The iterator does not borrow the scene, so the scene
    /// can be changed in the loop.
    pub fn tagged(&self, tag: &str) -> impl ExactSizeIterator<Item = NodeId> + use<S> {
        let mut nodes: Vec<_> = self.living_among(self.tags.nodes(tag).into_iter().flatten()).collect();
        nodes.sort_unstable_by_key(|&node| self.tree.order(node));
        Vec::from_iter(nodes.into_iter().map(|node| self.node_id(node))).into_iter()
    }

    /// Returns the node at a path of names from the top level, such as `"tank/turret/barrel"`.
    ///
    /// Each step takes the first child of that name, and `..` goes up. A name that holds a `/` cannot be a step.
    pub fn find(&self, path: &str) -> Option<NodeIn<'_, S>> {
        self.follow_path(ROOT, path)
    }

    pub(in crate::scene) fn follow_path(&self, from: u32, path: &str) -> Option<NodeIn<'_, S>> {
        let end = path.split('/').try_fold(from, |node, step| match step {
            "" | "." => Some(node),
            ".." => (node != ROOT).then(|| self.tree.parent(node)),
            name => self.first_named(name, self.tree.children(node), |it| self.tree.parent(it) == node),
        })?;
        self.living_node(end)
    }

    pub(in crate::scene) fn first_named_below(&self, top: u32, name: &str) -> Option<u32> {
        let is_below = |node| node != top && self.tree.is_within(node, top);
        self.first_named(name, self.tree.subtree(top).skip(1), is_below)
    }

    /// Returns the first node with this name in `walk`, which is in hierarchy order. `is_in_walk` tells whether a
    /// living node is in the walk.
    fn first_named(
        &self,
        name: &str,
        walk: impl Iterator<Item = u32>,
        is_in_walk: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        // Either list may be long: a walk may pass thousands of enemies, and thousands of tanks may have a "turret".
        // So the walk goes only as far as the namesakes are many, and the cost is that of the shorter list.
        let namesakes = self.names.nodes(name)?;
        let mut walk = walk.fuse();
        if let Some(found) = walk.by_ref().take(namesakes.len()).find(|node| namesakes.contains(node)) {
            return Some(found);
        }
        walk.next()?;

        let in_walk = self.living_among(namesakes.iter()).filter(|&node| is_in_walk(node));
        in_walk.min_by_key(|&node| self.tree.order(node))
    }

    fn living_among<'a>(&self, nodes: impl Iterator<Item = &'a u32>) -> impl Iterator<Item = u32> {
        nodes.copied().filter(|&node| self.nodes[node].life == Life::Alive)
    }
}
