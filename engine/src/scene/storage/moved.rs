//! The new handles of nodes and objects that have moved to another scene.

use rustc_hash::FxHashMap;

use super::handle::{Handle, NodeId, NodeRef, ObjectId};

/// The new handles of a subtree that [`Game::move_to_scene`](crate::generic::GameIn::move_to_scene) has moved.
///
/// A handle belongs to one scene, so each node and object that moves gets a new one. Every method returns a handle from
/// outside the subtree unchanged.
///
/// ```
/// use fanlight::{Registration, prelude::*};
///
/// struct Hero {
///     sword: Handle<Sprite>,
/// }
///
/// impl Component for Hero {
///     fn register(this: &mut Registration<Self>) {
///         this.on_move(|hero, moved| hero.sword = moved.handle(hero.sword));
///     }
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Moved {
    pub(in crate::scene) root: NodeId,
    pub(in crate::scene) nodes: FxHashMap<NodeId, NodeId>,
    pub(in crate::scene) objects: FxHashMap<ObjectId, ObjectId>,
}

impl Moved {
    /// Returns the result of a move that has left `root` where it was.
    pub(crate) fn nothing(root: NodeId) -> Self {
        Self { root, ..Self::default() }
    }
    /// Returns the new handle of the subtree's top node.
    pub fn root(&self) -> NodeId {
        self.root
    }

    /// Returns the new handle of a node.
    pub fn node(&self, old: NodeId) -> NodeId {
        self.nodes.get(&old).copied().unwrap_or(old)
    }

    /// Returns the new untyped handle of an object.
    pub fn object(&self, old: ObjectId) -> ObjectId {
        self.objects.get(&old).copied().unwrap_or(old)
    }

    /// Returns the new typed handle of an object.
    pub fn handle<T>(&self, old: Handle<T>) -> Handle<T> {
        Handle::new(self.object(old.id()))
    }

    /// Returns the new form of a reference to a node.
    pub fn node_ref(&self, old: NodeRef) -> NodeRef {
        match old {
            NodeRef::Node(node) => self.node(node).into(),
            NodeRef::Of(object) => self.object(object).into(),
        }
    }
}
