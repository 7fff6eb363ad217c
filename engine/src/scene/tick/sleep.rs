use std::mem;

use crate::{
    scene::{
        SceneIn,
        storage::{handle::ObjectId, slot::Rest},
    },
    spatial::space::Space,
};

/// # Sleep
///
/// A sleeping object is drawn and found by queries, but is neither updated nor measured, so it costs
/// nothing where no view sees it. Falling asleep and waking take effect when the tick ends.
impl<S: Space> SceneIn<S> {
    /// Puts an object to sleep until it is woken, moved or borrowed mutably, or an event is sent to its node.
    pub fn sleep(&mut self, object: impl Into<ObjectId>) {
        let object = object.into();
        if self.slot(object).is_some_and(|slot| slot.rest == Rest::Awake) {
            let slot = &mut self.slots[object.0.index];
            slot.rest = Rest::PendingSleep;
            self.poses.note_sleeper(slot.pose);
            self.pending.pending_sleep.push(object.0.index);
            self.pending.touched = true;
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
        self.slot(object.into()).is_some_and(|slot| slot.rest != Rest::Awake)
    }

    /// Measures every object at once, those that are asleep too, and leaves them asleep.
    pub(crate) fn measure_again(&mut self) {
        let idle = self.stores.iter().flat_map(|store| &store.rows[store.awake..]).map(|row| row.slot);
        for slot in Vec::from_iter(idle.filter(|&slot| self.slots[slot].rest == Rest::Asleep)) {
            self.wake_slot(slot);
            self.sleep(self.object_id(slot));
        }
        self.pending.touched = true;
        self.catch_up();
    }

    /// Also notes that the object may have changed.
    #[inline]
    pub(in crate::scene) fn wake_slot(&mut self, slot: u32) {
        self.pending.touched = true;
        if mem::replace(&mut self.slots[slot].rest, Rest::Awake) == Rest::Asleep {
            self.pending.activity_changed.push(slot);
        }
    }

    /// Visits only the objects that may be asleep.
    pub(in crate::scene) fn wake_store(&mut self, store: usize) {
        self.pending.touched = true;
        for row in self.stores[store].awake..self.stores[store].rows.len() {
            self.wake_slot(self.stores[store].rows[row].slot);
        }
        for &slot in &self.pending.pending_sleep {
            if usize::from(self.slots[slot].store) == store {
                self.slots[slot].rest = Rest::Awake;
            }
        }
    }
}
