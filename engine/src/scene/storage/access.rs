//! Looking up objects by their handles and by their types.

use std::any::{Any, TypeId};

use super::{
    arena::Arena,
    handle::{GenerationalIndex, Handle, ObjectId},
    slot::Slot,
    store::Row,
};
use crate::{scene::SceneIn, spatial::space::Space};

/// # Looking up objects
///
/// A handle finds nothing once its node is destroyed, or in any scene but its own.
impl<S: Space> SceneIn<S> {
    /// Returns the object that `handle` refers to, or `None` if it is gone or one of its own hooks is running.
    #[inline]
    pub fn get<T: Any>(&self, handle: Handle<T>) -> Option<&T> {
        let slot = self.slot(handle.id())?;
        self.stores[usize::from(slot.store)].get(slot.row as usize)
    }

    /// Returns the object that `handle` refers to, mutably, and wakes it. Returns `None` if it is gone or one of its
    /// own hooks is running.
    #[inline]
    pub fn get_mut<T: Any>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let Slot { store, row, .. } = *self.slot(handle.id())?;
        self.wake_slot(handle.id().0.index);
        self.stores[usize::from(store)].get_mut(row as usize)
    }

    /// Returns an object as a `T`: the object itself, or a trait or part that it
    /// [offers](crate::scene::Registration::offer). Returns `None` if it is gone or has no `T`.
    pub fn get_as<T: ?Sized + Any>(&self, object: impl Into<ObjectId>) -> Option<&T> {
        let slot = self.slot(object.into())?;
        self.stores[usize::from(slot.store)].get_as(slot.row as usize)
    }

    /// Returns an object mutably as a `T`, which is its own type or one that it
    /// [offers](crate::scene::Registration::offer), and wakes it. Returns `None` if it is gone or has no `T`.
    pub fn get_as_mut<T: ?Sized + Any>(&mut self, object: impl Into<ObjectId>) -> Option<&mut T> {
        let object = object.into();
        self.get_as::<T>(object)?;

        self.wake_slot(object.0.index);
        let Slot { store, row, .. } = self.slots[object.0.index];
        self.stores[usize::from(store)].get_as_mut(row as usize)
    }

    /// Iterates over every object of type `T`, including sleeping and inactive ones.
    ///
    /// The order starts as the order of spawning, and changes when objects are destroyed, fall asleep or wake. It is
    /// the same in every run of a replay.
    pub fn iter<T: Any>(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        let store = self.store_index::<T>().map(|store| &self.stores[store]);
        store
            .into_iter()
            .flat_map(|store| with_handles(store.iter(), store.has_stale_rows, &self.slots, self.id))
    }

    /// Iterates mutably over every object of type `T`, including sleeping and inactive ones, and wakes them all.
    pub fn iter_mut<T: Any>(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        let index = self.store_index::<T>();
        if let Some(index) = index {
            self.wake_store(index);
        }

        let store = index.map(|index| &mut self.stores[index]);
        let slots = &self.slots;
        let scene = self.id;
        store.into_iter().flat_map(move |store| {
            let has_stale_rows = store.has_stale_rows;
            with_handles(store.iter_mut(), has_stale_rows, slots, scene)
        })
    }

    /// Returns a typed handle to the object, if it is alive and is a `T`.
    pub fn downcast<T: Any>(&self, object: ObjectId) -> Option<Handle<T>> {
        self.stores[usize::from(self.slot(object)?.store)].holds::<T>().then(|| Handle::new(object))
    }

    /// Whether the object is alive and in this scene.
    pub fn contains(&self, object: impl Into<ObjectId>) -> bool {
        self.slot(object.into()).is_some()
    }
}

impl<S: Space> SceneIn<S> {
    /// Returns the slot of an object, if the object is alive and in this scene.
    #[inline]
    pub(in crate::scene) fn slot(&self, ObjectId(key): ObjectId) -> Option<&Slot> {
        self.slots.get(key.index, key.generation).filter(|slot| key.scene == self.id && slot.is_alive())
    }

    #[inline]
    pub(in crate::scene) fn object_id(&self, index: u32) -> ObjectId {
        ObjectId(GenerationalIndex { index, generation: self.slots.generation(index), scene: self.id })
    }

    /// Returns the name that errors and warnings use for the object in `slot`.
    pub(in crate::scene) fn type_in_slot(&self, slot: u32) -> &'static str {
        let Slot { store, row, .. } = self.slots[slot];
        let store = &self.stores[usize::from(store)];
        (store.vtable.type_name)(store, row as usize)
    }

    /// Returns an object's type, and the name that errors use for it.
    pub(crate) fn type_of(&self, object: ObjectId) -> Option<(TypeId, &'static str)> {
        let store = &self.stores[usize::from(self.slot(object)?.store)];
        Some((store.type_id, self.type_in_slot(object.0.index)))
    }

    pub(in crate::scene) fn store_index<T: Any>(&self) -> Option<usize> {
        self.store_of_type.get(&TypeId::of::<T>()).map(|&store| store.into())
    }

    pub(in crate::scene) fn row_mut(&mut self, slot: u32) -> &mut Row<S::Bounds> {
        let Slot { store, row, .. } = self.slots[slot];
        &mut self.stores[usize::from(store)].rows[row as usize]
    }
}

/// Pairs each object with its handle, leaving out destroyed ones. Only a store that has stale rows can hold those.
fn with_handles<T, O>(
    objects: impl Iterator<Item = (u32, O)>,
    has_stale_rows: bool,
    slots: &Arena<Slot>,
    scene: u32,
) -> impl Iterator<Item = (Handle<T>, O)> {
    objects.filter(move |(slot, _)| !has_stale_rows || slots[*slot].is_alive()).map(move |(index, object)| {
        let id = ObjectId(GenerationalIndex { index, generation: slots.generation(index), scene });
        (Handle::new(id), object)
    })
}
