//! A query's filters, and finding the slots that pass them.
//!
//! A search of the index costs as much as the objects in the area, of any kind. A filter may also have a list of the
//! objects that pass it, anywhere: the rows of a type, the nodes with a tag, or the colliders on some layers. A query
//! gives up its search for the shortest list when that is quicker, so a wide search for a rare object stays cheap.

use fanlight_render::Layers;
use rustc_hash::FxHashSet;

use crate::{
    scene::{
        SceneIn,
        storage::{
            handle::ObjectId,
            store::{Row, SHARED_GROUP, index_group},
        },
    },
    spatial::{collision::Placed, index::Scope, space::Space},
};

/// The room that a search starts with, in slots. It spares most searches from growing their buffer.
const USUAL_CANDIDATES: usize = 32;

/// The conditions that an object must meet to be in a query's results, other than its place.
pub(super) struct QueryFilter<'a, S: Space> {
    pub(super) scene: &'a SceneIn<S>,
    /// The store of the type asked for: `None` for every type, and `Some(None)` if the scene has no store for it yet.
    pub(super) store: Option<Option<usize>>,
    pub(super) layers: Layers,
    pub(super) needs_collider: bool,
    pub(super) except: Option<ObjectId>,
    pub(super) tag: Option<&'a str>,
}

/// A list that holds every object that passes one of the filters.
#[derive(Clone, Copy)]
enum Listing<'a, B> {
    Rows(&'a [Row<B>]),
    Tagged(Option<&'a FxHashSet<u32>>),
    /// The colliders on the query's layers.
    Colliders,
    Everything,
}

impl<'a, S: Space> QueryFilter<'a, S> {
    pub(super) fn new(scene: &'a SceneIn<S>, store: Option<Option<usize>>) -> Self {
        Self { scene, store, layers: Layers::ALL, needs_collider: false, except: None, tag: None }
    }

    /// Returns the slots that pass the filters and whose bounds pass `test`, in hierarchy order. Bounds that pass must
    /// overlap `area`.
    pub(super) fn slots(&self, area: S::Bounds, test: impl Fn(S::Bounds) -> bool + Copy) -> Vec<u32> {
        self.keep_and_sort(self.search(area, test).unwrap_or_else(|| self.scan(test)))
    }

    /// Searches the index for the slots whose bounds pass `test`. Slots that fail the filters may be among them.
    ///
    /// Returns `None` if [`scan`](Self::scan) is quicker.
    pub(super) fn search(
        &self,
        area: S::Bounds,
        test: impl Fn(S::Bounds) -> bool + Copy,
    ) -> Option<Vec<u32>> {
        let group =
            self.store.flatten().map(|store| (index_group(store), self.scene.stores[store].rows.len()));
        let scope = Scope {
            listed: self.shortest_listing().1,
            group: group.filter(|(group, _)| *group != SHARED_GROUP),
        };

        let mut slots = Vec::with_capacity(USUAL_CANDIDATES);
        self.scene.index.matching(area, test, scope, &mut slots).then_some(slots)
    }

    /// Tests the bounds of every object in the shortest list, and returns the slots that pass `test`.
    pub(super) fn scan(&self, test: impl Fn(S::Bounds) -> bool) -> Vec<u32> {
        let scene = self.scene;
        let passes = |slot: &u32| scene.index.extent(*slot).is_some_and(|extent| test(extent.bounds));
        match self.shortest_listing().0 {
            Listing::Rows(rows) => rows.iter().map(|row| row.slot).filter(passes).collect(),
            Listing::Tagged(nodes) => {
                nodes.into_iter().flatten().flat_map(|&node| scene.slots_on(node)).filter(passes).collect()
            }
            Listing::Colliders => {
                scene.world_colliders.on_layers(self.layers).flatten().copied().filter(passes).collect()
            }
            Listing::Everything => {
                let mut slots = Vec::new();
                scene.index.all(&mut slots);
                slots.retain(passes);
                slots
            }
        }
    }

    /// Keeps the slots that pass the filters, in hierarchy order.
    pub(super) fn keep_and_sort(&self, mut slots: Vec<u32>) -> Vec<u32> {
        // Slots are scattered, so prefetching lets their cache misses overlap.
        slots.iter().take(USUAL_CANDIDATES).for_each(|&slot| self.scene.slots.prefetch(slot));
        slots.retain(|&slot| self.accepts(slot));
        slots.sort_unstable_by_key(|&slot| self.sort_key(slot));
        slots
    }

    /// Whether the object in `slot` passes the filters.
    #[inline(always)]
    pub(super) fn accepts(&self, slot: u32) -> bool {
        self.scene.slots[slot].is_in_play()
            && self.is_of_kind(slot)
            && self.except.is_none_or(|except| except != self.scene.object_id(slot))
    }

    /// Whether the object in `slot` has the type, the collider, the tag and the layers that the filters ask for.
    #[inline(always)]
    pub(super) fn is_of_kind(&self, index: u32) -> bool {
        let slot = &self.scene.slots[index];
        let collider = || self.scene.world_colliders.get(index);
        self.store.is_none_or(|store| store == Some(slot.store.into()))
            && (!self.needs_collider || collider().is_some())
            && self.tag.is_none_or(|tag| self.scene.tags.get(slot.node) == tag)
            && (self.layers == Layers::ALL
                || self.layers.intersects(collider().map_or(Layers::DEFAULT, Placed::layers)))
    }

    /// Returns the key that puts slots in hierarchy order.
    #[inline]
    pub(super) fn sort_key(&self, slot: u32) -> (u64, u32) {
        (self.scene.slots[slot].order, self.scene.slots[slot].rank)
    }

    /// Returns about the largest number of objects that can pass the filters.
    pub(super) fn most_matches(&self) -> usize {
        self.shortest_listing().1.min(self.scene.index.len())
    }

    /// Returns the shortest list that the filters have, and its length. With no list, the length is `usize::MAX`.
    fn shortest_listing(&self) -> (Listing<'a, S::Bounds>, usize) {
        let scene = self.scene;
        let mut shortest = (Listing::Everything, usize::MAX);
        let mut consider = |listing, length| {
            if length < shortest.1 {
                shortest = (listing, length);
            }
        };

        if let Some(store) = self.store {
            let rows = store.map_or(&[][..], |store| &scene.stores[store].rows);
            consider(Listing::Rows(rows), rows.len());
        }
        // The empty tag stands for the nodes that have none, which are not listed.
        if let Some(tag) = self.tag.filter(|tag| !tag.is_empty()) {
            let nodes = scene.tags.nodes(tag);
            consider(Listing::Tagged(nodes), nodes.map_or(0, FxHashSet::len));
        }
        // An object with no collider is on the default layer, and is not listed.
        if self.needs_collider || !self.layers.intersects(Layers::DEFAULT) {
            consider(
                Listing::Colliders,
                scene.world_colliders.on_layers(self.layers).map(FxHashSet::len).sum(),
            );
        }
        shortest
    }
}
