//! Recording the objects that a view has selected.

use fanlight_render::{
    glam::Vec2,
    prefetch::{AHEAD, prefetch, prefetch_beyond},
};

use super::{
    order::{SPECIAL, Visible},
    pixel_grid::{Followed, PixelGrid},
};
use crate::{
    scene::{
        SceneIn,
        storage::{adapter::ObjectAdapter, arena::NONE, slot::Slot},
    },
    spatial::{
        index::Extent,
        space::{Bounds, Space},
    },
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
        followed: Followed,
        list: &mut S::List,
        progress: &mut Progress,
    ) {
        let pane = S::flat_list(list).map(|flat| flat.view().size);
        match pane.and_then(|pane| PixelGrid::new(self, *S::camera_of(list), pane, fraction, followed)) {
            Some(grid) => self.draw_on_grid(&grid, objects, fraction, list, progress),
            None => self.draw_in_runs(objects, fraction, list, progress),
        }
        // What casts a shadow into the view may be far outside it, so each light has a search of its own.
        let mut slots = Vec::new();
        S::cast_shadows(list, |area, visit| {
            slots.clear();
            self.index.overlapping(area, &mut slots);
            slots.iter().filter_map(|slot| self.solids.get(slot)).for_each(visit);
        });
    }

    fn draw_in_runs(
        &self,
        mut objects: &[Visible],
        fraction: f32,
        list: &mut S::List,
        progress: &mut Progress,
    ) {
        while let Some(first) = objects.first() {
            let drawn =
                (self.stores[usize::from(first.store)].vtable.draw)(self, objects, fraction, list, progress);
            objects = &objects[drawn..];
        }
    }

    fn draw_on_grid(
        &self,
        grid: &PixelGrid<S>,
        mut objects: &[Visible],
        fraction: f32,
        list: &mut S::List,
        progress: &mut Progress,
    ) {
        while let Some((first, others)) = objects.split_first() {
            let origin = grid.origin_for(first);
            let (alike, rest) = objects
                .split_at(1 + others.iter().take_while(|other| grid.origin_for(other) == origin).count());
            S::flat_list(list).into_iter().for_each(|flat| flat.set_world_origin(origin));
            self.draw_in_runs(alike, fraction, list, progress);
            objects = rest;
        }
    }

    /// For an object that may have parallax, or be y-sorted.
    #[inline(never)]
    fn draw_special(
        &self,
        &Visible { slot, order, z, .. }: &Visible,
        fraction: f32,
        list: &mut S::List,
        draw: &dyn Fn(&mut S::List),
    ) {
        let mut placement =
            self.poses.motion(self.slots[slot].node).map(|it| it.blended(self.tick, fraction));
        let (shift, start) = (self.parallax_shift(slot, S::camera_of(list)), S::commands(list));
        if shift != Vec2::ZERO {
            placement = Some(S::compose(&S::slide(shift), &placement.unwrap_or(S::IDENTITY)));
        }
        S::begin_object(list, placement.as_ref(), z);
        draw(list);
        if let Some(y) = self.sort_y(slot) {
            S::mark_y_sorted(list, start, z, order, y);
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
            (store.vtable.cull_bounds)(store, row as usize, units_per_pixel / S::least_stretch(&world));
        S::place(local.ordered(), &world)
    }
}

/// Draws as many of `run` as are of its first one's type, and says how many that is.
pub(in crate::scene) fn draw_run<S: Space, K: ObjectAdapter<S>>(
    scene: &SceneIn<S>,
    run: &[Visible],
    fraction: f32,
    list: &mut S::List,
    progress: &mut Progress,
) -> usize {
    let own = run[0].store;
    let objects = scene.stores[usize::from(own)].objects::<K::Object>().as_slice();
    let (motions, tick, mut skipped) = (scene.poses.motions.as_slice(), scene.tick, S::skipped(list));
    for (number, visible) in run.iter().enumerate() {
        if visible.store != own {
            return number;
        } else if let Some(ahead) = run.get(number + AHEAD) {
            prefetch(objects, ahead.row);
            if ahead.pose < SPECIAL {
                prefetch(motions, ahead.pose);
            }
        }
        prefetch_beyond(visible);
        progress.current = visible.slot;
        let object = &objects[visible.row as usize];
        if visible.pose == SPECIAL {
            scene.draw_special(visible, fraction, list, &|list| K::DRAW(object, list));
        } else {
            let placement =
                (visible.pose != NONE).then(|| motions[visible.pose as usize].blended(tick, fraction));
            S::begin_object(list, placement.as_ref(), visible.z);
            K::DRAW(object, list);
        }
        if S::skipped(list) != skipped {
            skipped = S::skipped(list);
            progress.note_skipping(K::TYPE_NAME(object));
        }
    }
    run.len()
}
