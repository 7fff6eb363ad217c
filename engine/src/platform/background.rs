//! Work that is done apart from the game: on a thread, or in a browser a little in each tick.

use std::{io, thread, time::Duration};

use crossbeam_channel::{Receiver, Sender};
use web_time::Instant;

use super::IS_BROWSER;

/// In a browser, no further job starts in a tick that has spent this long on jobs.
const TIME_SLICE: Duration = Duration::from_millis(6);

type Job<T> = Box<dyn FnOnce() -> T + Send>;

/// A queue of jobs, whose results come in the order that the jobs were submitted. Clones share the queue. The thread
/// ends when the last clone is dropped.
pub(crate) struct BackgroundWorker<T> {
    jobs: Sender<Job<T>>,
    results: Receiver<T>,
    /// The other ends of both channels, where there is no thread to own them.
    inline: Option<(Receiver<Job<T>>, Sender<T>)>,
}

impl<T: Send + 'static> BackgroundWorker<T> {
    /// Creates a worker whose thread has this `name`.
    pub(crate) fn start(name: &str) -> io::Result<Self> {
        let (jobs, waiting) = crossbeam_channel::unbounded::<Job<T>>();
        let (finished, results) = crossbeam_channel::unbounded();
        if IS_BROWSER {
            return Ok(Self { jobs, results, inline: Some((waiting, finished)) });
        }

        let work = move || _ = waiting.iter().try_for_each(|job| finished.send(job()));
        thread::Builder::new().name(name.into()).spawn(work)?;
        Ok(Self { jobs, results, inline: None })
    }

    /// Queues a job, which must not panic.
    pub(crate) fn submit(&self, job: impl FnOnce() -> T + Send + 'static) {
        self.jobs.send(Box::new(job)).expect("the worker outlasts its queue");
    }

    /// Returns the number of results that can be taken without waiting. In a browser, this is where jobs run.
    pub(crate) fn poll(&self) -> usize {
        let start = Instant::now();
        while self.run_one_inline() && start.elapsed() < TIME_SLICE {}
        self.results.len()
    }

    /// Waits for the next result, of a job that must have been submitted.
    pub(crate) fn take(&self) -> T {
        if self.results.is_empty() {
            self.run_one_inline();
        }

        self.results.recv().expect("the worker outlasts its queue")
    }

    /// Runs the next job if there is one and the worker has no thread. Returns whether a job has run.
    fn run_one_inline(&self) -> bool {
        let Some((waiting, finished)) = &self.inline else { return false };
        waiting.try_recv().is_ok_and(|job| finished.send(job()).is_ok())
    }
}

impl<T> Clone for BackgroundWorker<T> {
    fn clone(&self) -> Self {
        Self { jobs: self.jobs.clone(), results: self.results.clone(), inline: self.inline.clone() }
    }
}
