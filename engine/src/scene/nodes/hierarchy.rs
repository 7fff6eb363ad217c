//! Moving nodes about in the tree.

use super::tree::ROOT;
use crate::{
    scene::{
        SceneIn,
        error::SceneError,
        storage::{arena::NONE, handle::NodeRef},
    },
    spatial::space::Space,
};

/// Which transform a node keeps when it gets a new parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Its local one, so that it jumps to the same place relative to the new parent.
    Local,
    /// Its world one, so that nothing moves. Its local transform may gain a skew.
    World,
}

/// # Hierarchy
///
/// Each of these costs in proportion to the size of the subtree that moves.
impl<S: Space> SceneIn<S> {
    /// Makes `node` the last child of `parent`.
    ///
    /// # Errors
    /// If either is gone, if `parent` is `node` or below it, or if the world transform cannot be kept.
    pub fn set_parent(
        &mut self,
        node: impl Into<NodeRef>,
        parent: impl Into<NodeRef>,
        keep: Keep,
    ) -> Result<(), SceneError> {
        self.reparent(self.require(node.into())?, self.require(parent.into())?, keep)
    }

    /// Makes `node` the last of the top-level nodes.
    ///
    /// # Errors
    /// If it is gone.
    pub fn clear_parent(&mut self, node: impl Into<NodeRef>, keep: Keep) -> Result<(), SceneError> {
        self.reparent(self.require(node.into())?, ROOT, keep)
    }

    /// Moves `node` to this position among its siblings, from 0, or last if there are not so many. It also
    /// walks past that many siblings, except for `usize::MAX`.
    ///
    /// # Errors
    /// If it is gone.
    pub fn reorder(&mut self, node: impl Into<NodeRef>, position: usize) -> Result<(), SceneError> {
        let node = self.require(node.into())?;
        let parent = self.tree.parent(node);
        self.tree.unlink(node);
        let before = (position < NONE as usize).then(|| self.tree.children(parent).nth(position)).flatten();
        self.link(node, parent, before);
        Ok(())
    }

    pub(in crate::scene) fn link(&mut self, node: u32, parent: u32, before: Option<u32>) {
        let Self { tree, nodes, slots, .. } = self;
        tree.link(node, parent, before, |node, order| {
            let mut slot = nodes[node].first_object;
            while slot != NONE {
                slots[slot].order = order;
                slot = slots[slot].next;
            }
        });
        [node, parent].into_iter().for_each(|node| self.poses.note_relative(node));
        self.pending.touched = true;
    }

    fn require(&self, node: NodeRef) -> Result<u32, SceneError> {
        self.node_index(node).ok_or(SceneError::NoSuchNode)
    }

    fn reparent(&mut self, node: u32, parent: u32, keep: Keep) -> Result<(), SceneError> {
        if self.tree.is_within(parent, node) {
            return Err(SceneError::Cycle);
        }
        let mut local = self.poses.local(node);
        if keep == Keep::World && parent != self.tree.parent(node) {
            let to_parent = S::invert(&self.world_matrix(parent)).ok_or(SceneError::FlatParent)?;
            local = S::transform(&S::compose(&to_parent, &self.world_matrix(node)), &local);
        }
        self.tree.unlink(node);
        self.link(node, parent, None);
        self.inherit(node);
        self.place_anew(node, local, keep == Keep::Local);
        Ok(())
    }
}
