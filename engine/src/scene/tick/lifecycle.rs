//! The steps of a scene's tick, and applying the changes that were deferred until its end.

use std::mem;

use crate::{
    base::workers::Workers,
    scene::{
        SceneIn,
        nodes::destroy::Destroyed,
        storage::{
            handle::NodeId,
            passes::MeasurePass,
            registration::Turn,
            slot::{LifeStage, SleepState, Slot},
            store::index_group,
        },
    },
    spatial::space::Space,
};

/// The changes that have been deferred during this tick, in the order that they were made. The numbers are slots.
#[derive(Clone, Default)]
pub(in crate::scene) struct Pending {
    /// The objects that have been spawned.
    pub(in crate::scene) fresh: Vec<u32>,
    pub(in crate::scene) destroyed: Vec<Destroyed>,
    /// The objects that have been woken, activated or deactivated.
    pub(in crate::scene) activity_changed: Vec<u32>,
    /// The objects that have been told to sleep.
    pub(in crate::scene) pending_sleep: Vec<u32>,
    /// The nodes that events are on their way to.
    pub(in crate::scene) addressed: Vec<NodeId>,
    /// Whether anything may have changed since the scene was last measured.
    pub(in crate::scene) touched: bool,
}

impl<S: Space> SceneIn<S> {
    /// Starts a tick of `dt` seconds, and delivers the last tick's events. A `dt` of zero is a paused tick.
    pub(crate) fn begin_tick(&mut self, dt: f32) {
        self.catch_up();
        if dt > 0.0 {
            self.deliver_events();
        }

        self.tick = self.tick.wrapping_add(1);
        self.dt = dt;
        self.time += f64::from(dt);
    }

    /// Runs the timers that are due, then `tick` and `update` for every awake object, type by type.
    pub(crate) fn update_objects(&mut self, workers: &Workers) {
        self.run_timers();
        self.update_in_turn(Turn::Usual, workers);
    }

    /// Updates the types that have asked for this turn.
    pub(crate) fn update_in_turn(&mut self, turn: Turn, workers: &Workers) {
        for store in 0..self.stores.len() {
            if self.stores[store].options.turn == turn {
                profiling::scope!("update");
                (self.stores[store].vtable.update)(self, store as u16, workers);
            }
        }
    }

    /// Adds and removes what the tick asked for, and brings the index up to date.
    pub(crate) fn end_tick(&mut self, workers: &Workers) {
        self.apply_pending(MeasurePass::Tick(workers));

        profiling::scope!("index upkeep");
        self.index.upkeep(|slot| index_group(self.slots[slot].store.into()));
        self.line_up_movers();
    }

    /// Applies changes made between ticks, such as the game's setup.
    ///
    /// Ticks and frames both start with this, so drawing in between makes no difference to the game.
    pub(crate) fn catch_up(&mut self) {
        if self.pending.touched {
            self.apply_pending(MeasurePass::BetweenTicks);
        }
    }

    /// Runs the deferred hooks, removes what was destroyed, rearranges the stores and measures the awake objects.
    fn apply_pending(&mut self, pass: MeasurePass) {
        profiling::scope!("settle");
        self.run_pending_hooks();
        // No game code runs from here to the end, so no query can rebuild a tree while the index changes.
        self.nearest_trees.clear();
        self.remove_destroyed();
        self.propagate();

        let mut fresh = mem::take(&mut self.pending.fresh);
        let mut activity_changed = mem::take(&mut self.pending.activity_changed);
        fresh.drain(..).chain(activity_changed.drain(..)).for_each(|slot| self.move_row_by_activity(slot));
        self.pending.fresh = trimmed(fresh);
        self.pending.activity_changed = trimmed(activity_changed);

        for store in 0..self.stores.len() {
            (self.stores[store].vtable.measure)(self, store as u16, pass);
        }

        // Objects fall asleep only now, so that one that changed and was told to sleep in the same tick is measured.
        let mut pending_sleep = mem::take(&mut self.pending.pending_sleep);
        for slot in pending_sleep.drain(..) {
            if let Slot { stage: LifeStage::Added, sleep: SleepState::PendingSleep, store, row, .. } =
                self.slots[slot]
            {
                self.slots[slot].sleep = SleepState::Asleep;
                self.stores[usize::from(store)].move_to_idle(row as usize, &mut self.slots);
                self.note_change(slot);
            }
        }
        self.pending.pending_sleep = trimmed(pending_sleep);

        for store in &mut self.stores {
            store.end_tick(&mut self.slots);
        }
        self.pending.touched = false;
    }

    /// Runs `on_add` and `on_destroy`. Hooks may spawn and destroy, so the two kinds take turns until none is left.
    fn run_pending_hooks(&mut self) {
        let mut added = 0;
        let mut destroyed = 0;
        while added < self.pending.fresh.len() || destroyed < self.pending.destroyed.len() {
            while let Some(&slot) = self.pending.fresh.get(added) {
                added += 1;
                if self.slots[slot].stage == LifeStage::Fresh {
                    self.slots[slot].stage = LifeStage::Added;
                    (self.stores[usize::from(self.slots[slot].store)].vtable.on_add)(self, slot);
                }
            }

            self.run_destroy_hooks(destroyed);
            destroyed = self.pending.destroyed.len();
        }
    }

    /// Moves an object to the part of its store that is updated, or out of it if it is not active.
    fn move_row_by_activity(&mut self, slot: u32) {
        let Slot { stage: LifeStage::Added, active, store, row, .. } = self.slots[slot] else { return };
        if active {
            self.stores[usize::from(store)].move_to_awake(row as usize, &mut self.slots);
        } else {
            self.stores[usize::from(store)].move_to_idle(row as usize, &mut self.slots);
            self.unindex(slot);
            self.note_change(slot);
        }
    }
}

/// Returns an emptied list without the excess capacity that loading a large level has given it.
fn trimmed(mut slots: Vec<u32>) -> Vec<u32> {
    slots.shrink_to(1 << 16);
    slots
}
