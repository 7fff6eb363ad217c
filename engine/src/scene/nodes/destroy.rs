//! Destroying nodes and objects. Their handles stop working at once, and they are removed when the tick ends.

use super::{node_data::Life, tree::ROOT};
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::NONE,
            handle::{NodeRef, ObjectId},
            slot::{LifeStage, Slot},
        },
    },
    spatial::space::Space,
};

/// A node or an object that was destroyed during this tick, and is still to be removed.
#[derive(Clone, Copy)]
pub(in crate::scene) enum Destroyed {
    /// A node with all the objects on it.
    Node(u32),
    /// The slot of an object that has been taken off its node.
    Detached(u32),
    /// A slot whose object has moved to another scene.
    Emptied(u32),
}

/// # Destroying
///
/// Handles stop working at once. `on_destroy` runs when the tick ends, in the order things were destroyed,
/// except that a parent always goes before its children.
impl<S: Space> SceneIn<S> {
    /// Destroys a node, its descendants and all their objects. Returns `false` if the node was already gone.
    pub fn destroy(&mut self, node: impl Into<NodeRef>) -> bool {
        let Some(node) = self.node_index(node.into()) else { return false };
        self.mark_subtree_destroyed(node);
        true
    }

    /// Destroys one object, and keeps its node. Returns `false` if the object was already gone.
    pub fn detach(&mut self, object: impl Into<ObjectId>) -> bool {
        let object = object.into();
        let Some(&Slot { node, next, .. }) = self.slot(object) else { return false };
        let slot = object.0.index;

        let previous = self.slots_on(node).take_while(|&other| other != slot).last();
        match previous {
            Some(previous) => self.slots[previous].next = next,
            None => self.nodes[node].first_object = next,
        }
        if next == NONE {
            self.nodes[node].last_object = previous.unwrap_or(NONE);
        }

        self.mark_object_destroyed(slot);
        self.pending.destroyed.push(Destroyed::Detached(slot));
        true
    }

    /// Runs `on_destroy` for every object, and drops the scene. Objects that those hooks spawn are dropped with neither
    /// `on_add` nor `on_destroy`.
    pub(crate) fn unload(mut self) {
        while let Some(top) = { self.tree.children(ROOT).next() } {
            self.mark_subtree_destroyed(top);
        }
        self.run_destroy_hooks(0);
    }

    /// Runs `on_destroy` for the entries of the destroyed list from `first` on, including any that the hooks add.
    pub(in crate::scene) fn run_destroy_hooks(&mut self, first: usize) {
        let mut next = first;
        let mut waiting = Vec::new();
        while let Some(&destroyed) = self.pending.destroyed.get(next) {
            next += 1;
            match destroyed {
                Destroyed::Emptied(_) => {}
                Destroyed::Detached(slot) => self.run_on_destroy(slot),
                Destroyed::Node(node) => {
                    // An ancestor may have been destroyed after this node, yet its hooks must run first.
                    waiting.extend(
                        self.tree.lineage(node).take_while(|&node| self.nodes[node].life == Life::Destroyed),
                    );
                    while let Some(node) = waiting.pop() {
                        self.nodes[node].life = Life::DestroyHooksStarted;
                        self.for_slots_on(node, Self::run_on_destroy);
                    }
                }
            }
        }
    }

    /// Frees the nodes and objects that were destroyed during this tick.
    pub(in crate::scene) fn remove_destroyed(&mut self) {
        for next in 0..self.pending.destroyed.len() {
            match self.pending.destroyed[next] {
                Destroyed::Emptied(slot) => self.slots.release(slot),
                Destroyed::Detached(slot) => self.remove_object(slot),
                Destroyed::Node(node) => self.remove_node(node),
            }
        }
        self.pending.destroyed.clear();
    }

    fn mark_subtree_destroyed(&mut self, top: u32) {
        self.tree.unlink(top);
        self.poses.keep_readable(top);
        self.pending.touched = true;

        let mut next = Some(top);
        while let Some(node) = next {
            self.nodes[node].life = Life::Destroyed;
            self.pending.destroyed.push(Destroyed::Node(node));
            self.for_slots_on(node, Self::mark_object_destroyed);
            next = self.tree.next_in(top, node, true);
        }
    }

    fn mark_object_destroyed(&mut self, slot: u32) {
        self.note_change(slot);

        // Only an object whose `on_add` has run gets `on_destroy`.
        let slot = &mut self.slots[slot];
        slot.stage = if slot.stage == LifeStage::Added { LifeStage::Leaving } else { LifeStage::Gone };
        self.stores[usize::from(slot.store)].has_stale_rows = true;
        self.pending.touched = true;
        self.len -= 1;
    }

    fn run_on_destroy(&mut self, slot: u32) {
        if self.slots[slot].stage == LifeStage::Leaving {
            self.slots[slot].stage = LifeStage::Gone;
            (self.stores[usize::from(self.slots[slot].store)].vtable.on_destroy)(self, slot);
        }
    }

    fn remove_node(&mut self, node: u32) {
        self.for_slots_on(node, Self::remove_object);

        if self.nodes[node].has_extras {
            self.names.set(node, "");
            self.tags.set(node, "");
            self.details.remove(&node);
            self.parallax.remove(&node);
        }

        self.poses.release(node);
        self.nodes.release(node);
    }

    fn remove_object(&mut self, slot: u32) {
        self.unindex(slot);
        let Slot { store, row, .. } = self.slots[slot];
        self.stores[usize::from(store)].remove(row as usize, &mut self.slots);
        self.slots.release(slot);
    }
}
