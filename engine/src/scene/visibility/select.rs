//! Choosing what a view draws, and in what order. It only reads, so every worker does it at once.

use fanlight_render::{
    Layers, ViewInfo,
    prefetch::{AHEAD, prefetch, prefetch_beyond},
};

use super::{
    order::{self, SPECIAL, Visible},
    parallax,
};
use crate::{
    scene::{
        SceneIn,
        storage::{arena::NONE, slot::Slot},
    },
    spatial::space::Space,
};

/// Objects in paint order, with the buffers that finding and sorting them take.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) objects: Vec<Visible>,
    pub(in crate::scene) slots: Vec<u32>,
    found: Vec<u32>,
    scratch: Vec<Visible>,
    ties: Vec<(f32, u64, u32, Visible)>,
}

/// What decides whether a view sees an object, apart from where the object is.
pub(crate) struct Viewer<'a, S: Space> {
    pub(crate) layers: Layers,
    /// With `None`, it sees everywhere, and every level of detail.
    pub(crate) view: Option<&'a ViewInfo<S::Camera>>,
}

impl<S: Space> SceneIn<S> {
    /// Selects what `viewer` may see, or with culling off all that is on its layers.
    pub(crate) fn cull(&self, viewer: &Viewer<S>, selection: &mut Selection) {
        profiling::scope!("cull");
        let Selection { slots, found, .. } = selection;
        match viewer.view.filter(|view| view.cull) {
            None => self.index.all(slots),
            Some(view) if self.parallax.is_empty() => self.search(view, slots),
            Some(view) => {
                slots.clear();
                for factor in self.parallax_factors() {
                    self.search(&parallax::unshifted::<S>(view, factor), found);
                    slots.extend(found.iter().filter(|&&slot| self.parallax_of(slot) == factor));
                }
            }
        }
        self.select(viewer, selection);
    }

    /// Selects what `viewer` may see from elsewhere: from a light, through `area`.
    pub(crate) fn cull_within(
        &self,
        area: &ViewInfo<S::Camera>,
        viewer: &Viewer<S>,
        selection: &mut Selection,
    ) {
        if area.cull {
            self.search(area, &mut selection.slots);
        } else {
            self.index.all(&mut selection.slots);
        }
        self.select(viewer, selection);
    }

    fn search(&self, view: &ViewInfo<S::Camera>, slots: &mut Vec<u32>) {
        match S::volume(view) {
            Some(volume) => self.index.visible(&volume, slots),
            None => slots.clear(),
        }
    }

    /// Fills the selection's objects from those of its slots that `viewer` sees.
    pub(in crate::scene) fn select(&self, viewer: &Viewer<S>, selection: &mut Selection) {
        let Selection { objects, slots, scratch, ties, .. } = selection;
        objects.resize(slots.len(), Visible::default());
        let (is_plain, mut rises) = gather(self.slots.as_slice(), slots, viewer.layers, objects);
        if !is_plain {
            objects.retain_mut(|object| self.look_closer(object, viewer));
            rises = false;
        }
        if rises || objects.is_sorted_by(|a, b| a.key() < b.key()) {
            return;
        }
        order::sort(objects, scratch);

        // Objects tie when they share a node or a y-sorted subtree.
        for tied in objects.chunk_by_mut(|a, b| a.key() == b.key()).filter(|tied| tied.len() > 1) {
            ties.clear();
            ties.extend(tied.iter().map(|&object| {
                let Slot { order, rank, .. } = self.slots[object.slot];
                (self.sort_y(object.slot).unwrap_or(0.0), order, rank, object)
            }));
            ties.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then((a.1, a.2).cmp(&(b.1, b.2))));
            tied.iter_mut().zip(&*ties).for_each(|(object, tie)| *object = tie.3);
        }
    }

    /// The world y that an object is sorted by, if it is in a y-sorted subtree.
    pub(in crate::scene) fn sort_y(&self, slot: u32) -> Option<f32> {
        let Slot { special, node, store, row, .. } = self.slots[slot];
        if !special || self.nodes[node].effective.y_group == NONE {
            return None;
        }
        let (store, bounds) = (&self.stores[usize::from(store)], self.index.extent(slot)?.bounds);
        let own = (store.vtable.sort_y)(store, row as usize);
        // Adding zero makes the two zeros sort alike.
        Some(own.map_or(S::bottom(bounds), |y| S::world_y(y, &self.blended_matrix(node, 1.0))) + 0.0)
    }

    /// Says whether `viewer` sees the object. One in a y-sorted subtree takes that subtree's place in order.
    fn look_closer(&self, object: &mut Visible, viewer: &Viewer<S>) -> bool {
        let Slot { layers, special, node, .. } = self.slots[object.slot];
        if special {
            object.pose = SPECIAL;
        }
        if special && self.nodes[node].effective.y_group != NONE {
            object.order = self.tree.order(self.nodes[node].effective.y_group);
        }
        layers.intersects(viewer.layers)
            && (!special || viewer.view.is_none_or(|view| self.is_chosen(node, view)))
    }
}

/// Fills `objects` from `chosen`. Says whether all are on `layers` and need no closer look, and whether they are plainly in order.
fn gather(slots: &[Slot], chosen: &[u32], layers: Layers, objects: &mut [Visible]) -> (bool, bool) {
    let first_z = chosen.first().map_or(0, |&slot| slots[slot as usize].z);
    let (mut is_plain, mut rises, mut last) = (true, true, 0);
    for (number, (object, &slot)) in objects.iter_mut().zip(chosen).enumerate() {
        if let Some(&ahead) = chosen.get(number + 2 * AHEAD) {
            prefetch(slots, ahead);
        }
        let Slot { order, z, store, layers: own, special, row, pose, .. } = slots[slot as usize];
        prefetch_beyond(object);
        *object = Visible { order, slot, row, pose, store, z };
        is_plain = is_plain && own.intersects(layers) && !special;
        (rises, last) = (rises && z == first_z && order > last, order);
    }
    (is_plain, rises)
}
