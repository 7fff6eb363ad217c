//! Loading in the background. Results are handed over only between ticks, in the order they were asked for,
//! so a replay needs nothing but their number in each tick.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
};

use super::{error::AssetError, handle::Loadable, library::Assets};
use crate::platform::background::BackgroundWorker;

/// A callback that hands a finished load's result to its [`Loading`].
type Delivery = Box<dyn FnOnce() + Send>;

/// An asset that is being loaded in the background, from [`Assets::load_in_background`]. Keep this value, or the asset
/// is freed as soon as it arrives.
///
/// ```no_run
/// # use fanlight::prelude::*;
/// # fn setup(game: &mut Game) -> GameResult {
/// let loading = game.assets.load_in_background::<Texture>("art/sky.png");
///
/// // In a later tick:
/// if let Some(result) = loading.get() {
///     let sky = result?;
/// }
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use = "an asset is freed with its last handle"]
pub struct Loading<T>(Arc<OnceLock<Result<T, AssetError>>>);

/// The asset is left out, because a checksum reads this text and snapshots share the slot that the asset arrives in.
impl<T> fmt::Debug for Loading<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Loading").finish_non_exhaustive()
    }
}

impl<T: Clone> Loading<T> {
    /// Returns the asset or its error, from the tick in which the result arrives. Returns `None` until then.
    pub fn get(&self) -> Option<Result<T, AssetError>> {
        self.0.get().cloned()
    }
}

/// The progress of background loading, counted from the last time that the loader was idle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadProgress {
    /// The number of assets that have arrived or failed.
    pub done: usize,
    /// The number of assets that have been requested.
    pub total: usize,
}

impl LoadProgress {
    /// Returns the share of the requested assets that are done, from 0 to 1. Returns 1 if there is nothing to load.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether every requested asset has arrived or failed.
    pub fn is_done(self) -> bool {
        self.done == self.total
    }
}

/// The state of background loading.
#[derive(Default)]
pub(super) struct Queue {
    progress: LoadProgress,
    /// The worker, which starts when it is first needed.
    worker: Option<BackgroundWorker<Delivery>>,
}

/// # In the background
impl Assets {
    /// Starts to [`load`](Self::load) an asset on another thread. A browser has no other thread, and loads a few assets
    /// in each tick.
    ///
    /// With a window, the asset arrives in the first tick after it is ready. Without a window, one asset arrives in
    /// each tick, and the game waits for it. In a replay, each asset arrives in the same tick as in the recording.
    ///
    /// # Panics
    /// If the system refuses to start a thread.
    pub fn load_in_background<T: Loadable>(&self, name: &str) -> Loading<T> {
        let assets = self.clone();
        let name = name.to_owned();
        let slot = Arc::new(OnceLock::new());
        let loading = Loading(Arc::clone(&slot));

        // A panic must not end the worker, or `deliver` would never get this result.
        let job = move || -> Delivery {
            let result = catch_unwind(AssertUnwindSafe(|| assets.load(&name))).unwrap_or_else(|_| {
                Err(AssetError {
                    path: name.into(),
                    line: None,
                    cause: "its loader panicked".into(),
                    referrers: Vec::new(),
                })
            });
            Box::new(move || _ = slot.set(result))
        };

        let queue = &mut *self.queue();
        if queue.progress.is_done() {
            queue.progress = LoadProgress::default();
        }
        queue.progress.total += 1;

        let start =
            || BackgroundWorker::start("fanlight-assets").expect("cannot start a thread to load assets");
        queue.worker.get_or_insert_with(start).submit(job);
        loading
    }

    /// Returns the progress of background loading, for a loading screen.
    pub fn progress(&self) -> LoadProgress {
        self.queue().progress
    }

    /// Returns the number of results that are waiting to be handed over.
    pub(crate) fn ready(&self) -> usize {
        // The lock is not held while a loader runs.
        let worker = self.queue().worker.clone();
        worker.map_or(0, |worker| worker.poll())
    }

    /// Waits for `count` results, or for all pending ones if there are fewer, and hands them over. Returns their
    /// number.
    pub(crate) fn deliver(&self, count: usize) -> usize {
        let queue = self.queue();
        let Some(worker) = queue.worker.clone() else { return 0 };
        let count = count.min(queue.progress.total - queue.progress.done);

        // The lock is not held during the wait.
        drop(queue);
        (0..count).map(|_| worker.take()).for_each(|deliver| deliver());
        self.queue().progress.done += count;
        count
    }
}
