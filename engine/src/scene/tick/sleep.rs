//! Putting objects to sleep, and waking them.

use std::mem;

use crate::{
    scene::{
        SceneIn,
        storage::{handle::ObjectId, slot::SleepState},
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
        if self.slot(object).is_some_and(|slot| slot.sleep == SleepState::Awake) {
            let slot = &mut self.slots[object.0.index];
            slot.sleep = SleepState::PendingSleep;
            self.poses.note_sleeper(slot.pose);
            self.pending.pending_sleep.push(object.0.index);
            self.pending.touched = true;
        }
    }

    /// Wakes a sleeping object, so that it is updated again from the next tick.
    pub fn wake(&mut self, object: impl Into<ObjectId>) {
        let object = object.into();
        if self.contains(object) {
            self.wake_slot(object.0.index);
        }
    }

    /// Whether an object is asleep, or will be when the tick ends.
    pub fn is_asleep(&self, object: impl Into<ObjectId>) -> bool {
        self.slot(object.into()).is_some_and(|slot| slot.sleep != SleepState::Awake)
    }

    /// Measures every object now, including sleeping ones, which stay asleep.
    pub(crate) fn measure_again(&mut self) {
        let idle = self.stores.iter().flat_map(|store| &store.rows[store.awake..]).map(|row| row.slot);
        let asleep: Vec<_> = idle.filter(|&slot| self.slots[slot].sleep == SleepState::Asleep).collect();
        for slot in asleep {
            self.wake_slot(slot);
            self.sleep(self.object_id(slot));
        }

        self.pending.touched = true;
        self.catch_up();
    }

    /// Wakes the object in `slot`, and notes that the scene has to be measured again.
    #[inline]
    pub(in crate::scene) fn wake_slot(&mut self, slot: u32) {
        self.pending.touched = true;
        if mem::replace(&mut self.slots[slot].sleep, SleepState::Awake) == SleepState::Asleep {
            self.pending.activity_changed.push(slot);
        }
    }

    /// Wakes every object of a store, visiting only those that may be asleep.
    pub(in crate::scene) fn wake_store(&mut self, store: usize) {
        self.pending.touched = true;
        for row in self.stores[store].awake..self.stores[store].rows.len() {
            self.wake_slot(self.stores[store].rows[row].slot);
        }

        for &slot in &self.pending.pending_sleep {
            if usize::from(self.slots[slot].store) == store {
                self.slots[slot].sleep = SleepState::Awake;
            }
        }
    }
}
