//! The colliders of a scene's objects, in world space.

use std::mem;

use fanlight_render::Layers;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arena::NONE;
use crate::spatial::collision::Placed;

/// The world-space collider of each slot that has one.
#[derive(Clone)]
pub(in crate::scene) struct WorldColliders<C> {
    /// The position in `colliders` of each slot's collider, or `NONE`. Slots beyond the end have none either.
    positions: Vec<u32>,
    /// Each collider, with its slot.
    colliders: Vec<(u32, C)>,
    /// The slots, filed by their exact set of collision layers. A game uses few different sets.
    by_layers: FxHashMap<Layers, FxHashSet<u32>>,
}

impl<C: Placed> WorldColliders<C> {
    pub(in crate::scene) fn new() -> Self {
        Self { positions: Vec::new(), colliders: Vec::new(), by_layers: FxHashMap::default() }
    }

    pub(in crate::scene) fn is_empty(&self) -> bool {
        self.colliders.is_empty()
    }

    #[inline]
    pub(in crate::scene) fn get(&self, slot: u32) -> Option<&C> {
        let position = *self.positions.get(slot as usize)?;
        self.colliders.get(position as usize).map(|(_, collider)| collider)
    }

    /// Sets the collider of a slot.
    pub(in crate::scene) fn insert(&mut self, slot: u32, collider: C) {
        let layers = collider.layers();
        self.positions.resize(self.positions.len().max(slot as usize + 1), NONE);
        let position = &mut self.positions[slot as usize];
        let old_layers = match self.colliders.get_mut(*position as usize) {
            Some((_, old)) => Some(mem::replace(old, collider).layers()),
            None => {
                *position = self.colliders.len() as u32;
                self.colliders.push((slot, collider));
                None
            }
        };
        if old_layers != Some(layers) {
            self.by_layers.entry(layers).or_default().insert(slot);
            if let Some(old_layers) = old_layers {
                self.unfile(slot, old_layers);
            }
        }
    }

    #[inline]
    pub(in crate::scene) fn remove(&mut self, slot: u32) {
        let Some(layers) = self.get(slot).map(C::layers) else { return };
        let position = mem::replace(&mut self.positions[slot as usize], NONE);
        self.colliders.swap_remove(position as usize);
        if let Some(&(moved, _)) = self.colliders.get(position as usize) {
            self.positions[moved as usize] = position;
        }
        self.unfile(slot, layers);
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
