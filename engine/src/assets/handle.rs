//! The traits that make a type loadable, and the shared handle to a loaded value.

use std::{
    fmt,
    ops::Deref,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use fanlight_render::internal::WeakHandle;

use super::{error::AssetError, file::AssetFile};

/// A type that can be read from a file. Implement this trait, and [`Assets::load`](super::Assets::load) can return an
/// [`Asset`] of the type.
///
/// ```
/// use fanlight::{AssetError, AssetFile, Load};
///
/// struct Dialogue(Vec<String>);
///
/// impl Load for Dialogue {
///     fn load(file: &AssetFile) -> Result<Self, AssetError> {
///         Ok(Self(file.text()?.lines().map(String::from).collect()))
///     }
/// }
/// ```
pub trait Load: Sized + Send + Sync + 'static {
    /// Whether games write such files as they run, so that each load must look for a newer one.
    #[doc(hidden)]
    const IS_SAVED_IN_PLAY: bool = false;

    /// Whether a texture in the asset has been edited, so that the asset's file no longer describes it.
    #[doc(hidden)]
    fn has_edits(&self) -> bool {
        false
    }

    /// Reads a value from `file`. The engine may call this on any thread.
    ///
    /// # Errors
    /// If the file, or a file that it names, is not valid. Create the error with [`AssetFile::error`].
    fn load(file: &AssetFile) -> Result<Self, AssetError>;
}

/// A handle type that [`Assets::load`](super::Assets::load) can return: a `Texture`, `Font`, `Shader` or `Sound`, which
/// are handles already, or an [`Asset`] of any type that implements [`Load`].
#[diagnostic::on_unimplemented(note = "a type that implements `Load` is loaded as an `Asset<{Self}>`")]
pub trait Loadable: Clone + Send + Sync + 'static {
    /// Gives every clone of the first handle the contents of the second.
    #[doc(hidden)]
    const REPLACE: fn(&mut Self, Self);

    #[doc(hidden)]
    const IS_SAVED_IN_PLAY: bool = false;

    #[doc(hidden)]
    fn has_edits(&self) -> bool {
        false
    }

    #[doc(hidden)]
    fn read(file: &AssetFile) -> Result<Self, AssetError>;

    #[doc(hidden)]
    fn weak(&self) -> WeakHandle<Self>;
}

/// A shared handle to a value that reloading can replace. The value is freed with the last clone of the handle.
///
/// The handle dereferences to the value as it was at the last [`refresh`](Self::refresh), so an object's assets change
/// only when the object is updated, and drawing takes no lock.
///
/// ```
/// use fanlight::Asset;
///
/// let mut names = Asset::new(vec!["Ada", "Grace"]);
/// // Call this in each tick to pick up a reloaded file.
/// names.refresh();
/// assert_eq!(names.len(), 2);
/// ```
pub struct Asset<T> {
    shared: Arc<SharedValue<T>>,
    value: Arc<T>,
    version: u64,
}

/// The latest value of an asset, which all of its handles share.
struct SharedValue<T> {
    newest: Mutex<Arc<T>>,
    /// The number of reloads, which lets a handle check for a newer value without the lock.
    version: AtomicU64,
}

impl<T> Asset<T> {
    /// Wraps a value that was made in code, and not loaded from a file.
    pub fn new(value: T) -> Self {
        Self::newest(Arc::new(SharedValue { newest: Arc::new(value).into(), version: AtomicU64::new(0) }))
    }

    /// Switches this handle to the newest value, and returns whether there was a newer one. Stock objects do this in
    /// every tick.
    pub fn refresh(&mut self) -> bool {
        let is_behind = self.version != self.shared.version.load(Ordering::Relaxed);
        if is_behind {
            *self = Self::newest(Arc::clone(&self.shared));
        }
        is_behind
    }

    /// Creates a handle to the latest value.
    fn newest(shared: Arc<SharedValue<T>>) -> Self {
        // Both are read under the lock, so that the version matches the value.
        let newest = shared.newest.lock().unwrap_or_else(PoisonError::into_inner);
        let value = Arc::clone(&newest);
        let version = shared.version.load(Ordering::Relaxed);
        drop(newest);

        Self { shared, value, version }
    }
}

impl<T: Load> Loadable for Asset<T> {
    const REPLACE: fn(&mut Self, Self) = |old, new| {
        let mut newest = old.shared.newest.lock().unwrap_or_else(PoisonError::into_inner);
        *newest = new.value;
        old.shared.version.fetch_add(1, Ordering::Relaxed);
    };

    const IS_SAVED_IN_PLAY: bool = T::IS_SAVED_IN_PLAY;

    fn has_edits(&self) -> bool {
        self.value.has_edits()
    }

    fn read(file: &AssetFile) -> Result<Self, AssetError> {
        T::load(file).map(Self::new)
    }

    fn weak(&self) -> WeakHandle<Self> {
        WeakHandle::new(&self.shared, Self::newest)
    }
}

impl<T> Deref for Asset<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Clone for Asset<T> {
    fn clone(&self) -> Self {
        Self { shared: Arc::clone(&self.shared), value: Arc::clone(&self.value), version: self.version }
    }
}

impl<T: fmt::Debug> fmt::Debug for Asset<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
