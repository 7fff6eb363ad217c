use std::{
    fmt,
    ops::Deref,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use fanlight_render::WeakHandle;

use super::{error::AssetError, file::AssetFile};

/// A kind of file. Implement it, and [`Assets::load`](super::Assets::load) gives an [`Asset`] of the type.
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

    /// Whether a texture in it has been edited, so that its file no longer stands for it.
    #[doc(hidden)]
    fn has_edits(&self) -> bool {
        false
    }

    /// Makes one from a file, on any thread.
    ///
    /// # Errors
    /// If the file, or one that it names, is not as it should be. [`AssetFile::error`] makes one.
    fn load(file: &AssetFile) -> Result<Self, AssetError>;
}

/// What [`Assets::load`](super::Assets::load) can give: a `Texture`, `Font`, `Shader` or `Sound`, which are
/// handles as they are, or an [`Asset`] of any type that is [`Load`].
#[diagnostic::on_unimplemented(note = "a type that implements `Load` is loaded as an `Asset<{Self}>`")]
pub trait Loadable: Clone + Send + Sync + 'static {
    /// Gives every clone the new contents.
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

/// A shared value that reloading can replace. It is freed with the last clone.
///
/// It dereferences to the value as it was at the last [`refresh`](Self::refresh), so an object's assets change
/// only when it is updated, and drawing takes no lock.
pub struct Asset<T> {
    shared: Arc<SharedValue<T>>,
    value: Arc<T>,
    version: u64,
}

struct SharedValue<T> {
    newest: Mutex<Arc<T>>,
    version: AtomicU64,
}

impl<T> Asset<T> {
    /// For a value that was made in code.
    pub fn new(value: T) -> Self {
        Self::newest(Arc::new(SharedValue { newest: Arc::new(value).into(), version: AtomicU64::new(0) }))
    }

    /// Takes up the newest value, and says whether there was a newer one. Stock objects do this in every tick.
    pub fn refresh(&mut self) -> bool {
        let is_behind = self.version != self.shared.version.load(Ordering::Relaxed);
        if is_behind {
            *self = Self::newest(Arc::clone(&self.shared));
        }
        is_behind
    }

    fn newest(shared: Arc<SharedValue<T>>) -> Self {
        let newest = shared.newest.lock().unwrap_or_else(PoisonError::into_inner);
        let (value, version) = (Arc::clone(&newest), shared.version.load(Ordering::Relaxed));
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
