//! The monomorphized loops that run objects' hooks.

use std::any::Any;

use fanlight_render::internal::prefetch::{AHEAD, prefetch_beyond};

use crate::{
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

/// Runs one hook of the object in `slot`, which is lent out of its store meanwhile.
pub(in crate::scene) fn run_hook<S: Space, T: Any>(scene: &mut SceneIn<S>, slot: u32, hook: Hook<S, T>) {
    let Slot { store, row, node, .. } = scene.slots[slot];
    let mut object = scene.stores[usize::from(store)].lend(row as usize);
    hook(&mut object, &mut ContextIn::new(scene, slot, node));
    scene.stores[usize::from(store)].take_back(object);
}

/// Runs `tick` and `update` for each awake object of one store.
pub(in crate::scene) fn update_store<S: Space, K: ObjectAdapter<S>>(scene: &mut SceneIn<S>, store: u16) {
    let store = usize::from(store);
    let dt = scene.dt;
    let is_in_play =
        |scene: &SceneIn<S>, slot| !scene.stores[store].has_stale_rows || scene.slots[slot].is_in_play();

    // While the type may have a `tick`, each object is lent out so that the hook can have the whole scene. The hook
    // may add stores and rows, so no reference to either is kept across it.
    let mut row = 0;
    while row < scene.stores[store].awake && scene.stores[store].overrides.has_tick() {
        let rows = &scene.stores[store].rows;
        let Row { slot, node, .. } = rows[row];
        prefetch_beyond(&rows[row]);
        // Most hooks look at their own node.
        if let Some(ahead) = rows.get(row + AHEAD).filter(|ahead| ahead.pose != NONE) {
            scene.prefetch_pose(ahead.node, ahead.pose);
        }

        if is_in_play(scene, slot) {
            let mut object = scene.stores[store].lend(row);
            let mut context = ContextIn::new(scene, slot, node);
            K::TICK(&mut object, &mut context);
            if context.tick_probe.found_default::<K::Object>() {
                scene.stores[store].overrides.set_default_tick();
            }

            // The hook may have destroyed or deactivated its own object.
            if is_in_play(scene, slot) {
                K::UPDATE(&mut object, dt);
            }
            scene.stores[store].take_back(object);
        }
        row += 1;
    }

    // A type with the default `tick` needs no scene, so its remaining objects are updated where they lie.
    let store = &mut scene.stores[store];
    let rest = row..store.awake;
    if store.has_stale_rows {
        let (rows, objects) = store.rows_and_objects();
        for (row, object) in rows[rest.clone()].iter().zip(&mut objects[rest]) {
            if scene.slots[row.slot].is_in_play() {
                K::UPDATE(object, dt);
            }
        }
    } else {
        store.objects_mut()[rest].iter_mut().for_each(|object| K::UPDATE(object, dt));
    }
}
