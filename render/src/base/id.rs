use std::sync::atomic::{AtomicU64, Ordering};

/// A number for caches to know a resource by. It is never zero, and never given again.
pub(crate) fn unique() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
