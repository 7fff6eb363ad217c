use std::{fmt, sync::Arc};

/// A weak reference to a shared resource, such as a [`Texture`](crate::Texture), which does not keep the resource
/// alive.
pub struct WeakHandle<T> {
    upgrade: Box<dyn Fn() -> Option<T> + Send + Sync>,
    address: usize,
}

impl<T> WeakHandle<T> {
    /// Creates a weak reference to `shared`. While `shared` is alive, [`upgrade`](Self::upgrade) passes it to `handle`
    /// to make the resource's handle.
    pub fn new<U: Send + Sync + 'static>(
        shared: &Arc<U>,
        handle: impl Fn(Arc<U>) -> T + Send + Sync + 'static,
    ) -> Self {
        let weak = Arc::downgrade(shared);
        Self { upgrade: Box::new(move || weak.upgrade().map(&handle)), address: Arc::as_ptr(shared).addr() }
    }

    /// Returns the resource's address, as a key. Every weak handle to one resource has the same address, and no other
    /// resource can have it while such a handle exists.
    pub fn address(&self) -> usize {
        self.address
    }

    /// Returns a strong handle to the resource, or `None` if the last one has been dropped.
    pub fn upgrade(&self) -> Option<T> {
        (self.upgrade)()
    }
}

impl<T> fmt::Debug for WeakHandle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WeakHandle").finish_non_exhaustive()
    }
}
