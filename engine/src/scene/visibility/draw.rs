//! Recording the objects that a view has selected.

use fanlight_render::{
    glam::Vec2,
    internal::{
        DrawListInternal as _,
        prefetch::{AHEAD, prefetch, prefetch_beyond},
    },
};

use super::pixel_grid::{Followed, PixelGrid};
use crate::{
    scene::{
        SceneIn,
        objects::adapter::ObjectAdapter,
        storage::{
            arena::NONE,
            passes::{Progress, SPECIAL, Visible},
            slot::Slot,
        },
    },
    spatial::{
        index::Extent,
        space::{Bounds, Space},
    },
};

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

        self.cast_shadows(list);
    }

    /// Computes the shadows that colliders cast from the lights in a 2D list.
    fn cast_shadows(&self, list: &mut S::List) {
        let Some(lit) = S::shadowed_area(list).filter(|_| !self.world_colliders.is_empty()) else { return };

        // A caster may be far outside the view, so each light has its own search. The movers are scanned only once.
        let casters = self.index.narrowed(lit, |slot| self.world_colliders.get(slot).is_some());
        let mut slots = Vec::new();
        S::cast_shadows(list, |area, visit| {
            casters.overlapping(area, &mut slots);
            slots.iter().filter_map(|&slot| self.world_colliders.get(slot)).for_each(visit);
        });
    }

    /// Draws `objects` with one indirect call for each run of the same type.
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

    /// Draws `objects` for a view that snaps to pixels, in runs that share a world origin.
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
            let count = 1 + others.iter().take_while(|other| grid.origin_for(other) == origin).count();
            let (alike, rest) = objects.split_at(count);

            if let Some(flat) = S::flat_list(list) {
                flat.set_world_origin(origin);
            }
            self.draw_in_runs(alike, fraction, list, progress);
            objects = rest;
        }
    }

    /// Draws an object that may have parallax, or be y-sorted.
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
        let shift = self.parallax_shift(slot, S::camera_of(list));
        let start = S::commands(list);
        if shift != Vec2::ZERO {
            placement = Some(S::compose(&S::slide(shift), &placement.unwrap_or(S::IDENTITY)));
        }

        S::begin_object(list, placement.as_ref(), z);
        draw(list);
        if let Some(y) = self.sort_y(slot) {
            S::mark_y_sorted(list, start, z, order, y);
        }
    }

    /// Iterates over the world-space box of each of `objects`, shifted by parallax to where `camera` sees it.
    pub(crate) fn outlines(
        &self,
        objects: &[Visible],
        camera: &S::Camera,
    ) -> impl Iterator<Item = S::Bounds> {
        objects.iter().filter_map(|object| {
            let bounds = self.index.extent(object.slot)?.bounds;
            Some(S::place(bounds, &S::slide(self.parallax_shift(object.slot, camera))))
        })
    }

    /// Returns the matrix that undoes the parallax with which `camera` sees the object.
    pub(crate) fn without_parallax(&self, object: Visible, camera: &S::Camera) -> S::Matrix {
        S::slide(-self.parallax_shift(object.slot, camera))
    }

    /// Returns the number of moving objects, which every view has to test whether it sees them or not.
    pub(crate) fn moving(&self) -> usize {
        self.index.moving()
    }

    pub(crate) fn type_name(&self, object: Visible) -> &'static str {
        self.type_in_slot(object.slot)
    }

    /// Returns the extent that culling tests for the object, or `None` if its node has opted out of culling.
    pub(crate) fn culled_extent(&self, object: Visible) -> Option<Extent<S::Bounds>> {
        self.index.extent(object.slot).filter(|_| self.nodes[self.slots[object.slot].node].culled)
    }

    /// Returns the object's `cull_bounds` in world space, for a view with this many world units to the pixel.
    pub(crate) fn world_cull_bounds(&self, object: Visible, units_per_pixel: f32) -> S::Bounds {
        let Slot { row, node, .. } = self.slots[object.slot];
        let store = &self.stores[usize::from(object.store)];
        let world = self.world_matrix(node);
        let local =
            (store.vtable.cull_bounds)(store, row as usize, units_per_pixel / S::least_stretch(&world));
        S::place(local.ordered(), &world)
    }
}

/// Draws the leading objects of `run` that have the same type as the first, and returns their number.
pub(in crate::scene) fn draw_run<S: Space, K: ObjectAdapter<S>>(
    scene: &SceneIn<S>,
    run: &[Visible],
    fraction: f32,
    list: &mut S::List,
    progress: &mut Progress,
) -> usize {
    let own = run[0].store;
    let objects = scene.stores[usize::from(own)].objects::<K::Object>().as_slice();
    let motions = scene.poses.motions.as_slice();
    let tick = scene.tick;
    let mut skipped = S::skipped(list);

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
        S::set_layers(list, || scene.slots[visible.slot].layers);
        let object = &objects[visible.row as usize];
        if visible.pose == SPECIAL {
            scene.draw_special(visible, fraction, list, &|list| K::DRAW(object, list));
        } else {
            let placement =
                (visible.pose != NONE).then(|| motions[visible.pose as usize].blended(tick, fraction));
            S::begin_object(list, placement.as_ref(), visible.z);
            K::DRAW(object, list);
        }

        // The list skips draw calls that are not finite. Note the type, so that the warning can name it.
        if S::skipped(list) != skipped {
            skipped = S::skipped(list);
            progress.note_skipping(K::TYPE_NAME(object));
        }
    }
    run.len()
}
