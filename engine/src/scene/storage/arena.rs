//! A generational arena, which holds the scene's nodes, slots and poses.

use std::ops::{Index, IndexMut};

use fanlight_render::internal::prefetch::prefetch;

/// Stands for "no index" in the links between arena items.
pub(in crate::scene) const NONE: u32 = u32::MAX;

/// Items at stable indices. Each index has a generation, which tells its current item from earlier ones.
#[derive(Clone)]
pub(in crate::scene) struct Arena<T> {
    items: Vec<T>,
    generations: Vec<u32>,
    free: Vec<u32>,
}

impl<T> Arena<T> {
    pub(in crate::scene) fn new() -> Self {
        Self { items: Vec::new(), generations: Vec::new(), free: Vec::new() }
    }

    /// Stores an item and returns its index, which is a released one if there is any.
    pub(in crate::scene) fn insert(&mut self, item: T) -> u32 {
        if let Some(index) = self.free.pop() {
            self[index] = item;
            return index;
        }

        assert!(self.items.len() < 1 << 31, "a scene holds at most 2³¹ nodes and as many objects");
        self.items.push(item);
        self.generations.push(0);
        self.items.len() as u32 - 1
    }

    /// Frees an index and advances its generation. The item itself stays until the index is used again.
    pub(in crate::scene) fn release(&mut self, index: u32) {
        let generation = &mut self.generations[index as usize];
        *generation += 1;

        // Wrapping round would bring old handles back to life, so the index is retired instead.
        if *generation < u32::MAX {
            self.free.push(index);
        }
    }

    /// Swaps two items, and leaves the generations of their indices unchanged.
    pub(in crate::scene) fn swap(&mut self, first: u32, second: u32) {
        self.items.swap(first as usize, second as usize);
    }

    /// Returns all the items, for loops that would otherwise reload the arena's address after every write.
    #[inline]
    pub(in crate::scene) fn as_slice(&self) -> &[T] {
        &self.items
    }

    /// Prefetches an item and its generation.
    #[inline(always)]
    pub(in crate::scene) fn prefetch(&self, index: u32) {
        prefetch(&self.items, index);
        prefetch(&self.generations, index);
    }

    #[inline]
    pub(in crate::scene) fn generation(&self, index: u32) -> u32 {
        // With no panic here, a loop that ignores its handles does not even load this.
        self.generations.get(index as usize).copied().unwrap_or(u32::MAX)
    }

    /// Returns the item at `index`, if the index is still in this generation.
    #[inline]
    pub(in crate::scene) fn get(&self, index: u32, generation: u32) -> Option<&T> {
        (self.generations.get(index as usize) == Some(&generation)).then(|| &self[index])
    }
}

impl<T> Index<u32> for Arena<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: u32) -> &T {
        &self.items[index as usize]
    }
}

impl<T> IndexMut<u32> for Arena<T> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.items[index as usize]
    }
}

/// The generations and the free list of an arena, which is its form in a saved game. The items are saved by their owner.
#[cfg(feature = "saves")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(in crate::scene) struct SavedArena {
    generations: Vec<u32>,
    free: Vec<u32>,
}

#[cfg(feature = "saves")]
impl SavedArena {
    /// Whether the indices that are `used`, and the free ones, are all in the arena and all differ.
    pub(in crate::scene) fn fits(&self, used: impl Iterator<Item = u32>) -> bool {
        let mut is_available = Vec::from_iter(self.generations.iter().map(|&it| it < u32::MAX));
        let mut indices = used.chain(self.free.iter().copied());
        indices.all(|index| is_available.get_mut(index as usize).is_some_and(std::mem::take))
    }

    /// Returns an arena with the saved generations, `filler` at every index, and nothing in its free list.
    pub(in crate::scene) fn vacant<T: Clone>(&self, filler: T) -> Arena<T> {
        Arena {
            items: vec![filler; self.generations.len()],
            generations: self.generations.clone(),
            free: Vec::new(),
        }
    }
}

#[cfg(feature = "saves")]
impl<T> Arena<T> {
    pub(in crate::scene) fn to_saved(&self) -> SavedArena {
        SavedArena { generations: self.generations.clone(), free: self.free.clone() }
    }

    /// Makes the next [`insert`](Self::insert) use `index`.
    pub(in crate::scene) fn use_next(&mut self, index: u32) {
        self.free.push(index);
    }

    pub(in crate::scene) fn take_free_list(&mut self, saved: SavedArena) {
        self.free = saved.free;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_used_again_until_its_generations_run_out() {
        let mut arena = Arena::new();
        let index = arena.insert('a');
        arena.generations[0] = u32::MAX - 2;
        arena.release(index);
        assert_eq!(arena.insert('b'), index);
        assert_eq!(arena.get(index, u32::MAX - 2), None);
        assert_eq!(arena.get(index, u32::MAX - 1), Some(&'b'));

        arena.release(index);
        assert_ne!(arena.insert('c'), index);
        assert_eq!(arena.get(index, u32::MAX - 1), None);
    }
}
