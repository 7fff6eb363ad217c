//! A scene's part of a tick: updating, running hooks, and carrying out what was put off until the end.

use std::any::{Any, TypeId};

use super::{
    ContextIn, SceneIn,
    arena::NONE,
    kind::{Hook, Kind},
    measure::Pass,
    slot::{Slot, Stage},
};
use crate::space::Space;

/// What has been asked for during this tick, as slots and node indices, in the order it was asked.
#[derive(Default)]
pub(super) struct Pending {
    pub(super) fresh: Vec<u32>,
    pub(super) fresh_nodes: Vec<u32>,
    /// Each with the stage it had reached.
    pub(super) doomed: Vec<(u32, Stage)>,
    pub(super) doomed_nodes: Vec<u32>,
    pub(super) waking: Vec<u32>,
    pub(super) sleeping: Vec<u32>,
    /// Whether anything may have changed since the scene was last measured.
    pub(super) touched: bool,
}

impl<S: Space> SceneIn<S> {
    pub(crate) fn begin_tick(&mut self, dt: f32) {
        self.catch_up();
        self.poses.begin_tick();
        self.dt = dt;
    }

    /// Runs `tick` and `update` for every awake object, type by type.
    pub(crate) fn update_objects(&mut self) {
        for store in 0..self.stores.len() {
            (self.stores[store].methods.update)(self, store as u16);
        }
    }

    /// Adds and removes what the tick asked for, and brings the index up to date.
    pub(crate) fn end_tick(&mut self) {
        self.settle(Pass::Tick);
        self.index.upkeep();
    }

    /// Takes in changes made between ticks, such as the game's setup.
    ///
    /// Ticks and frames both start with this, so drawing in between makes no difference to the game.
    pub(crate) fn catch_up(&mut self) {
        let Pending { touched, fresh_nodes, sleeping, .. } = &self.pending;
        if *touched || !fresh_nodes.is_empty() || !sleeping.is_empty() {
            self.settle(Pass::BetweenTicks);
        }
    }

    fn settle(&mut self, pass: Pass) {
        self.run_pending_hooks();
        self.remove_doomed();
        for node in self.pending.fresh_nodes.drain(..) {
            self.nodes[node].fresh = false;
        }
        for slot in self.pending.fresh.drain(..).chain(self.pending.waking.drain(..)) {
            if let Slot { stage: Stage::Added, store, row, .. } = self.slots[slot] {
                self.stores[usize::from(store)].move_to_awake(row as usize, &mut self.slots);
            }
        }
        for store in 0..self.stores.len() {
            (self.stores[store].methods.measure)(self, store as u16, pass);
        }
        // Only now, so that what changed and fell asleep in the same tick has been measured.
        for slot in self.pending.sleeping.drain(..) {
            let Slot { stage, store, row, asleep, .. } = self.slots[slot];
            if stage == Stage::Added && asleep {
                self.stores[usize::from(store)].move_to_asleep(row as usize, &mut self.slots);
            }
        }
        self.pending.touched = false;
    }

    /// Hooks may spawn and destroy, so both queues can grow until they run dry. Additions go first.
    fn run_pending_hooks(&mut self) {
        let (mut added, mut destroyed) = (0, 0);
        loop {
            if let Some(&slot) = self.pending.fresh.get(added) {
                added += 1;
                if self.slots[slot].stage == Stage::Fresh {
                    self.slots[slot].stage = Stage::Added;
                    (self.stores[usize::from(self.slots[slot].store)].methods.on_add)(self, slot);
                }
            } else if let Some(&(slot, stage)) = self.pending.doomed.get(destroyed) {
                destroyed += 1;
                if stage == Stage::Added {
                    (self.stores[usize::from(self.slots[slot].store)].methods.on_destroy)(self, slot);
                }
            } else {
                return;
            }
        }
    }

    fn remove_doomed(&mut self) {
        for (slot, _) in self.pending.doomed.drain(..) {
            let Slot { store, row, .. } = self.slots[slot];
            let store = &mut self.stores[usize::from(store)];
            store.remove(row as usize, &mut self.slots);
            store.doomed -= 1;
            self.index.remove(slot);
            self.slots.release(slot);
        }
        for node in self.pending.doomed_nodes.drain(..) {
            if self.nodes[node].pose != NONE {
                self.poses.all.release(self.nodes[node].pose);
            }
            self.nodes.release(node);
        }
    }
}

pub(super) fn run_hook<S: Space, T: Any>(scene: &mut SceneIn<S>, slot: u32, hook: Hook<S, T>) {
    with_object(scene, slot, |object, scene| hook(object, &mut ContextIn::new(scene, slot)));
}

#[inline]
fn with_object<S: Space, T: Any>(
    scene: &mut SceneIn<S>,
    slot: u32,
    run: impl FnOnce(&mut T, &mut SceneIn<S>),
) {
    let Slot { store, row, .. } = scene.slots[slot];
    let mut object = scene.stores[usize::from(store)].lend(row as usize);
    run(&mut object, scene);
    scene.stores[usize::from(store)].take_back(object);
}

pub(super) fn update_store<S: Space, K: Kind<S>>(scene: &mut SceneIn<S>, store: u16) {
    let (store, dt) = (usize::from(store), scene.dt);
    let mut row = 0;
    while row < scene.stores[store].awake && scene.stores[store].may_tick {
        let slot = scene.stores[store].rows[row].slot;
        row += 1;
        if scene.slots[slot].stage == Stage::Doomed {
            continue;
        }
        with_object(scene, slot, |object, scene| {
            let mut context = ContextIn::new(scene, slot);
            K::TICK(object, &mut context);
            if context.without_tick == Some(TypeId::of::<K::Object>()) {
                scene.stores[store].may_tick = false;
            }
            if scene.slots[slot].stage != Stage::Doomed {
                K::UPDATE(object, dt);
            }
        });
    }

    let store = &mut scene.stores[store];
    let rest = row..store.awake;
    if store.doomed == 0 {
        store.objects_mut()[rest].iter_mut().for_each(|object| K::UPDATE(object, dt));
    } else {
        let (rows, objects) = store.rows_and_objects();
        for (row, object) in rows[rest.clone()].iter().zip(&mut objects[rest]) {
            if scene.slots[row.slot].stage != Stage::Doomed {
                K::UPDATE(object, dt);
            }
        }
    }
}
