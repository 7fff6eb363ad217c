//! The read-only side of a scene, which every worker uses at once: cull, order, draw.

use super::{
    SceneIn,
    arena::NONE,
    kind::Kind,
    order,
    slot::{Slot, z_of},
};
use crate::{
    index::Extent,
    space::{Bounds, Space},
};

/// An object that a view may see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visible {
    pub(super) key: u64,
    pub(super) slot: u32,
    pub(super) store: u16,
}

/// Objects in paint order, with the buffers that finding and sorting them take.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) objects: Vec<Visible>,
    pub(super) slots: Vec<u32>,
    scratch: Vec<Visible>,
}

/// What is known about a stretch of drawing, even if it ends in a panic.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// The slot of the object whose `draw` began last.
    current: u32,
    /// The types that made draw calls which were not finite.
    pub(crate) skipping: Vec<&'static str>,
}

impl Progress {
    /// The type of the object whose `draw` began last.
    pub(crate) fn current<S: Space>(&self, scene: &SceneIn<S>) -> &'static str {
        scene.type_in_slot(self.current)
    }

    #[cold]
    pub(crate) fn note_skipping(&mut self, type_name: &'static str) {
        if !self.skipping.contains(&type_name) {
            self.skipping.push(type_name);
        }
    }
}

impl<S: Space> SceneIn<S> {
    /// Selects what may show in `volume`, or everything.
    pub(crate) fn cull(&self, volume: Option<&S::Volume>, selection: &mut Selection) {
        match volume {
            Some(volume) => self.index.visible(volume, &mut selection.slots),
            None => self.index.all(&mut selection.slots),
        }
        self.put_in_order(selection);
    }

    /// Records `objects` in order, with their nodes `fraction` of the way between the last two ticks.
    pub(crate) fn draw(
        &self,
        objects: &[Visible],
        fraction: f32,
        list: &mut S::List,
        progress: &mut Progress,
    ) {
        for run in objects.chunk_by(|a, b| a.store == b.store) {
            (self.stores[usize::from(run[0].store)].methods.draw)(self, run, fraction, list, progress);
        }
    }

    /// How many objects every view has to test, seen or not.
    pub(crate) fn moving(&self) -> usize {
        self.index.moving()
    }

    pub(crate) fn type_name(&self, object: Visible) -> &'static str {
        self.type_in_slot(object.slot)
    }

    fn type_in_slot(&self, slot: u32) -> &'static str {
        let Slot { store, row, .. } = self.slots[slot];
        let store = &self.stores[usize::from(store)];
        (store.methods.type_name)(store, row as usize)
    }

    /// What culling knows of the object, unless its node has opted out.
    pub(crate) fn culled_extent(&self, object: Visible) -> Option<Extent<S::Bounds>> {
        self.index.extent(object.slot).filter(|_| self.nodes[self.slots[object.slot].node].culled)
    }

    /// The object's `cull_bounds` in the world, for a view with this many world units to the pixel.
    pub(crate) fn world_cull_bounds(&self, object: Visible, units_per_pixel: f32) -> S::Bounds {
        let Slot { row, pose, .. } = self.slots[object.slot];
        let store = &self.stores[usize::from(object.store)];
        let world = if pose == NONE { S::IDENTITY } else { self.poses.all[pose].world };
        let local =
            (store.methods.cull_bounds)(store, row as usize, units_per_pixel / S::least_stretch(&world));
        S::place(local.ordered(), &world)
    }

    /// Fills the selection's objects from its slots.
    pub(super) fn put_in_order(&self, Selection { objects, slots, scratch }: &mut Selection) {
        objects.clear();
        let all = self.slots.as_slice();
        objects.extend(slots.iter().map(|&slot| {
            let Slot { paint_key, store, .. } = all[slot as usize];
            Visible { key: paint_key, slot, store }
        }));
        if objects.is_sorted_by(|a, b| a.key < b.key) {
            return;
        }
        order::sort(objects, scratch);
        for on_one_node in objects.chunk_by_mut(|a, b| a.key == b.key).filter(|run| run.len() > 1) {
            on_one_node.sort_unstable_by_key(|object| self.slots[object.slot].rank);
        }
    }
}

pub(super) fn draw_run<S: Space, K: Kind<S>>(
    scene: &SceneIn<S>,
    run: &[Visible],
    fraction: f32,
    list: &mut S::List,
    progress: &mut Progress,
) {
    let objects = scene.stores[usize::from(run[0].store)].objects::<K::Object>();
    let (objects, slots, mut skipped) = (objects.as_slice(), scene.slots.as_slice(), S::skipped(list));
    for visible in run {
        let Slot { row, pose, .. } = slots[visible.slot as usize];
        let placement = (pose != NONE).then(|| scene.poses.all[pose].blended(fraction));
        S::begin_object(list, placement.as_ref(), z_of(visible.key));
        progress.current = visible.slot;
        let object = &objects[row as usize];
        K::DRAW(object, list);
        if S::skipped(list) != skipped {
            skipped = S::skipped(list);
            progress.note_skipping(K::TYPE_NAME(object));
        }
    }
}
