//! A cache that grows to hold whatever a game uses in every frame, and forgets the rest.

use std::{
    hash::Hash,
    sync::atomic::{AtomicU64, Ordering},
};

use rustc_hash::FxHashMap;

/// The number of entries below which nothing is forgotten.
const SMALLEST_SWEEP: usize = 8192;
/// The most entries that a sweep keeps. The limit holds even in a program that never advances the clock.
const MOST_KEPT: usize = 131_072;
/// The clock steps for which an unused entry is kept. Views move between threads, so one thread may not meet a string
/// for several frames although every frame draws it.
const KEPT_STEPS: u64 = 32;

/// The clock that the caches of all threads share. Its pace affects only how often text is shaped again.
static CLOCK: AtomicU64 = AtomicU64::new(0);

/// Tells the text caches that a tick or a frame has passed, so that they can forget text that is no longer used.
pub fn age_text_caches() {
    CLOCK.fetch_add(1, Ordering::Relaxed);
}

/// A cache that keeps the entries that have been used lately.
pub(super) struct RecentCache<K, V> {
    entries: FxHashMap<K, Entry<V>>,
    /// The number of entries that the last sweep kept.
    survivors: usize,
}

struct Entry<V> {
    value: V,
    /// The clock's reading when the entry was last asked for.
    last_used: u64,
}

impl<K: Hash + Eq, V> RecentCache<K, V> {
    /// Returns the value for `key`, calling `make` if the cache does not have it.
    pub(super) fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &mut V {
        self.get_at(CLOCK.load(Ordering::Relaxed), key, make)
    }

    fn get_at(&mut self, now: u64, key: K, make: impl FnOnce() -> V) -> &mut V {
        // Sweeping only when the cache has doubled keeps the average cost of an insertion constant.
        if self.entries.len() >= SMALLEST_SWEEP.max(2 * self.survivors) {
            self.sweep(now);
        }

        let entry = self.entries.entry(key).or_insert_with(|| Entry { value: make(), last_used: now });
        entry.last_used = now;
        &mut entry.value
    }

    #[cold]
    fn sweep(&mut self, now: u64) {
        self.entries.retain(|_, entry| entry.last_used + KEPT_STEPS >= now);
        if self.entries.len() > MOST_KEPT {
            self.entries.clear();
        }

        self.survivors = self.entries.len();
        self.entries.shrink_to(SMALLEST_SWEEP.max(2 * self.survivors));
    }
}

impl<K, V> Default for RecentCache<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), survivors: 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_that_every_frame_uses_are_made_once_and_the_others_are_forgotten() {
        const STEADY: u64 = 10_000;
        const FLEETING: u64 = 500;

        let mut cache = RecentCache::default();
        let mut made = 0;
        for frame in 0..200 {
            for key in 0..STEADY {
                cache.get_at(frame, (0, key), || made += 1);
            }
            for key in 0..FLEETING {
                cache.get_at(frame, (frame + 1, key), || ());
            }
        }

        assert_eq!(made, STEADY);
        assert!(cache.entries.len() as u64 <= 2 * (STEADY + (KEPT_STEPS + 1) * FLEETING));
    }

    #[test]
    fn the_cache_is_bounded_while_the_clock_stands_still() {
        let mut cache = RecentCache::default();
        for key in 0..3 * MOST_KEPT {
            cache.get_at(0, key, || ());
            assert!(cache.entries.len() <= 2 * MOST_KEPT);
        }
    }
}
