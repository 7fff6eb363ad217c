//! Culling: choosing the objects that a view draws, and their order. It only reads, so all workers do it at once.

use fanlight_render::{
    Layers, ViewInfo,
    internal::prefetch::{AHEAD, prefetch, prefetch_beyond},
};

use super::{order, parallax};
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::NONE,
            passes::{SPECIAL, Visible},
            slot::Slot,
        },
    },
    spatial::space::Space,
};

/// A view's objects in paint order, with reusable buffers for finding and sorting them.
#[derive(Default)]
pub(crate) struct Selection {
    pub(crate) objects: Vec<Visible>,
    pub(in crate::scene) slots: Vec<u32>,
    found: Vec<u32>,
    scratch: Vec<Visible>,
    /// The sorting y, hierarchy order and rank of each object in a run that has equal keys.
    ties: Vec<(f32, u64, u32, Visible)>,
}

/// The properties of a view that decide whether it sees an object.
pub(crate) struct Viewer<'a, S: Space> {
    pub(crate) layers: Layers,
    /// The camera and pane. With `None`, the viewer sees everywhere, and every level of detail.
    pub(crate) view: Option<&'a ViewInfo<S::Camera>>,
}

impl<S: Space> SceneIn<S> {
    /// Selects the objects that `viewer` may see, or with culling off all those on its layers.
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

    /// Selects the objects that `viewer` would draw, but within `area` instead of its own view, as for a light's
    /// shadow map.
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
        let (is_plain, mut is_in_order) = gather(self.slots.as_slice(), slots, viewer.layers, objects);
        if !is_plain {
            objects.retain_mut(|object| self.filter_and_adjust(object, viewer));
            is_in_order = false;
        }

        if is_in_order || objects.is_sorted_by(|a, b| a.key() < b.key()) {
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

    /// Returns the world y that an object is sorted by, if it is in a y-sorted subtree.
    pub(in crate::scene) fn sort_y(&self, slot: u32) -> Option<f32> {
        let Slot { special, node, store, row, .. } = self.slots[slot];
        if !special || self.nodes[node].effective.y_group == NONE {
            return None;
        }

        let store = &self.stores[usize::from(store)];
        let bounds = self.index.extent(slot)?.bounds;
        let own = (store.vtable.sort_y)(store, row as usize);
        // Adding zero makes the two zeros sort alike.
        Some(own.map_or(S::bottom(bounds), |y| S::world_y(y, &self.blended_matrix(node, 1.0))) + 0.0)
    }

    /// Returns whether `viewer` sees the object, and marks it if it is special. An object in a y-sorted subtree takes
    /// the hierarchy order of that subtree's top.
    fn filter_and_adjust(&self, object: &mut Visible, viewer: &Viewer<S>) -> bool {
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

/// Fills `objects` from the `chosen` slots. Returns whether all are on `layers` and none is special, and whether they
/// are already in order with a single z.
fn gather(slots: &[Slot], chosen: &[u32], layers: Layers, objects: &mut [Visible]) -> (bool, bool) {
    let first_z = chosen.first().map_or(0, |&slot| slots[slot as usize].z);
    // The findings are gathered with `|`, which takes no branch.
    let mut is_unusual = false;
    let mut is_misplaced = false;
    let mut differing_z = 0;
    let mut last = 0;

    let mut copy = |object: &mut Visible, slot: u32| {
        let Slot { order, z, store, layers: own, special, row, pose, .. } = slots[slot as usize];
        prefetch_beyond(object);
        *object = Visible { order, slot, row, pose, store, z };
        is_unusual |= !own.intersects(layers) | special;
        is_misplaced |= order <= last;
        differing_z |= z ^ first_z;
        last = order;
    };

    let ahead = chosen.get(2 * AHEAD..).unwrap_or_default();
    let (early, late) = objects.split_at_mut(ahead.len());
    for ((object, &slot), &ahead) in early.iter_mut().zip(chosen).zip(ahead) {
        prefetch(slots, ahead);
        copy(object, slot);
    }
    for (object, &slot) in late.iter_mut().zip(&chosen[ahead.len()..]) {
        copy(object, slot);
    }

    (!is_unusual, !is_misplaced && differing_z == 0)
}
