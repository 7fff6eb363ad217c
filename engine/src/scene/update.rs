//! The monomorphized loops that run objects' hooks.

use std::any::{Any, TypeId};

use super::{
    ContextIn, SceneIn,
    kind::{Hook, Kind},
    slot::Slot,
};
use crate::space::Space;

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
        if !scene.slots[slot].is_in_play() {
            continue;
        }
        with_object(scene, slot, |object, scene| {
            let mut context = ContextIn::new(scene, slot);
            K::TICK(object, &mut context);
            if context.without_tick == Some(TypeId::of::<K::Object>()) {
                scene.stores[store].may_tick = false;
            }
            if scene.slots[slot].is_in_play() {
                K::UPDATE(object, dt);
            }
        });
    }

    let store = &mut scene.stores[store];
    let rest = row..store.awake;
    if store.disturbed {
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
