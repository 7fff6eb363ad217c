//! From handles to nodes and objects.

use std::{
    any::{Any, TypeId},
    iter, mem,
};

use super::{
    Handle, NodeId, NodeIn, NodeMutIn, NodeRef, ObjectId, SceneIn,
    arena::NONE,
    handle::Key,
    slot::{Slot, Stage},
    store::Row,
};
use crate::space::Space;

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

    /// Every object of type `T`, asleep or not, in an order that depends only on what the game has done.
    pub fn iter<T: Any>(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        let store = self.store_index::<T>().map(|store| &self.stores[store]);
        store.into_iter().flat_map(move |store| {
            let live = store
                .iter()
                .filter(|(slot, _)| store.doomed == 0 || self.slots[*slot].stage != Stage::Doomed);
            live.map(|(slot, object)| (Handle::new(self.object_id(slot)), object))
        })
    }

    /// As [`iter`](Self::iter), to change. This wakes them all.
    pub fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        let store = self.store_index::<T>();
        if let Some(store) = store {
            for row in 0..self.stores[store].rows.len() {
                self.wake_slot(self.stores[store].rows[row].slot);
            }
        }
        let Self { id: scene, slots, stores, .. } = self;
        let (scene, slots) = (*scene, &*slots);
        let objects = store.map(|store| stores[store].iter_mut()).into_iter().flatten();
        objects.filter(move |(slot, _)| slots[*slot].stage != Stage::Doomed).map(move |(index, object)| {
            (Handle::new(ObjectId(Key { index, generation: slots.generation(index), scene })), object)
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

/// # Sleep
///
/// A sleeping object is drawn and found by queries, but is neither updated nor measured, so it costs
/// nothing where no view sees it. Falling asleep and waking take effect when the tick ends.
impl<S: Space> SceneIn<S> {
    /// Puts an object to sleep until it is woken, its node is moved or it is borrowed mutably.
    pub fn sleep(&mut self, object: impl Into<ObjectId>) {
        let object = object.into();
        if self.contains(object) && !mem::replace(&mut self.slots[object.0.index].asleep, true) {
            self.pending.sleeping.push(object.0.index);
        }
    }

    /// Wakes an object.
    pub fn wake(&mut self, object: impl Into<ObjectId>) {
        let object = object.into();
        if self.contains(object) {
            self.wake_slot(object.0.index);
        }
    }

    /// Whether an object sleeps, or will when the tick ends.
    pub fn is_asleep(&self, object: impl Into<ObjectId>) -> bool {
        self.slot(object.into()).is_some_and(|slot| slot.asleep)
    }
}

impl<S: Space> SceneIn<S> {
    /// Also notes that the object may have changed.
    #[inline]
    pub(super) fn wake_slot(&mut self, slot: u32) {
        self.pending.touched = true;
        if self.slots[slot].asleep {
            self.slots[slot].asleep = false;
            self.pending.waking.push(slot);
        }
    }

    #[inline]
    pub(super) fn slot(&self, ObjectId(key): ObjectId) -> Option<&Slot> {
        self.slots
            .get(key.index, key.generation)
            .filter(|slot| key.scene == self.id && slot.stage != Stage::Doomed)
    }

    #[inline]
    pub(super) fn node_index(&self, node: NodeRef) -> Option<u32> {
        match node {
            NodeRef::Of(object) => Some(self.slot(object)?.node),
            NodeRef::Node(NodeId(key)) => {
                let node = self.nodes.get(key.index, key.generation)?;
                (key.scene == self.id && !node.doomed).then_some(key.index)
            }
        }
    }

    #[inline]
    pub(super) fn object_id(&self, index: u32) -> ObjectId {
        ObjectId(Key { index, generation: self.slots.generation(index), scene: self.id })
    }

    pub(super) fn node_id(&self, index: u32) -> NodeId {
        NodeId(Key { index, generation: self.nodes.generation(index), scene: self.id })
    }

    pub(super) fn store_index<T: Any>(&self) -> Option<usize> {
        self.store_of_type.get(&TypeId::of::<T>()).map(|&store| store.into())
    }

    pub(super) fn row_mut(&mut self, slot: u32) -> &mut Row<S::Bounds> {
        let Slot { store, row, .. } = self.slots[slot];
        &mut self.stores[usize::from(store)].rows[row as usize]
    }

    pub(super) fn slots_on(&self, node: u32) -> impl Iterator<Item = u32> {
        let link = |slot| (slot != NONE).then_some(slot);
        iter::successors(link(self.nodes[node].first_object), move |&slot| link(self.slots[slot].next))
    }

    #[inline]
    pub(super) fn for_slots_on(&mut self, node: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut slot = self.nodes[node].first_object;
        while slot != NONE {
            visit(self, slot);
            slot = self.slots[slot].next;
        }
    }
}
