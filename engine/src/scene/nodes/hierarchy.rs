//! Changing a node's parent, and its position among its siblings.

use super::tree::ROOT;
use crate::{
    scene::{
        SceneIn,
        error::SceneError,
        storage::{arena::NONE, handle::NodeRef},
    },
    spatial::space::Space,
};

/// The transform that a node keeps when it gets a new parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// Keeps the local transform, so the node jumps to the same place relative to its new parent.
    Local,
    /// Keeps the world transform, so the node does not move. Its local transform may gain a skew.
    World,
}

/// # Hierarchy
///
/// Each of these methods costs in proportion to the size of the subtree that moves.
impl<S: Space> SceneIn<S> {
    /// Makes `node` the last child of `parent`.
    ///
    /// # Errors
    /// If either node is gone, if `parent` is `node` or one of its descendants, or if the world transform is to be kept
    /// and the parent's cannot be inverted.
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
    /// If the node is gone.
    pub fn clear_parent(&mut self, node: impl Into<NodeRef>, keep: Keep) -> Result<(), SceneError> {
        self.reparent(self.require(node.into())?, ROOT, keep)
    }

    /// Moves `node` to `position` among its siblings, counting from 0, or to the end if there are not so many. The
    /// call also walks past that many siblings, except for `usize::MAX`.
    ///
    /// # Errors
    /// If the node is gone.
    pub fn reorder(&mut self, node: impl Into<NodeRef>, position: usize) -> Result<(), SceneError> {
        let node = self.require(node.into())?;
        let parent = self.tree.parent(node);

        self.tree.unlink(node);
        let before = (position < NONE as usize).then(|| self.tree.children(parent).nth(position)).flatten();
        self.link(node, parent, before);
        Ok(())
    }

    /// Links an unlinked subtree under `parent`, and copies each new label to the slots of its node.
    pub(in crate::scene) fn link(&mut self, node: u32, parent: u32, before: Option<u32>) {
        let Self { tree, nodes, slots, .. } = self;
        tree.link(node, parent, before, |node, order| {
            let mut slot = nodes[node].first_object;
            while slot != NONE {
                slots[slot].order = order;
                slot = slots[slot].next;
            }
        });

        self.poses.note_relative(node);
        self.poses.note_relative(parent);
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
