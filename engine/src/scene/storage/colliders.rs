//! The colliders of a scene's objects, in world space.

use fanlight_render::Layers;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spatial::collision::Placed;

/// The world-space collider of each slot that has one.
pub(in crate::scene) struct WorldColliders<C> {
    of_slot: FxHashMap<u32, C>,
    /// The slots, filed by their exact set of collision layers. A game uses few different sets.
    by_layers: FxHashMap<Layers, FxHashSet<u32>>,
}

impl<C: Placed> WorldColliders<C> {
    pub(in crate::scene) fn new() -> Self {
        Self { of_slot: FxHashMap::default(), by_layers: FxHashMap::default() }
    }

    pub(in crate::scene) fn is_empty(&self) -> bool {
        self.of_slot.is_empty()
    }

    #[inline]
    pub(in crate::scene) fn get(&self, slot: u32) -> Option<&C> {
        self.of_slot.get(&slot)
    }

    /// Sets the collider of a slot.
    pub(in crate::scene) fn insert(&mut self, slot: u32, collider: C) {
        let layers = collider.layers();
        let old_layers = self.of_slot.insert(slot, collider).map(|old| old.layers());
        if old_layers != Some(layers) {
            self.by_layers.entry(layers).or_default().insert(slot);
            if let Some(old_layers) = old_layers {
                self.unfile(slot, old_layers);
            }
        }
    }

    pub(in crate::scene) fn remove(&mut self, slot: u32) {
        if let Some(old) = self.of_slot.remove(&slot) {
            self.unfile(slot, old.layers());
        }
    }

    /// Iterates over sets of slots that together hold every collider on one of `layers`. With [`Layers::ALL`], that
    /// includes the colliders on no layer.
    pub(in crate::scene) fn on_layers(&self, layers: Layers) -> impl Iterator<Item = &FxHashSet<u32>> {
        let is_wanted = move |own: Layers| layers == Layers::ALL || own.intersects(layers);
        self.by_layers.iter().filter(move |(own, _)| is_wanted(**own)).map(|(_, slots)| slots)
    }

    fn unfile(&mut self, slot: u32, layers: Layers) {
        let Some(slots) = self.by_layers.get_mut(&layers) else { return };
        remove_and_shrink(slots, slot);
        if slots.is_empty() {
            self.by_layers.remove(&layers);
        }
    }
}

/// Removes a number from a set, and shrinks a set that is mostly empty, since iterating costs as much as its capacity.
pub(in crate::scene) fn remove_and_shrink(set: &mut FxHashSet<u32>, number: u32) {
    set.remove(&number);
    if set.capacity() > 64 + 8 * set.len() {
        set.shrink_to(2 * set.len());
    }
}
