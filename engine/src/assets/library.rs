//! The asset cache, and hot reloading.

use std::{
    any::{Any, TypeId},
    collections::BTreeSet,
    fmt, mem,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

use fanlight_render::internal::WeakHandle;
use rustc_hash::FxHashMap;

use super::{
    background::Queue,
    error::AssetError,
    file::{AssetFile, LoadContext},
    handle::Loadable,
    name,
    source::{AssetSource, FileStamp},
};
use crate::{
    base::{resources::Resources, warning},
    platform::files,
};

/// The number of ticks in which hot reload checks every file once. Each tick checks an equal share of the files.
const TICKS_PER_ROUND: usize = 15;

/// The loader and cache of a game's files, found at `game.assets` and
/// [`Scene::assets`](crate::generic::SceneIn::assets). Clones share the same cache.
///
/// An asset's name is its path from the root of a [source](Self::mount), with either kind of slash. If no file has
/// exactly that name, a file whose name differs only in case, or in how its accents are encoded, is used.
///
/// ```no_run
/// # use fanlight::prelude::*;
/// # fn setup(game: &mut Game) -> GameResult {
/// game.assets.mount(fanlight::AssetSource::folder("data"));
/// let texture: Texture = game.assets.load("art/crate.png")?;
/// # Ok(()) }
/// ```
#[derive(Clone, Default)]
pub struct Assets(Arc<SharedLibrary>);

#[derive(Default)]
struct SharedLibrary {
    /// The cache. This lock is never held while a file is read.
    library: Mutex<Library>,
    queue: Mutex<Queue>,
    /// Values that the loaders of higher layers need from the game, such as its type registry. Loaders may run on any
    /// thread.
    loader_inputs: Mutex<Resources>,
}

/// The cache of loaded assets, with the sources that they come from.
#[derive(Default)]
struct Library {
    mounted: Vec<AssetSource>,
    /// The assets, in the order they were loaded.
    entries: Vec<Arc<dyn AnyEntry>>,
    index: FxHashMap<(TypeId, LookupKey), Arc<dyn AnyEntry>>,
    /// The assets, by the [address](WeakHandle::address) of their handles.
    by_address: FxHashMap<usize, Arc<dyn AnyEntry>>,
    /// The number of entries that were alive when the dead ones were last removed.
    survivors: usize,
    hot_reload: bool,
    /// Whether a scene file has been loaded again, outside hot reload, since the game last asked.
    has_renewed: bool,
    /// Every file that an asset has been read from, even if the asset has since been freed.
    files_ever_read: BTreeSet<PathBuf>,
}

/// A key by which the cache finds an asset.
#[derive(PartialEq, Eq, Hash)]
enum LookupKey {
    /// A name that has led to the asset, so that asking again does not touch the disk.
    Name(String),
    /// The file's canonical path, so that different names for one file share one asset.
    File(PathBuf),
}

/// The cache's record of one asset, which does not keep the asset alive.
struct AssetEntry<T> {
    name: String,
    handle: WeakHandle<T>,
    /// The state of the files that the asset was read from.
    stamps: Mutex<Vec<FileStamp>>,
    /// Whether the last reload failed, so that the asset is older than its files.
    has_failed: AtomicBool,
}

/// An [`AssetEntry`] of any type.
trait AnyEntry: Any + Send + Sync {
    /// Whether any handle to the asset is left.
    fn is_alive(&self) -> bool;

    fn name(&self) -> &str;

    /// Returns the [address](WeakHandle::address) of the asset's handles.
    fn address(&self) -> usize;

    fn stamps(&self) -> Vec<FileStamp>;
    fn is_saved_in_play(&self) -> bool;

    /// Makes the next reload read `file` again, even if its size and modification time have not changed.
    fn note_replaced(&self, file: &Path);

    /// Reloads the asset if one of its files has changed, and returns its name. Returns `None` if there was nothing to
    /// do.
    fn reload_if_changed(&self, assets: &Assets) -> Option<Result<String, AssetError>>;
}

impl<T: Loadable> AnyEntry for AssetEntry<T> {
    fn is_alive(&self) -> bool {
        self.handle.upgrade().is_some()
    }

    fn name(&self) -> &str {
        &self.name
    }

    fn address(&self) -> usize {
        self.handle.address()
    }

    fn stamps(&self) -> Vec<FileStamp> {
        lock(&self.stamps).clone()
    }

    fn is_saved_in_play(&self) -> bool {
        T::IS_SAVED_IN_PLAY
    }

    fn note_replaced(&self, file: &Path) {
        for stamp in lock(&self.stamps).iter_mut() {
            if files::canonicalize(&stamp.path).is_ok_and(|path| path == file) {
                stamp.outdate();
            }
        }
    }

    fn reload_if_changed(&self, assets: &Assets) -> Option<Result<String, AssetError>> {
        let mut handle = self.handle.upgrade()?;
        if !lock(&self.stamps).iter().any(FileStamp::is_outdated) {
            return None;
        }

        // The entry has no stamps during the reload, so that a file that names itself is not reloaded without end.
        let old_stamps = mem::take(&mut *lock(&self.stamps));
        let context = LoadContext::new(assets);
        let file = context
            .find(&self.name, &[])
            .and_then(|found| context.open(self.name.clone(), found, Vec::new()));
        let new = file.and_then(|file| T::read(&file));

        // After a failure the old paths stay watched: a file that is missing in the middle of a save may come back
        // under another spelling than was asked for.
        let mut stamps = context.stamps.take();
        for FileStamp { path, .. } in old_stamps.into_iter().filter(|_| new.is_err()) {
            if stamps.iter().all(|stamp| stamp.path != path) {
                stamps.push(FileStamp::new(path));
            }
        }
        *lock(&self.stamps) = stamps;
        self.has_failed.store(new.is_err(), Ordering::Relaxed);

        Some(new.map(|new| {
            T::REPLACE(&mut handle, new);
            self.name.clone()
        }))
    }
}

impl Assets {
    /// Adds a source of assets, which is searched after the sources already added. Until a source is added, assets come
    /// from [`AssetSource::beside_program`].
    pub fn mount(&self, source: AssetSource) {
        self.library().mounted.push(source);
    }

    /// Returns a handle to the asset called `name`. The file is read only if no handle to the asset is left, or if it
    /// is a scene file that has changed.
    ///
    /// ```no_run
    /// # use fanlight::prelude::*;
    /// # fn setup(game: &mut Game) -> GameResult {
    /// let texture: Texture = game.assets.load("art/crate.png")?;
    /// let sheet: Asset<SpriteSheet> = game.assets.load("art/hero.aseprite")?;
    /// # Ok(()) }
    /// ```
    ///
    /// # Errors
    /// If the file, or a file that it names, is missing, damaged, of another kind or beyond a limit.
    pub fn load<T: Loadable>(&self, name: &str) -> Result<T, AssetError> {
        LoadContext::new(self).load(name::resolve("", name), Vec::new())
    }

    /// Turns hot reloading on or off. While it is on, a file that changes on disk is loaded again within a quarter of a
    /// second, for every handle. If reloading fails, the log says why and the old contents stay.
    ///
    /// Hot reloading starts on in a debug build that has a window, unless input is being recorded or replayed.
    pub fn set_hot_reload(&self, on: bool) {
        self.library().hot_reload = on;
    }

    /// Returns the sorted paths of the files on disk that the currently loaded assets depend on.
    pub fn files(&self) -> Vec<PathBuf> {
        let library = self.library();
        let living = library.entries.iter().filter(|entry| entry.is_alive());
        let paths = living.flat_map(|entry| entry.stamps()).map(|stamp| stamp.path);
        BTreeSet::from_iter(paths).into_iter().collect()
    }

    /// Does this tick's share of hot reloading, and returns whether any asset was reloaded.
    pub(crate) fn poll(&self, tick: u64) -> bool {
        let library = self.library();
        let entries = if library.hot_reload { &library.entries[..] } else { &[] };
        let due = entries.iter().skip((tick % TICKS_PER_ROUND as u64) as usize).step_by(TICKS_PER_ROUND);
        let due = Vec::from_iter(due.cloned());

        // Loaders lock the library too.
        drop(library);
        self.reload_changed(&due)
    }

    /// Gives every handle to a scene file the contents that have just been saved at `path`.
    pub(crate) fn note_saved(&self, path: &Path) {
        let Ok(file) = files::canonicalize(path) else { return };
        let is_candidate = |entry: &&Arc<dyn AnyEntry>| entry.is_saved_in_play() && entry.is_alive();
        let candidates = Vec::from_iter(self.library().entries.iter().filter(is_candidate).cloned());
        candidates.iter().for_each(|entry| entry.note_replaced(&file));
        self.renew(&candidates);
    }

    /// Returns whether a scene file has been loaded again, outside hot reload, since the last call.
    pub(crate) fn take_renewal(&self) -> bool {
        mem::take(&mut self.library().has_renewed)
    }

    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn files_ever_read(&self) -> BTreeSet<PathBuf> {
        self.library().files_ever_read.clone()
    }

    pub(super) fn note_read(&self, path: &Path) {
        self.library().files_ever_read.insert(path.into());
    }

    /// With hot reload on, reloads the living asset called `name` now if its files have changed. Returns those files'
    /// stamps.
    #[cfg(any(feature = "aseprite", feature = "tiled"))]
    pub(super) fn bring_up_to_date<T: Loadable>(&self, name: String) -> Vec<FileStamp> {
        let library = self.library();
        let entry = library.index.get(&(TypeId::of::<T>(), LookupKey::Name(name))).cloned();
        let is_reloading = library.hot_reload;
        drop(library);

        if is_reloading {
            self.reload_changed(entry.as_slice());
        }
        entry.map_or_else(Vec::new, |entry| entry.stamps())
    }

    /// Whether the last reload of `asset` failed, so that it is older than its files.
    #[cfg(feature = "gltf")]
    pub(super) fn has_failed<T: Loadable>(&self, asset: &T) -> bool {
        let library = self.library();
        let Some(entry) = library.by_address.get(&asset.weak().address()) else { return false };
        let entry: &dyn Any = entry.as_ref();
        entry.downcast_ref::<AssetEntry<T>>().is_some_and(|entry| entry.has_failed.load(Ordering::Relaxed))
    }

    /// Reloads those of `entries` that have changed, and records that for [`take_renewal`](Self::take_renewal).
    fn renew(&self, entries: &[Arc<dyn AnyEntry>]) {
        if self.reload_changed(entries) {
            self.library().has_renewed = true;
        }
    }

    /// Returns the living asset under `key`. A scene file is brought up to date first.
    fn known<T: Loadable>(&self, key: &(TypeId, LookupKey)) -> Option<T> {
        if T::IS_SAVED_IN_PLAY {
            let entry = self.library().index.get(key).cloned();
            self.renew(entry.as_slice());
        }
        self.library().get(key)
    }

    /// Reloads those of `entries` whose files have changed, and returns whether any reload succeeded.
    fn reload_changed(&self, entries: &[Arc<dyn AnyEntry>]) -> bool {
        let mut any = false;
        for result in entries.iter().filter_map(|entry| entry.reload_if_changed(self)) {
            any |= result.is_ok();
            match result {
                Ok(name) => log::info!("reloaded {name}"),
                Err(error) => warning!("{error}. What was loaded before is kept"),
            }
        }
        any
    }

    /// Lets loaders ask for `input` by its type.
    pub(crate) fn provide_to_loaders<T: Any + Send + Sync>(&self, input: T) {
        lock(&self.0.loader_inputs).insert(input);
    }

    pub(crate) fn loader_input<T: Any + Clone>(&self) -> Option<T> {
        lock(&self.0.loader_inputs).get().cloned()
    }

    /// Returns the name of the asset whose handles have this [address](WeakHandle::address), or `None` if it was made
    /// in code.
    pub(crate) fn name_of(&self, address: usize) -> Option<String> {
        self.library().by_address.get(&address).map(|entry| entry.name().into())
    }

    /// Returns every living asset of type `T` with its name, in the order they were loaded.
    #[cfg(feature = "saves")]
    pub(crate) fn living<T: Loadable>(&self) -> Vec<(String, T)> {
        let typed = |entry: &Arc<dyn AnyEntry>| {
            let entry: &dyn Any = entry.as_ref();
            let AssetEntry { name, handle, .. } = entry.downcast_ref::<AssetEntry<T>>()?;
            Some((name.clone(), handle.upgrade()?))
        };
        self.library().entries.iter().filter_map(typed).collect()
    }

    /// Returns the sources to search, in order.
    pub(super) fn sources(&self) -> Vec<AssetSource> {
        let mounted = self.library().mounted.clone();
        if mounted.is_empty() { vec![AssetSource::beside_program()] } else { mounted }
    }

    pub(super) fn queue(&self) -> MutexGuard<'_, Queue> {
        lock(&self.0.queue)
    }

    fn library(&self) -> MutexGuard<'_, Library> {
        lock(&self.0.library)
    }
}

impl LoadContext<'_> {
    /// Returns the cached asset called `name`, or reads it and adds it to the cache.
    pub(super) fn load<T: Loadable>(&self, name: String, referrers: Vec<PathBuf>) -> Result<T, AssetError> {
        self.load_with(name, referrers, T::read)
    }

    /// Does what [`load`](Self::load) does, with `read` as the function that reads the file the first time.
    pub(super) fn load_with<T: Loadable>(
        &self,
        name: String,
        referrers: Vec<PathBuf>,
        read: impl FnOnce(&AssetFile) -> Result<T, AssetError>,
    ) -> Result<T, AssetError> {
        let by_name = (TypeId::of::<T>(), LookupKey::Name(name.clone()));
        if let Some(known) = self.assets.known(&by_name) {
            return Ok(known);
        }

        // Another name may have led to the same file.
        let found = self.find(&name, &referrers)?;
        let by_file = (TypeId::of::<T>(), LookupKey::File(found.identity()));
        let known = self.assets.known(&by_file);
        let asset: T = known.map_or_else(|| read(&self.open(name.clone(), found, referrers)?), Ok)?;

        let mut library = self.assets.library();
        // Another thread may have loaded it meanwhile, and there must be only one.
        if let Some(known) = library.get(&by_file) {
            let entry = Arc::clone(&library.index[&by_file]);
            library.index.insert(by_name, entry);
            return Ok(known);
        }

        library.insert(
            [by_name, by_file],
            Arc::new(AssetEntry {
                name,
                handle: asset.weak(),
                stamps: self.stamps.take().into(),
                has_failed: false.into(),
            }),
        );
        Ok(asset)
    }
}

impl Library {
    fn get<T: Loadable>(&self, key: &(TypeId, LookupKey)) -> Option<T> {
        let entry: &dyn Any = self.index.get(key)?.as_ref();
        entry.downcast_ref::<AssetEntry<T>>()?.handle.upgrade()
    }

    fn insert(&mut self, keys: [(TypeId, LookupKey); 2], entry: Arc<dyn AnyEntry>) {
        // Removing dead entries only when the list has doubled keeps the average cost of an insertion constant.
        if self.entries.len() > 2 * self.survivors {
            self.entries.retain(|entry| entry.is_alive());
            self.index.retain(|_, entry| entry.is_alive());
            self.by_address.retain(|_, entry| entry.is_alive());
            self.survivors = self.entries.len();
        }

        self.index.extend(keys.map(|key| (key, Arc::clone(&entry))));
        self.by_address.entry(entry.address()).or_insert_with(|| Arc::clone(&entry));
        self.entries.push(entry);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Assets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets").finish_non_exhaustive()
    }
}
