//! The threads that share a game's measuring and drawing.

use std::{cell::OnceCell, num::NonZeroUsize, rc::Rc, thread};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::error::Error;

thread_local! {
    /// The pool that this thread is one of. A thread cannot leave one, so it is kept for the thread's later games.
    static JOINED: OnceCell<Rc<ThreadPool>> = const { OnceCell::new() };
}

pub(crate) struct Workers {
    count: usize,
    /// Whether they were asked for, and so are used on small frames too.
    insist: bool,
    /// Started when it is first needed.
    pool: OnceCell<Result<Rc<ThreadPool>, ThreadPoolBuildError>>,
}

impl Workers {
    /// With no count of `threads`, there is one for each core.
    pub(crate) fn new(threads: Option<NonZeroUsize>) -> Self {
        let count = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        Self { count, insist: threads.is_some(), pool: OnceCell::new() }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The least work that is to be handed to one of them, given the least that is worth it.
    pub(crate) fn least(&self, worthwhile: usize) -> usize {
        if self.insist { 0 } else { worthwhile }
    }

    /// `None` if there is only one.
    pub(crate) fn pool(&self) -> Result<Option<&ThreadPool>, Error> {
        let count = self.count;
        let pool = (count > 1).then(|| self.pool.get_or_init(|| start(count)).as_deref());
        pool.transpose().map_err(|cause| Error::Workers { count, cause: cause.to_string() })
    }
}

/// The calling thread is one of them if it can be. It then starts on a frame at once, and nothing has to wake it afterward.
fn start(count: usize) -> Result<Rc<ThreadPool>, ThreadPoolBuildError> {
    let builder =
        ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("fanlight-{index}"));
    JOINED.with(|joined| match joined.get() {
        Some(pool) if pool.current_num_threads() == count => Ok(Rc::clone(pool)),
        _ if rayon::current_thread_index().is_some() => builder.build().map(Rc::new),
        _ => builder.use_current_thread().build().map(|pool| Rc::clone(joined.get_or_init(|| pool.into()))),
    })
}
