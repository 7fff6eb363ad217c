//! Ids for resources.

use std::sync::atomic::{AtomicU64, Ordering};

/// Returns a new id, by which caches can identify a resource. Ids increase, are never zero, and are never reused.
pub(crate) fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
