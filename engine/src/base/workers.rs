//! The threads that share a game's measuring and drawing, and the updates of the types that ask for it.

use std::{cell::OnceCell, num::NonZeroUsize, rc::Rc, thread};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder, prelude::*};

use super::error::Error;

thread_local! {
    /// The pool that this thread has joined. A thread cannot leave a pool, so the pool is kept for the thread's later
    /// games.
    static JOINED: OnceCell<Rc<ThreadPool>> = const { OnceCell::new() };
}

/// A game's pool of worker threads.
pub(crate) struct Workers {
    count: usize,
    /// Whether the user chose the number of threads, in which case they are used on small frames too.
    is_count_explicit: bool,
    /// The pool, which is started when it is first needed.
    pool: OnceCell<Result<Rc<ThreadPool>, ThreadPoolBuildError>>,
}

impl Workers {
    /// Plans for this many `threads`, or for one on each core if that is `None`.
    pub(crate) fn new(threads: Option<NonZeroUsize>) -> Self {
        let count = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Self { count, is_count_explicit: threads.is_some(), pool: OnceCell::new() }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Returns the smallest amount of work to hand to a worker: `worthwhile`, or 0 if the user chose the number of
    /// threads.
    pub(crate) fn least(&self, worthwhile: usize) -> usize {
        if self.is_count_explicit { 0 } else { worthwhile }
    }

    /// Returns the pool, starting it if necessary, or `None` if there is only one thread.
    pub(crate) fn pool(&self) -> Result<Option<&ThreadPool>, Error> {
        let count = self.count;
        let pool = (count > 1).then(|| self.pool.get_or_init(|| start(count)).as_deref());
        pool.transpose().map_err(|cause| Error::Workers { count, cause: cause.to_string() })
    }

    /// Calls `work` once for each worker, in parallel, and returns when all the calls have.
    pub(crate) fn run_on_each(&self, work: &(dyn Fn() + Sync)) {
        match self.pool() {
            Ok(Some(pool)) => {
                let calls = (0..self.count).into_par_iter().with_max_len(1);
                pool.install(|| calls.for_each(|_| work()));
            }
            // A pool that cannot start is reported by the next frame.
            Ok(None) | Err(_) => work(),
        }
    }
}

/// Starts a pool of `count` threads.
///
/// The calling thread joins the pool if it can. It then starts on a frame at once, and nothing has to wake it
/// afterward.
fn start(count: usize) -> Result<Rc<ThreadPool>, ThreadPoolBuildError> {
    let builder =
        ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("fanlight-{index}"));

    JOINED.with(|joined| match joined.get() {
        Some(pool) if pool.current_num_threads() == count => Ok(Rc::clone(pool)),
        _ if rayon::current_thread_index().is_some() => builder.build().map(Rc::new),
        _ => builder.use_current_thread().build().map(|pool| Rc::clone(joined.get_or_init(|| pool.into()))),
    })
}
