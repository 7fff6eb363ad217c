//! Destroying nodes and objects: at once for their handles, and for good when the tick ends.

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

/// One thing that was destroyed during this tick.
#[derive(Clone, Copy)]
pub(in crate::scene) enum Doomed {
    /// A node with all the objects on it.
    Node(u32),
    /// The slot of an object that has been taken off its node.
    Detached(u32),
}

/// # Destroying
///
/// Handles stop working at once. `on_destroy` runs when the tick ends, in the order things were destroyed,
/// except that a parent always goes before its children.
impl<S: Space> SceneIn<S> {
    /// Destroys a node, everything below it and all their objects. Says whether it was still there.
    pub fn destroy(&mut self, node: impl Into<NodeRef>) -> bool {
        self.node_index(node.into()).map(|node| self.doom_subtree(node)).is_some()
    }

    /// Destroys one object and leaves its node. Says whether it was still there.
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
        self.doom_object(slot);
        self.pending.doomed.push(Doomed::Detached(slot));
        true
    }

    /// Runs `on_destroy` for everything. What those hooks spawn is dropped with neither hook.
    pub(crate) fn unload(mut self) {
        while let Some(top) = { self.tree.children(ROOT).next() } {
            self.doom_subtree(top);
        }
        self.run_destroy_hooks(0);
    }

    /// Runs the hooks of the doomed from number `first` on, and of any that they doom in turn.
    pub(in crate::scene) fn run_destroy_hooks(&mut self, first: usize) {
        let (mut next, mut waiting) = (first, Vec::new());
        while let Some(&doomed) = self.pending.doomed.get(next) {
            next += 1;
            match doomed {
                Doomed::Detached(slot) => self.run_on_destroy(slot),
                Doomed::Node(node) => {
                    waiting.extend(
                        self.tree.lineage(node).take_while(|&node| self.nodes[node].life == Life::Doomed),
                    );
                    while let Some(node) = waiting.pop() {
                        self.nodes[node].life = Life::DestroyHooksStarted;
                        self.for_slots_on(node, Self::run_on_destroy);
                    }
                }
            }
        }
    }

    pub(in crate::scene) fn remove_doomed(&mut self) {
        for next in 0..self.pending.doomed.len() {
            match self.pending.doomed[next] {
                Doomed::Detached(slot) => self.remove_object(slot),
                Doomed::Node(node) => self.remove_node(node),
            }
        }
        self.pending.doomed.clear();
    }

    fn doom_subtree(&mut self, top: u32) {
        self.tree.unlink(top);
        self.poses.abandon(top);
        self.pending.touched = true;
        let mut next = Some(top);
        while let Some(node) = next {
            self.nodes[node].life = Life::Doomed;
            self.pending.doomed.push(Doomed::Node(node));
            self.for_slots_on(node, Self::doom_object);
            next = self.tree.next_in(top, node, true);
        }
    }

    fn doom_object(&mut self, slot: u32) {
        self.note_change(slot);
        let slot = &mut self.slots[slot];
        slot.stage = if slot.stage == LifeStage::Added { LifeStage::Leaving } else { LifeStage::Gone };
        self.stores[usize::from(slot.store)].disturbed = true;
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
