//! Names and tags, and finding nodes by them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{node::NodeIn, node_data::Life, tree::ROOT};
use crate::{
    scene::{SceneIn, storage::handle::NodeId},
    spatial::space::Space,
};

/// A two-way map between nodes and strings, for names or for tags. Several nodes may share a string.
#[derive(Default)]
pub(in crate::scene) struct NameTable {
    of_node: FxHashMap<u32, Box<str>>,
    nodes: FxHashMap<Box<str>, FxHashSet<u32>>,
}

impl NameTable {
    pub(in crate::scene) fn get(&self, node: u32) -> &str {
        self.of_node.get(&node).map_or("", |text| text)
    }

    /// Sets a node's string. The empty string removes the node from the table.
    pub(in crate::scene) fn set(&mut self, node: u32, text: &str) {
        if let Some(old) = self.of_node.remove(&node)
            && self.nodes.get_mut(&old).is_some_and(|nodes| nodes.remove(&node) && nodes.is_empty())
        {
            self.nodes.remove(&old);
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
        let index = self.nodes_listed_under(&self.names, name).min_by_key(|&node| self.tree.order(node))?;
        Some(NodeIn { scene: self, index })
    }

    /// Returns every node that has this tag, in hierarchy order. The iterator does not borrow the scene, so the scene
    /// can be changed in the loop.
    pub fn tagged(&self, tag: &str) -> impl ExactSizeIterator<Item = NodeId> + use<S> {
        let mut nodes: Vec<_> = self.nodes_listed_under(&self.tags, tag).collect();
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
            name => self.tree.children(node).find(|&child| self.names.get(child) == name),
        })?;
        self.living_node(end)
    }

    /// Iterates over the living nodes that have `text` in `table`, in no particular order.
    fn nodes_listed_under(&self, table: &NameTable, text: &str) -> impl Iterator<Item = u32> {
        let nodes = table.nodes.get(text).into_iter().flatten().copied();
        nodes.filter(|&node| self.nodes[node].life == Life::Alive)
    }
}
