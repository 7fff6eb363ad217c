//! Making nodes and objects.

use std::any::TypeId;

use fanlight_render::Layers;

use super::{node_data::NodeData, tree::ROOT};
use crate::{
    scene::{
        SceneIn,
        storage::{
            adapter::{Attach, ObjectAdapter},
            arena::NONE,
            handle::{Handle, NodeId, NodeRef},
            slot::{LifeStage, Rest, Slot},
            store::{Row, Store},
        },
    },
    spatial::space::Space,
};

/// # Spawning
///
/// An object is a [`GameObject`](crate::scene::GameObject) or a [`Component`](crate::scene::Component). Its handle works
/// at once. Its `on_add` runs when the tick ends, and it is updated, drawn and found by queries from then on.
///
/// A new node comes last among its siblings. A transform can be given as just a position.
impl<S: Space> SceneIn<S> {
    /// Puts `object` on a new top-level node at the origin, so that its own space is the world's.
    pub fn spawn<T: Attach<S, How>, How>(&mut self, object: T) -> Handle<T> {
        self.spawn_at(S::Transform::default(), object)
    }

    /// Puts `object` on a new top-level node.
    pub fn spawn_at<T: Attach<S, How>, How>(
        &mut self,
        transform: impl Into<S::Transform>,
        object: T,
    ) -> Handle<T> {
        let node = self.spawn_node(transform);
        object.insert(self, node)
    }

    /// Puts `object` on a new child of `parent`. Gives `None` if that is gone.
    pub fn spawn_under<T: Attach<S, How>, How>(
        &mut self,
        parent: impl Into<NodeRef>,
        transform: impl Into<S::Transform>,
        object: T,
    ) -> Option<Handle<T>> {
        let node = self.spawn_node_under(parent, transform)?;
        Some(object.insert(self, node))
    }

    /// Puts `object` on a node, after those already there. Gives `None` if the node is gone.
    pub fn attach<T: Attach<S, How>, How>(
        &mut self,
        node: impl Into<NodeRef>,
        object: T,
    ) -> Option<Handle<T>> {
        let node = self.node(node)?.id();
        Some(object.insert(self, node))
    }

    /// A new top-level node with no objects. It costs nothing in a frame.
    pub fn spawn_node(&mut self, transform: impl Into<S::Transform>) -> NodeId {
        self.add_node(ROOT, transform.into())
    }

    /// A new child of `parent` with no objects. Gives `None` if that is gone.
    pub fn spawn_node_under(
        &mut self,
        parent: impl Into<NodeRef>,
        transform: impl Into<S::Transform>,
    ) -> Option<NodeId> {
        Some(self.add_node(self.node_index(parent.into())?, transform.into()))
    }

    fn add_node(&mut self, parent: u32, transform: S::Transform) -> NodeId {
        let node = self.nodes.insert(NodeData::new(self.tick));
        self.tree.reset(node);
        self.link(node, parent, None);
        self.inherit(node);
        self.place_anew(node, transform, true);
        self.node_id(node)
    }

    pub(crate) fn insert<K: ObjectAdapter<S>>(
        &mut self,
        node: NodeId,
        object: K::Object,
    ) -> Handle<K::Object> {
        let node = self.node_index(node.into()).expect("objects are inserted only on living nodes");
        let store = *self.store_of_type.entry(TypeId::of::<K::Object>()).or_insert_with(|| {
            self.stores.push(Store::new::<K>());
            u16::try_from(self.stores.len() - 1).expect("a scene holds at most 65,536 types")
        });
        let (data, objects, pose) =
            (&mut self.nodes[node], &mut self.stores[usize::from(store)], self.poses.of(node));
        let slot = self.slots.insert(Slot {
            order: self.tree.order(node),
            pose,
            layers: Layers::NONE,
            z: 0,
            active: true,
            special: false,
            node,
            next: NONE,
            rank: if data.last_object == NONE { 0 } else { self.slots[data.last_object].rank + 1 },
            row: objects.rows.len() as u32,
            store,
            stage: LifeStage::Fresh,
            rest: Rest::Awake,
        });
        match data.last_object {
            NONE => data.first_object = slot,
            last => self.slots[last].next = slot,
        }
        data.last_object = slot;
        objects.rows.push(Row::new(slot, node, pose, data.culled));
        objects.objects_mut().push(object);
        self.copy_settings_to_slot(slot);
        self.pending.fresh.push(slot);
        self.pending.touched = true;
        self.len += 1;
        Handle::new(self.object_id(slot))
    }
}
