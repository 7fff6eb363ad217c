//! From handles to nodes and objects.

use std::{
    any::{Any, TypeId},
    iter,
};

use super::{
    arena::{Arena, NONE},
    handle::{GenerationalIndex, Handle, NodeId, NodeRef, ObjectId},
    slot::Slot,
    store::Row,
};
use crate::{
    scene::{
        SceneIn,
        nodes::{node::NodeIn, node_data::Life, node_mut::NodeMutIn, tree::ROOT},
    },
    spatial::space::Space,
};

/// # Look-ups
///
/// A handle finds nothing once its node is destroyed, or in any scene but its own.
impl<S: Space> SceneIn<S> {
    /// An object.
    #[inline]
    pub fn get<T: Any>(&self, handle: Handle<T>) -> Option<&T> {
        let slot = self.slot(handle.id())?;
        self.stores[usize::from(slot.store)].get(slot.row as usize)
    }

    /// An object, to change. This wakes it.
    #[inline]
    pub fn get_mut<T: Any>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let Slot { store, row, .. } = *self.slot(handle.id())?;
        self.wake_slot(handle.id().0.index);
        self.stores[usize::from(store)].get_mut(row as usize)
    }

    /// An object as a `T`: itself, or the trait or part that it [offers](crate::scene::Registration::offer).
    pub fn get_as<T: ?Sized + Any>(&self, object: impl Into<ObjectId>) -> Option<&T> {
        let slot = self.slot(object.into())?;
        self.stores[usize::from(slot.store)].get_as(slot.row as usize)
    }

    /// As [`get_as`](Self::get_as), to change. This wakes the object.
    pub fn get_as_mut<T: ?Sized + Any>(&mut self, object: impl Into<ObjectId>) -> Option<&mut T> {
        let object = object.into();
        self.get_as::<T>(object)?;
        self.wake_slot(object.0.index);
        let Slot { store, row, .. } = self.slots[object.0.index];
        self.stores[usize::from(store)].get_as_mut(row as usize)
    }

    /// Every object of type `T`, asleep and inactive ones too. It is a walk over one array, whose order
    /// depends only on what the game has done.
    pub fn iter<T: Any>(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        let store = self.store_index::<T>().map(|store| &self.stores[store]);
        store.into_iter().flat_map(|store| with_handles(store.iter(), store.disturbed, &self.slots, self.id))
    }

    /// As [`iter`](Self::iter), to change. This wakes them all.
    pub fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        let store = self.store_index::<T>().inspect(|&store| self.wake_store(store));
        let (store, slots, scene) = (store.map(|store| &mut self.stores[store]), &self.slots, self.id);
        store.into_iter().flat_map(move |store| {
            let disturbed = store.disturbed;
            with_handles(store.iter_mut(), disturbed, slots, scene)
        })
    }

    /// A typed handle to the object, if it is a `T`.
    pub fn downcast<T: Any>(&self, object: ObjectId) -> Option<Handle<T>> {
        self.stores[usize::from(self.slot(object)?.store)].holds::<T>().then(|| Handle::new(object))
    }

    /// Whether the object is alive.
    pub fn contains(&self, object: impl Into<ObjectId>) -> bool {
        self.slot(object.into()).is_some()
    }

    /// A node.
    #[inline]
    pub fn node(&self, node: impl Into<NodeRef>) -> Option<NodeIn<'_, S>> {
        Some(NodeIn { index: self.node_index(node.into())?, scene: self })
    }

    /// A node, to change.
    #[inline]
    pub fn node_mut(&mut self, node: impl Into<NodeRef>) -> Option<NodeMutIn<'_, S>> {
        Some(NodeMutIn { index: self.node_index(node.into())?, scene: self })
    }
}

impl<S: Space> SceneIn<S> {
    #[inline]
    pub(in crate::scene) fn slot(&self, ObjectId(key): ObjectId) -> Option<&Slot> {
        self.slots.get(key.index, key.generation).filter(|slot| key.scene == self.id && slot.is_alive())
    }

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

    #[inline]
    pub(in crate::scene) fn object_id(&self, index: u32) -> ObjectId {
        ObjectId(GenerationalIndex { index, generation: self.slots.generation(index), scene: self.id })
    }

    pub(in crate::scene) fn node_id(&self, index: u32) -> NodeId {
        NodeId(GenerationalIndex { index, generation: self.nodes.generation(index), scene: self.id })
    }

    /// The node at an index, unless it is the root or has been destroyed.
    pub(in crate::scene) fn living(&self, index: u32) -> Option<NodeIn<'_, S>> {
        (index != ROOT && self.nodes[index].life == Life::Alive).then_some(NodeIn { scene: self, index })
    }

    pub(in crate::scene) fn type_in_slot(&self, slot: u32) -> &'static str {
        let Slot { store, row, .. } = self.slots[slot];
        let store = &self.stores[usize::from(store)];
        (store.vtable.type_name)(store, row as usize)
    }

    /// An object's type, and what errors call that.
    pub(crate) fn type_of(&self, object: ObjectId) -> Option<(TypeId, &'static str)> {
        Some((self.stores[usize::from(self.slot(object)?.store)].type_id, self.type_in_slot(object.0.index)))
    }

    pub(in crate::scene) fn store_index<T: Any>(&self) -> Option<usize> {
        self.store_of_type.get(&TypeId::of::<T>()).map(|&store| store.into())
    }

    pub(in crate::scene) fn row_mut(&mut self, slot: u32) -> &mut Row<S::Bounds> {
        let Slot { store, row, .. } = self.slots[slot];
        &mut self.stores[usize::from(store)].rows[row as usize]
    }

    pub(in crate::scene) fn slots_on(&self, node: u32) -> impl Iterator<Item = u32> {
        let link = |slot| (slot != NONE).then_some(slot);
        iter::successors(link(self.nodes[node].first_object), move |&slot| link(self.slots[slot].next))
    }

    #[inline]
    pub(in crate::scene) fn for_slots_on(&mut self, node: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut slot = self.nodes[node].first_object;
        while slot != NONE {
            visit(self, slot);
            slot = self.slots[slot].next;
        }
    }
}

/// Leaves out what has been destroyed, which only a `disturbed` store can hold.
fn with_handles<T, O>(
    objects: impl Iterator<Item = (u32, O)>,
    disturbed: bool,
    slots: &Arena<Slot>,
    scene: u32,
) -> impl Iterator<Item = (Handle<T>, O)> {
    objects.filter(move |(slot, _)| !disturbed || slots[*slot].is_alive()).map(move |(index, object)| {
        (
            Handle::new(ObjectId(GenerationalIndex { index, generation: slots.generation(index), scene })),
            object,
        )
    })
}
