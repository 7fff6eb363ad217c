//! Recording the objects that a view has selected.

use fanlight_render::glam::Vec2;

use super::{SceneIn, arena::NONE, kind::Kind, order::Visible, slot::Slot};
use crate::{
    index::Extent,
    space::{Bounds, Space},
};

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
    fn note_skipping(&mut self, type_name: &'static str) {
        if !self.skipping.contains(&type_name) {
            self.skipping.push(type_name);
        }
    }
}

impl<S: Space> SceneIn<S> {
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
        // What casts a shadow into the view may be far outside it, so each light has a search of its own.
        let mut slots = Vec::new();
        S::cast_shadows(list, |area, visit| {
            slots.clear();
            self.index.overlapping(area, &mut slots);
            slots.iter().filter_map(|slot| self.solids.get(slot)).for_each(visit);
        });
    }

    /// `placement` as the list's view sees it, given the object's parallax.
    fn shifted(&self, slot: u32, placement: Option<S::Matrix>, list: &S::List) -> Option<S::Matrix> {
        let shift = self.parallax_shift(slot, S::camera_of(list));
        if shift == Vec2::ZERO {
            placement
        } else {
            Some(S::compose(&S::slide(shift), &placement.unwrap_or(S::IDENTITY)))
        }
    }

    /// The world box around each of `objects`, where `camera` sees it.
    pub(crate) fn outlines(
        &self,
        objects: &[Visible],
        camera: &S::Camera,
    ) -> impl Iterator<Item = S::Bounds> {
        objects.iter().filter_map(|object| {
            Some(S::place(
                self.index.extent(object.slot)?.bounds,
                &S::slide(self.parallax_shift(object.slot, camera)),
            ))
        })
    }

    /// The matrix that undoes the parallax with which `camera` sees the object.
    pub(crate) fn without_parallax(&self, object: Visible, camera: &S::Camera) -> S::Matrix {
        S::slide(-self.parallax_shift(object.slot, camera))
    }

    /// How many objects every view has to test, seen or not.
    pub(crate) fn moving(&self) -> usize {
        self.index.moving()
    }

    pub(crate) fn type_name(&self, object: Visible) -> &'static str {
        self.type_in_slot(object.slot)
    }

    /// What culling knows of the object, unless its node has opted out.
    pub(crate) fn culled_extent(&self, object: Visible) -> Option<Extent<S::Bounds>> {
        self.index.extent(object.slot).filter(|_| self.nodes[self.slots[object.slot].node].culled)
    }

    /// The object's `cull_bounds` in the world, for a view with this many world units to the pixel.
    pub(crate) fn world_cull_bounds(&self, object: Visible, units_per_pixel: f32) -> S::Bounds {
        let Slot { row, node, .. } = self.slots[object.slot];
        let (store, world) = (&self.stores[usize::from(object.store)], self.world_matrix(node));
        let local =
            (store.methods.cull_bounds)(store, row as usize, units_per_pixel / S::least_stretch(&world));
        S::place(local.ordered(), &world)
    }
}

pub(super) fn draw_run<S: Space, K: Kind<S>>(
    scene: &SceneIn<S>,
    run: &[Visible],
    fraction: f32,
    list: &mut S::List,
    progress: &mut Progress,
) {
    let objects = scene.stores[usize::from(run[0].store)].objects::<K::Object>().as_slice();
    let (slots, motions, mut skipped) =
        (scene.slots.as_slice(), scene.poses.motions.as_slice(), S::skipped(list));
    for visible in run {
        let Slot { row, pose, special, .. } = slots[visible.slot as usize];
        let placement = (pose != NONE).then(|| motions[pose as usize].blended(scene.tick, fraction));
        let placement = if special { scene.shifted(visible.slot, placement, list) } else { placement };
        S::begin_object(list, placement.as_ref(), visible.z);
        progress.current = visible.slot;
        let (object, start) = (&objects[row as usize], S::commands(list));
        K::DRAW(object, list);
        if let Some(y) = special.then(|| scene.sort_y(visible.slot)).flatten() {
            S::mark_y_sorted(list, start, visible.z, visible.order, y);
        }
        if S::skipped(list) != skipped {
            skipped = S::skipped(list);
            progress.note_skipping(K::TYPE_NAME(object));
        }
    }
}
