//! The read-only side of a scene, which every worker uses at once: cull, order, draw.

use super::{
    SceneIn,
    arena::NONE,
    kind::Kind,
    order,
    slot::{Flags, Slot, z_of},
};
use crate::{index::Extent, space::Space};

/// An object that a view may see.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visible {
    pub(super) key: u64,
    pub(super) slot: u32,
    pub(super) store: u16,
}

/// What is known about a stretch of drawing, even if it ends in a panic.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    /// The object whose `draw` began last.
    pub(crate) current: Option<Visible>,
    /// The types that made draw calls which were not finite.
    pub(crate) skipping: Vec<&'static str>,
}

impl<S: Space> SceneIn<S> {
    /// Fills `visible` with what may show in `volume`, or with everything, in paint order.
    pub(crate) fn cull(
        &self,
        volume: Option<&S::Volume>,
        visible: &mut Vec<Visible>,
        scratch: &mut Vec<Visible>,
    ) {
        visible.clear();
        let found = |slot| visible.push(self.visible(slot));
        match volume {
            Some(volume) => self.index.visible(volume, found),
            None => self.index.ids().for_each(found),
        }
        self.sort(visible, scratch);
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
        let store = &self.stores[usize::from(object.store)];
        (store.methods.type_name)(store, self.slots[object.slot].row as usize)
    }

    /// What culling knows of the object, unless its node has opted out.
    pub(crate) fn culled_extent(&self, object: Visible) -> Option<&Extent<S::Bounds>> {
        self.index.extent(object.slot).filter(|_| !self.slots[object.slot].flags.has(Flags::UNCULLED))
    }

    /// The object's `cull_bounds` in the world, for a view with this many world units to the pixel.
    pub(crate) fn world_cull_bounds(&self, object: Visible, units_per_pixel: f32) -> S::Bounds {
        let Slot { row, pose, .. } = self.slots[object.slot];
        let store = &self.stores[usize::from(object.store)];
        let world = if pose == NONE { S::IDENTITY } else { self.poses.all[pose].world };
        let local =
            (store.methods.cull_bounds)(store, row as usize, units_per_pixel / S::least_stretch(&world));
        S::place(crate::space::Bounds::ordered(local), &world)
    }

    #[inline]
    pub(super) fn visible(&self, slot: u32) -> Visible {
        let Slot { paint_key, store, .. } = self.slots[slot];
        Visible { key: paint_key, slot, store }
    }

    pub(super) fn sort(&self, objects: &mut Vec<Visible>, scratch: &mut Vec<Visible>) {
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
    for visible in run {
        let Slot { row, pose, .. } = scene.slots[visible.slot];
        let placement = (pose != NONE).then(|| scene.poses.all[pose].blended(fraction));
        S::begin_object(list, placement.as_ref(), z_of(visible.key));
        progress.current = Some(*visible);
        let (object, skipped) = (&objects[row as usize], S::skipped(list));
        K::DRAW(object, list);
        if S::skipped(list) != skipped && !progress.skipping.contains(&K::TYPE_NAME(object)) {
            progress.skipping.push(K::TYPE_NAME(object));
        }
    }
}
