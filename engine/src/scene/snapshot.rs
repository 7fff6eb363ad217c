//! Copying a whole scene for a snapshot. The copy has the same id, slots and rows, so every handle works in it.

use std::{any::Any, mem};

use crate::{
    base::capture::{Captures, Copier},
    scene::{
        NodeId, ObjectId, SceneIn,
        query::nearest::NearestTrees,
        storage::store::{Store, StoreVtable},
    },
    spatial::space::Space,
};

/// The most nodes that are named for one type which is not captured.
const MOST_NAMED: usize = 3;

impl<S: Space> SceneIn<S> {
    /// Returns a copy of a scene that has caught up. The stores of types that are left out have rows and no objects, so the
    /// copy must [`adopt_left_out`](Self::adopt_left_out) before it is used.
    pub(crate) fn copy(&self, copier: &mut Copier) -> Self {
        Self {
            resources: self.resources.copy(copier),
            services: self.services.copy(copier),
            assets: self.assets.clone(),
            problems: self.problems.clone(),
            nodes: self.nodes.clone(),
            tree: self.tree.clone(),
            poses: self.poses.clone(),
            names: self.names.clone(),
            tags: self.tags.clone(),
            details: self.details.clone(),
            parallax: self.parallax.clone(),
            slots: self.slots.clone(),
            stores: self.stores.iter().map(|store| self.copy_store(store, copier)).collect(),
            store_of_type: self.store_of_type.clone(),
            index: self.index.clone(),
            world_colliders: self.world_colliders.clone(),
            nearest_trees: NearestTrees::new(),
            deferred_rows: Vec::new(),
            pending: self.pending.clone(),
            events: self.events.copy(copier),
            timers: self.copy_timers(copier),
            ..*self
        }
    }

    fn copy_store(&self, store: &Store<S>, copier: &mut Copier) -> Store<S> {
        let (copy, is_whole) = (store.vtable.copy)(store, copier);
        if !is_whole && !copier.captures.is_left_out(store.type_id) {
            copier.missing.push(self.describe_store(store));
        }
        copy
    }

    /// Returns the words by which an error names a type of object, and some of the nodes that have one.
    pub(super) fn describe_store(&self, store: &Store<S>) -> String {
        let mut text = format!("the object {}", (store.vtable.type_name)(store, 0));
        for (number, row) in store.rows.iter().take(MOST_NAMED).enumerate() {
            text += if number == 0 { ", on " } else { ", " };
            text += &self.describe(self.node_id(row.node));
        }
        if let Some(others @ 1..) = store.rows.len().checked_sub(MOST_NAMED) {
            text += &format!(" and {others} more");
        }
        text
    }

    /// Returns the words by which an error names a node.
    pub(crate) fn describe(&self, node: NodeId) -> String {
        let named = self.node(node).filter(|node| !node.name().is_empty());
        named.map_or_else(|| format!("{node:?}"), |node| format!("`{}`", node.path()))
    }

    /// Returns an object with its type erased.
    pub(crate) fn as_any(&self, object: ObjectId) -> Option<&dyn Any> {
        let slot = self.slot(object)?;
        let store = &self.stores[usize::from(slot.store)];
        (store.vtable.as_any)(store, slot.row as usize)
    }

    /// Lists what snapshots leave out of the scene: each such object, and the scene's root for any such resources.
    pub(crate) fn left_out(&self, captures: &Captures) -> impl Iterator<Item = (NodeId, Option<ObjectId>)> {
        let stores = self.stores.iter().filter(|store| captures.is_left_out(store.type_id));
        let objects = stores.flat_map(|store| &store.rows).map(|row| Some(self.object_id(row.slot)));
        let resources = self.resources.has_left_out(captures).then_some(None);
        objects.chain(resources).map(|object| (self.node_id(0), object))
    }

    /// Whether two scenes are one scene at different times.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id
    }

    /// Takes over the resources and the objects that snapshots leave out from the `present` of this scene, if it has one.
    /// Such an object that no longer exists is removed with no hook, and so is its node if that holds nothing else.
    pub(crate) fn adopt_left_out(&mut self, mut present: Option<&mut Self>, captures: &Captures) {
        if let Some(present) = &mut present {
            self.resources.adopt_left_out(&mut present.resources, captures);
        }

        let is_hollow = |store: &Store<S>| captures.is_left_out(store.type_id) && !store.rows.is_empty();
        let hollow = Vec::from_iter((0..self.stores.len()).filter(|&store| is_hollow(&self.stores[store])));
        if hollow.is_empty() {
            return;
        }

        // A slot that was filled again after an earlier restore may hold an object of another type.
        let row_in_present = |scene: &Self, store: usize, slot: u32| {
            let present = present.as_deref()?;
            let found = present.slot(scene.object_id(slot))?;
            let is_same_type =
                present.stores[usize::from(found.store)].type_id == scene.stores[store].type_id;
            is_same_type.then_some(found.row as usize)
        };

        // The rows have no objects yet, so removing one must not touch the array.
        let mut vtables = Vec::new();
        for &store in &hollow {
            let inert = StoreVtable { swap: |_, _, _| {}, pop: |_| {}, ..self.stores[store].vtable };
            vtables.push(mem::replace(&mut self.stores[store].vtable, inert));

            let slots = Vec::from_iter(self.stores[store].rows.iter().map(|row| row.slot));
            for slot in slots {
                if row_in_present(self, store, slot).is_none() {
                    self.discard(slot);
                }
            }
        }
        self.remove_destroyed();

        let rows_of = |&store: &usize| {
            Vec::from_iter(
                self.stores[store].rows.iter().filter_map(|row| row_in_present(self, store, row.slot)),
            )
        };
        let rows = Vec::from_iter(hollow.iter().map(rows_of));
        for ((store, vtable), rows) in hollow.into_iter().zip(vtables).zip(rows) {
            let own = &mut self.stores[store];
            own.vtable = vtable;
            let mut stores = present.iter_mut().flat_map(|present| &mut present.stores);
            if let Some(source) = stores.find(|source| source.type_id == own.type_id) {
                (own.vtable.adopt)(own, source, &rows);
            }
        }

        // The objects have gone on changing since their bounds were measured.
        self.measure_again();
    }

    /// Marks the object in `slot` as destroyed, with its node if that holds nothing else.
    fn discard(&mut self, slot: u32) {
        let node = self.node_id(self.slots[slot].node);
        self.detach(self.object_id(slot));
        if self
            .node(node)
            .is_some_and(|node| node.objects().next().is_none() && node.children().next().is_none())
        {
            self.destroy(node);
        }
    }
}
