use std::{fmt, sync::Arc};

/// Reaches a shared resource, such as a [`Texture`](crate::Texture), without keeping it alive.
pub struct WeakHandle<T> {
    upgrade: Box<dyn Fn() -> Option<T> + Send + Sync>,
    address: usize,
}

impl<T> WeakHandle<T> {
    /// Watches `shared`. For as long as that lives, `handle` makes a handle of it.
    pub fn new<U: Send + Sync + 'static>(
        shared: &Arc<U>,
        handle: impl Fn(Arc<U>) -> T + Send + Sync + 'static,
    ) -> Self {
        let weak = Arc::downgrade(shared);
        Self { upgrade: Box::new(move || weak.upgrade().map(&handle)), address: Arc::as_ptr(shared).addr() }
    }

    /// The same for every handle to one resource, and different for any other that is being watched.
    pub fn address(&self) -> usize {
        self.address
    }

    /// A handle, unless the last one has been dropped.
    pub fn upgrade(&self) -> Option<T> {
        (self.upgrade)()
    }
}

impl<T> fmt::Debug for WeakHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakHandle").finish_non_exhaustive()
    }
}
