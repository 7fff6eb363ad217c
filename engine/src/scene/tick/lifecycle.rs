//! A scene's part of a tick, and carrying out what was put off until its end.

use std::mem;

use super::measure::MeasurePass;
use crate::{
    base::workers::Workers,
    scene::{
        SceneIn,
        nodes::destroy::Doomed,
        storage::{
            handle::NodeId,
            registration::Turn,
            slot::{LifeStage, Rest, Slot},
        },
    },
    spatial::space::Space,
};

/// What has been asked for during this tick, in the order it was asked. The numbers are slots.
#[derive(Default)]
pub(in crate::scene) struct Pending {
    pub(in crate::scene) fresh: Vec<u32>,
    pub(in crate::scene) doomed: Vec<Doomed>,
    /// Woken, activated or deactivated.
    pub(in crate::scene) activity_changed: Vec<u32>,
    pub(in crate::scene) pending_sleep: Vec<u32>,
    /// The nodes that events are on their way to.
    pub(in crate::scene) addressed: Vec<NodeId>,
    /// Whether anything may have changed since the scene was last measured.
    pub(in crate::scene) touched: bool,
}

impl<S: Space> SceneIn<S> {
    /// A `dt` of zero is a paused tick.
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
    pub(crate) fn update_objects(&mut self) {
        self.run_timers();
        self.update_in_turn(Turn::Usual);
    }

    /// Updates the types that have asked for this turn.
    pub(crate) fn update_in_turn(&mut self, turn: Turn) {
        for store in 0..self.stores.len() {
            if self.stores[store].traits.turn == turn {
                profiling::scope!("update");
                (self.stores[store].vtable.update)(self, store as u16);
            }
        }
    }

    /// Adds and removes what the tick asked for, and brings the index up to date.
    pub(crate) fn end_tick(&mut self, workers: &Workers) {
        self.settle(MeasurePass::Tick(workers));
        profiling::scope!("index upkeep");
        self.index.upkeep();
        self.line_up_movers();
    }

    /// Takes in changes made between ticks, such as the game's setup.
    ///
    /// Ticks and frames both start with this, so drawing in between makes no difference to the game.
    pub(crate) fn catch_up(&mut self) {
        if self.pending.touched {
            self.settle(MeasurePass::BetweenTicks);
        }
    }

    fn settle(&mut self, pass: MeasurePass) {
        profiling::scope!("settle");
        self.run_pending_hooks();
        self.remove_doomed();
        self.propagate();
        let (mut fresh, mut activity_changed) =
            (mem::take(&mut self.pending.fresh), mem::take(&mut self.pending.activity_changed));
        fresh.drain(..).chain(activity_changed.drain(..)).for_each(|slot| self.seat(slot));
        (self.pending.fresh, self.pending.activity_changed) = (trimmed(fresh), trimmed(activity_changed));
        for store in 0..self.stores.len() {
            (self.stores[store].vtable.measure)(self, store as u16, pass);
        }
        // Only now, so that what changed and fell asleep in the same tick has been measured.
        let mut pending_sleep = mem::take(&mut self.pending.pending_sleep);
        for slot in pending_sleep.drain(..) {
            if let Slot { stage: LifeStage::Added, rest: Rest::PendingSleep, store, row, .. } =
                self.slots[slot]
            {
                self.slots[slot].rest = Rest::Asleep;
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

    /// Hooks may spawn and destroy, so additions and removals take turns until there are no more.
    fn run_pending_hooks(&mut self) {
        let (mut added, mut destroyed) = (0, 0);
        while added < self.pending.fresh.len() || destroyed < self.pending.doomed.len() {
            while let Some(&slot) = self.pending.fresh.get(added) {
                added += 1;
                if self.slots[slot].stage == LifeStage::Fresh {
                    self.slots[slot].stage = LifeStage::Added;
                    (self.stores[usize::from(self.slots[slot].store)].vtable.on_add)(self, slot);
                }
            }
            self.run_destroy_hooks(destroyed);
            destroyed = self.pending.doomed.len();
        }
    }

    /// Moves an object to the part of its store that is updated, or out of it if it is not active.
    fn seat(&mut self, slot: u32) {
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

/// An emptied list, without the room that loading a large level has made it take.
fn trimmed(mut slots: Vec<u32>) -> Vec<u32> {
    slots.shrink_to(1 << 16);
    slots
}
