//! Looking up nodes by their handles, and the objects on a node.

use std::iter;

use super::{node::NodeIn, node_data::Life, node_mut::NodeMutIn, tree::ROOT};
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::NONE,
            handle::{GenerationalIndex, NodeId, NodeRef},
        },
    },
    spatial::space::Space,
};

/// # Looking up nodes
///
/// A handle finds nothing once its node is destroyed, or in any scene but its own.
impl<S: Space> SceneIn<S> {
    /// Returns a node for reading, or `None` if it is gone. An object's handle gives the node that the object is on.
    #[inline]
    pub fn node(&self, node: impl Into<NodeRef>) -> Option<NodeIn<'_, S>> {
        Some(NodeIn { index: self.node_index(node.into())?, scene: self })
    }

    /// Returns a node for changing, or `None` if it is gone. An object's handle gives the node that the object is on.
    #[inline]
    pub fn node_mut(&mut self, node: impl Into<NodeRef>) -> Option<NodeMutIn<'_, S>> {
        Some(NodeMutIn { index: self.node_index(node.into())?, scene: self })
    }
}

impl<S: Space> SceneIn<S> {
    /// Returns the index of a node, if the node is alive and in this scene.
    #[inline]
    pub(in crate::scene) fn node_index(&self, node: NodeRef) -> Option<u32> {
        match node {
            NodeRef::Of(object) => Some(self.slot(object)?.node),
            NodeRef::Node(NodeId(key)) => {
                let node = self.nodes.get(key.index, key.generation)?;
                (key.scene == self.id && node.life == Life::Alive).then_some(key.index)
            }
        }
    }

    pub(in crate::scene) fn node_id(&self, index: u32) -> NodeId {
        NodeId(GenerationalIndex { index, generation: self.nodes.generation(index), scene: self.id })
    }

    /// Returns the node at an index, unless it is the root or has been destroyed.
    pub(in crate::scene) fn living_node(&self, index: u32) -> Option<NodeIn<'_, S>> {
        (index != ROOT && self.nodes[index].life == Life::Alive).then_some(NodeIn { scene: self, index })
    }

    /// Iterates over the slots of a node's objects, in the order attached.
    pub(in crate::scene) fn slots_on(&self, node: u32) -> impl Iterator<Item = u32> {
        let link = |slot| (slot != NONE).then_some(slot);
        iter::successors(link(self.nodes[node].first_object), move |&slot| link(self.slots[slot].next))
    }

    /// Calls `visit` with the scene and each slot of a node's objects, in the order attached.
    #[inline]
    pub(in crate::scene) fn for_slots_on(&mut self, node: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut slot = self.nodes[node].first_object;
        while slot != NONE {
            visit(self, slot);
            slot = self.slots[slot].next;
        }
    }
}
