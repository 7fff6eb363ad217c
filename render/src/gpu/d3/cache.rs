//! A cache of GPU resources that follows the lifetime of the game's handles.

use std::{hash::Hash, mem};

use rustc_hash::FxHashMap;

use crate::base::weak::WeakHandle;

/// The GPU's copies of some resources. Each is kept until the game has dropped it and a frame has not drawn it.
pub(super) struct ResourceCache<K, V>(FxHashMap<K, CacheEntry<V>>);

struct CacheEntry<V> {
    value: V,
    /// The game's resource, or any one of several that have the same key.
    source: WeakHandle<()>,
    /// Whether the current frame has used the entry.
    is_drawn: bool,
}

impl<K: Eq + Hash, V> ResourceCache<K, V> {
    pub(super) fn begin_frame(&mut self) {
        self.0.retain(|_, entry| mem::take(&mut entry.is_drawn) || entry.source.upgrade().is_some());
    }

    /// Looks up an entry and marks it as drawn. If its resource has been dropped, it follows `source` from now on.
    pub(super) fn get(&mut self, key: &K, source: impl FnOnce() -> WeakHandle<()>) -> Option<&V> {
        let entry = self.0.get_mut(key)?;
        if !mem::replace(&mut entry.is_drawn, true) && entry.source.upgrade().is_none() {
            entry.source = source();
        }
        Some(&entry.value)
    }

    pub(super) fn insert(&mut self, key: K, source: WeakHandle<()>, value: V) {
        self.0.insert(key, CacheEntry { value, source, is_drawn: true });
    }
}

impl<K, V> Default for ResourceCache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}
