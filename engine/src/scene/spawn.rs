//! Making and destroying nodes and objects.

use std::any::TypeId;

use fanlight_render::Transform;

use super::{
    GameObject, Handle, NodeId, NodeMutIn, NodeRef, Scene, SceneIn,
    arena::NONE,
    kind::Kind,
    node::NodeData,
    object::Drawn,
    slot::{Slot, Stage, paint_key},
    store::{Row, Store},
};
use crate::{
    index::Hint,
    space::{Bounds, Space},
};

/// # Spawning
///
/// The handle works at once. [`on_add`](GameObject::on_add) runs when the tick ends, and the object is
/// updated, drawn and found by queries from then on.
impl Scene {
    /// Puts `object` on a new node at the origin, so that its own space is the world's.
    pub fn spawn<T: GameObject>(&mut self, object: T) -> Handle<T> {
        self.spawn_at(Transform::IDENTITY, object)
    }

    /// Puts `object` on a new node, at a position or a [`Transform`].
    pub fn spawn_at<T: GameObject>(&mut self, transform: impl Into<Transform>, object: T) -> Handle<T> {
        let node = self.spawn_node(transform);
        self.insert::<Drawn<T>>(node, object)
    }

    /// Puts `object` on a node, over those already there. Gives `None` if the node is gone.
    pub fn attach<T: GameObject>(&mut self, node: impl Into<NodeRef>, object: T) -> Option<Handle<T>> {
        let node = self.node(node)?.id();
        Some(self.insert::<Drawn<T>>(node, object))
    }
}

impl<S: Space> SceneIn<S> {
    /// A new node with no objects.
    pub fn spawn_node(&mut self, transform: impl Into<S::Transform>) -> NodeId {
        let index = self.nodes.insert(NodeData {
            order: self.next_order,
            first_object: NONE,
            last_object: NONE,
            pose: NONE,
            z: 0,
            culled: true,
            fresh: true,
            doomed: false,
        });
        self.next_order += 1;
        self.pending.fresh_nodes.push(index);
        let transform = transform.into();
        if transform != S::Transform::default() {
            NodeMutIn { scene: self, index }.teleport(transform);
        }
        self.node_id(index)
    }

    /// Destroys a node and its objects, and says whether it was still there.
    ///
    /// Their handles stop working at once. `on_destroy` runs when the tick ends.
    pub fn destroy(&mut self, node: impl Into<NodeRef>) -> bool {
        let Some(node) = self.node_index(node.into()) else { return false };
        self.nodes[node].doomed = true;
        self.pending.doomed_nodes.push(node);
        self.pending.touched = true;
        self.for_slots_on(node, |scene, index| {
            let slot = &mut scene.slots[index];
            scene.pending.doomed.push((index, slot.stage));
            slot.stage = Stage::Doomed;
            scene.stores[usize::from(slot.store)].doomed += 1;
        });
        true
    }

    /// `node` must be alive.
    pub(crate) fn insert<K: Kind<S>>(&mut self, node: NodeId, object: K::Object) -> Handle<K::Object> {
        let store = *self.store_of_type.entry(TypeId::of::<K::Object>()).or_insert_with(|| {
            self.stores.push(Store::new::<K>());
            u16::try_from(self.stores.len() - 1).expect("a scene holds at most 65,536 types")
        });
        let (data, objects) = (&mut self.nodes[node.0.index], &mut self.stores[usize::from(store)]);
        let slot = self.slots.insert(Slot {
            paint_key: paint_key(data.z, data.order),
            pose: data.pose,
            node: node.0.index,
            next: NONE,
            rank: if data.last_object == NONE { 0 } else { self.slots[data.last_object].rank + 1 },
            row: objects.rows.len() as u32,
            store,
            stage: Stage::Fresh,
            asleep: false,
        });
        match data.last_object {
            NONE => data.first_object = slot,
            last => self.slots[last].next = slot,
        }
        data.last_object = slot;
        objects.rows.push(Row {
            slot,
            pose: data.pose,
            hint: Hint::default(),
            culled: data.culled,
            named: false,
            last_extent: S::Bounds::EVERYTHING,
        });
        objects.objects_mut().push(object);
        self.pending.fresh.push(slot);
        self.pending.touched = true;
        Handle::new(self.object_id(slot))
    }
}
