//! Lets a service that mirrors objects, as physics does, visit only those that may have changed.

#[cfg(any(feature = "physics", feature = "physics-3d"))]
use std::any::Any;

#[cfg(any(feature = "physics", feature = "physics-3d"))]
use crate::scene::storage::{
    handle::{Handle, ObjectId},
    slot::Slot,
};
use crate::{scene::SceneIn, spatial::space::Space};

impl<S: Space> SceneIn<S> {
    /// Records an object in its store's journal, if the type is watched. Call it when the object leaves the awake
    /// rows, where the watcher would otherwise have found it.
    #[inline]
    pub(in crate::scene) fn note_change(&mut self, slot: u32) {
        let object = self.object_id(slot);
        let store = usize::from(self.slots[slot].store);
        if let Some(journal) = &mut self.stores[store].journal {
            journal.push(object);
        }
    }
}

#[cfg(any(feature = "physics", feature = "physics-3d"))]
impl<S: Space> SceneIn<S> {
    /// Returns every `T` that has been awake, deactivated or destroyed since the last call, in a fixed order. The
    /// first call returns them all. Objects that an ancestor's move wakes are included once transforms are propagated.
    pub(crate) fn take_changed<T: Any>(&mut self) -> Vec<Handle<T>> {
        let Some(index) = self.store_index::<T>() else { return Vec::new() };
        let journal = self.stores[index].journal.replace(Vec::new());

        let store = &self.stores[index];
        let rows = if journal.is_some() { &store.rows[..store.awake] } else { &store.rows };
        let woken = self
            .pending
            .activity_changed
            .iter()
            .copied()
            .filter(|&slot| usize::from(self.slots[slot].store) == index);

        let mut changed = journal.unwrap_or_default();
        changed.extend(rows.iter().map(|row| row.slot).chain(woken).map(|slot| self.object_id(slot)));
        changed.sort_unstable();
        changed.dedup();
        changed.into_iter().map(Handle::new).collect()
    }

    /// Makes the next [`take_changed`](Self::take_changed) of each type return all its objects.
    pub(crate) fn forget_changes(&mut self) {
        self.stores.iter_mut().for_each(|store| store.journal = None);
    }

    /// Whether an object has been added, is active and has not been destroyed.
    pub(crate) fn is_in_play(&self, object: impl Into<ObjectId>) -> bool {
        self.slot(object.into()).is_some_and(Slot::is_in_play)
    }
}
