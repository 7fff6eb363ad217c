//! The monomorphized loops that run objects' hooks.

use std::{any::Any, sync::Mutex};

use fanlight_render::internal::prefetch::{AHEAD, prefetch_beyond};

use crate::{
    base::workers::Workers,
    scene::{
        SceneIn,
        objects::{
            adapter::{Hook, ObjectAdapter},
            context::ContextIn,
        },
        storage::{arena::NONE, slot::Slot, store::Row},
    },
    spatial::space::Space,
};

/// The number of shares of a parallel update for each worker. With several each, uneven updates even out.
const SHARES_PER_WORKER: usize = 4;

/// Runs one hook of the object in `slot`, which is lent out of its store meanwhile.
pub(in crate::scene) fn run_hook<S: Space, T: Any>(scene: &mut SceneIn<S>, slot: u32, hook: Hook<S, T>) {
    let Slot { store, row, node, .. } = scene.slots[slot];
    let mut object = scene.stores[usize::from(store)].lend(row as usize);
    hook(&mut object, &mut ContextIn::new(scene, slot, node));
    scene.stores[usize::from(store)].take_back(object);
}

/// Runs `tick` and `update` for each awake object of one store.
pub(in crate::scene) fn update_store<S: Space, K: ObjectAdapter<S>>(
    scene: &mut SceneIn<S>,
    store: u16,
    workers: &Workers,
) {
    let store = usize::from(store);
    let is_parallel = scene.stores[store].options.is_parallel;
    let ticked = tick_rows::<S, K>(scene, store, !is_parallel);

    // An `update` needs no scene, so the objects that are left are updated where they lie.
    let dt = scene.dt;
    let store = &mut scene.stores[store];
    let rest = if is_parallel { 0 } else { ticked }..store.awake;
    let stale_slots = store.has_stale_rows.then_some(&scene.slots);
    let (rows, objects) = store.rows_and_objects::<K::Object>();
    let update = |rows: &[Row<S::Bounds>], objects: &mut [K::Object]| match stale_slots {
        None => objects.iter_mut().for_each(|object| K::UPDATE(object, dt)),
        Some(slots) => {
            let in_play = rows.iter().zip(objects).filter(|(row, _)| slots[row.slot].is_in_play());
            in_play.for_each(|(_, object)| K::UPDATE(object, dt));
        }
    };

    let rows = &rows[rest.clone()];
    let objects = &mut objects[rest];
    if !is_parallel || rows.len() < 2 {
        return update(rows, objects);
    }

    let length = rows.len().div_ceil(workers.count() * SHARES_PER_WORKER);
    let shares = Mutex::new(rows.chunks(length).zip(objects.chunks_mut(length)));
    // The closure releases the lock before the update starts.
    let take_share = || shares.lock().ok()?.next();
    workers.run_on_each(&|| {
        while let Some((rows, objects)) = take_share() {
            update(rows, objects);
        }
    });
}

/// Runs `tick` for the awake objects of one store, each followed by its `update` if `also_update` is set. Stops once
/// the type is found to have the default `tick`, and returns the number of rows that were visited.
fn tick_rows<S: Space, K: ObjectAdapter<S>>(
    scene: &mut SceneIn<S>,
    store: usize,
    also_update: bool,
) -> usize {
    let dt = scene.dt;
    let is_in_play =
        |scene: &SceneIn<S>, slot| !scene.stores[store].has_stale_rows || scene.slots[slot].is_in_play();

    let awake = scene.stores[store].awake;
    if awake == 0 || !scene.stores[store].overrides.has_tick() {
        return 0;
    }

    // Each object is lent out so that the hook can have the whole scene. The hook may add stores and rows, so no
    // reference to either is kept across it.
    let mut object = scene.stores[store].lend::<K::Object>(0);
    let mut row = 0;
    loop {
        let rows = &scene.stores[store].rows;
        let Row { slot, node, .. } = rows[row];
        prefetch_beyond(&rows[row]);
        // Most hooks look at their own node.
        if let Some(ahead) = rows.get(row + AHEAD).filter(|ahead| ahead.pose != NONE) {
            scene.prefetch_pose(ahead.node, ahead.pose);
        }

        let mut has_default_tick = false;
        if is_in_play(scene, slot) {
            let mut context = ContextIn::new(scene, slot, node);
            K::TICK(&mut object, &mut context);
            has_default_tick = context.tick_probe.found_default::<K::Object>();

            // The hook may have destroyed or deactivated its own object.
            if also_update && is_in_play(scene, slot) {
                K::UPDATE(&mut object, dt);
            }
        }

        row += 1;
        let store = &mut scene.stores[store];
        if has_default_tick {
            store.overrides.set_default_tick();
        }
        if row == awake || has_default_tick {
            store.take_back(object);
            return row;
        }
        store.lend_next(&mut object);
    }
}
