//! Moving a subtree, with its objects, into another scene. The objects are moved as values, and none of their hooks run.

use std::iter;

use super::{
    SceneIn,
    error::SceneError,
    nodes::{destroy::Destroyed, node_data::NodeData, tree::ROOT},
    storage::{
        arena::NONE,
        handle::{NodeId, NodeRef},
        moved::Moved,
        slot::{LifeStage, SleepState, Slot},
    },
};
use crate::spatial::space::Space;

impl<S: Space> SceneIn<S> {
    /// Makes a subtree the last top-level node of `target`, with the same world transform. No hook may be running.
    pub(crate) fn transfer(&mut self, top: NodeRef, target: &mut Self) -> Result<Moved, SceneError> {
        let top = self.node(top).ok_or(SceneError::NoSuchNode)?;
        let nodes = Vec::from_iter(iter::once(top).chain(top.descendants()).map(|node| node.id()));
        let placement = match top.parent() {
            Some(_) => S::transform(&top.world_matrix(), &top.transform()),
            None => top.transform(),
        };

        // Parents come before their children.
        let mut moved = Moved::default();
        let mut arrivals = Vec::new();
        for &old in &nodes {
            let index = old.0.index;
            let new = match moved.nodes.get(&self.node_id(self.tree.parent(index))) {
                Some(parent) => target.add_node(parent.0.index, self.poses.local(index)),
                None => target.add_node(ROOT, placement),
            };
            self.copy_settings(index, target, new.0.index);
            moved.nodes.insert(old, new);

            for slot in Vec::from_iter(self.slots_on(index)) {
                let old = self.object_id(slot);
                let arrived = self.hand_over(slot, target, new);
                moved.objects.insert(old, target.object_id(arrived));
                arrivals.push(arrived);
            }
            self.nodes[index].first_object = NONE;
            self.nodes[index].last_object = NONE;
        }
        moved.root = moved.node(nodes[0]);

        self.destroy(nodes[0]);
        self.nearest_trees.clear();
        for slot in arrivals {
            let Slot { store, row, .. } = target.slots[slot];
            let store = &mut target.stores[usize::from(store)];
            (store.vtable.relink)(store, row as usize, &moved);
        }
        Ok(moved)
    }

    /// Gives the node `new` of `target` everything that is set on `node`, apart from its transform.
    fn copy_settings(&self, node: u32, target: &mut Self, new: u32) {
        let NodeData { culled, saved, has_extras, local, .. } = self.nodes[node];
        target.nodes[new] = NodeData { culled, saved, has_extras, local, ..target.nodes[new] };
        if has_extras {
            target.names.set(new, self.names.get(node));
            target.tags.set(new, self.tags.get(node));
            target.details.extend(self.details.get(&node).map(|detail| (new, detail.clone())));
            target.parallax.extend(self.parallax.get(&node).map(|&factor| (new, factor)));
        }
        target.inherit(new);
    }

    /// Moves the object in `slot` to a node of `target`, and returns its slot there.
    fn hand_over(&mut self, slot: u32, target: &mut Self, node: NodeId) -> u32 {
        self.note_change(slot);
        self.unindex(slot);
        let Slot { store, row, stage, sleep, .. } = self.slots[slot];
        let store = &mut self.stores[usize::from(store)];
        store.remove_row(row as usize, &mut self.slots);
        let object = (store.vtable.hand_over)(store, target, node);

        // Lists of pending changes may still name the slot, so it is freed only when the tick ends.
        self.slots[slot].stage = LifeStage::Gone;
        self.pending.destroyed.push(Destroyed::Emptied(slot));
        self.len -= 1;

        // An object whose `on_add` has run does not get a second one.
        target.slots[object.0.index].stage = stage;
        if sleep != SleepState::Awake {
            target.sleep(object);
        }
        object.0.index
    }
}
