//! Loading on another thread. Results are handed over only between ticks, in the order they were asked for,
//! so a replay needs nothing but their number in each tick.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, OnceLock},
    thread,
};

use crossbeam_channel::{Receiver, Sender};

use super::{error::AssetError, handle::Loadable, library::Assets};

type Delivery = Box<dyn FnOnce() + Send>;
type Job = Box<dyn FnOnce() -> Delivery + Send>;

/// An asset on its way. Keep it, or the asset is freed as soon as it arrives.
#[derive(Clone, Debug)]
#[must_use = "an asset is freed with its last handle"]
pub struct Loading<T>(Arc<OnceLock<Result<T, AssetError>>>);

impl<T: Clone> Loading<T> {
    /// The result, from the tick in which it arrives.
    pub fn get(&self) -> Option<Result<T, AssetError>> {
        self.0.get().cloned()
    }
}

/// How background loading is going, counted from the last time that it had nothing to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadProgress {
    /// How many assets have arrived or failed.
    pub done: usize,
    /// How many have been asked for.
    pub total: usize,
}

impl LoadProgress {
    /// From 0 to 1, which it also is with nothing to load.
    pub fn fraction(self) -> f32 {
        if self.is_done() { 1.0 } else { self.done as f32 / self.total as f32 }
    }

    /// Whether nothing is on its way.
    pub fn is_done(self) -> bool {
        self.done == self.total
    }
}

#[derive(Default)]
pub(super) struct Queue {
    progress: LoadProgress,
    /// Started when first needed. It ends when the sender is dropped.
    worker: Option<(Sender<Job>, Receiver<Delivery>)>,
}

/// # In the background
impl Assets {
    /// Starts to [`load`](Self::load) an asset on another thread.
    ///
    /// With a window it arrives in the first tick after it is ready. With none, one arrives in each tick, and
    /// the game waits for it. In a replay, each arrives in the tick that it once did.
    ///
    /// # Panics
    /// If the system refuses to start a thread.
    pub fn load_in_background<T: Loadable>(&self, name: &str) -> Loading<T> {
        let (assets, name, slot) = (self.clone(), name.to_owned(), Arc::new(OnceLock::new()));
        let loading = Loading(Arc::clone(&slot));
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
        let (jobs, _) = queue.worker.get_or_insert_with(start_worker);
        jobs.send(Box::new(job)).expect("the worker outlasts its queue");
        loading
    }

    /// For a loading screen.
    pub fn progress(&self) -> LoadProgress {
        self.queue().progress
    }

    /// How many results are waiting to be handed over.
    pub(crate) fn ready(&self) -> usize {
        self.queue().worker.as_ref().map_or(0, |(_, deliveries)| deliveries.len())
    }

    /// Waits for this many results, or as many as are on their way, hands them over and counts them.
    pub(crate) fn deliver(&self, count: usize) -> usize {
        let queue = self.queue();
        let Some((_, deliveries)) = &queue.worker else { return 0 };
        let (count, deliveries) = (count.min(queue.progress.total - queue.progress.done), deliveries.clone());
        drop(queue);
        deliveries.iter().take(count).for_each(|deliver| deliver());
        self.queue().progress.done += count;
        count
    }
}

fn start_worker() -> (Sender<Job>, Receiver<Delivery>) {
    let ((jobs, waiting), (finished, deliveries)) =
        (crossbeam_channel::unbounded::<Job>(), crossbeam_channel::unbounded());
    let work = move || _ = waiting.iter().try_for_each(|job| finished.send(job()));
    thread::Builder::new()
        .name("fanlight-assets".into())
        .spawn(work)
        .expect("cannot start a thread to load assets");
    (jobs, deliveries)
}
