use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::base::weak::WeakHandle;

/// What the GPU has of some resources. Each is kept until the game has let go of it and a frame has not drawn it.
pub(super) struct Cache<K, V>(FxHashMap<K, Entry<V>>);

struct Entry<V> {
    value: V,
    /// The resource, or one of those that are equal.
    source: WeakHandle<()>,
    is_drawn: bool,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub(super) fn begin_frame(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_drawn) || entry.source.upgrade().is_some());
    }

    pub(super) fn get(&mut self, key: &K, source: impl FnOnce() -> WeakHandle<()>) -> Option<&V> {
        let entry = self.0.get_mut(key)?;
        if !std::mem::replace(&mut entry.is_drawn, true) && entry.source.upgrade().is_none() {
            entry.source = source();
        }
        Some(&entry.value)
    }

    pub(super) fn insert(&mut self, key: K, source: WeakHandle<()>, value: V) {
        self.0.insert(key, Entry { value, source, is_drawn: true });
    }
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}
