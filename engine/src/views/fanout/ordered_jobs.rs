//! Runs jobs in parallel and delivers their results in order, with no thread waiting for its turn.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::views::layout::PerView;

/// The results that wait to be delivered.
struct DeliveryQueue<T, F, E> {
    /// The result of each job, by its index, from when the job finishes until the result is delivered.
    finished: PerView<Option<T>>,
    /// The index of the next result to deliver.
    next: usize,
    /// The delivery callback. It is `None` while a worker is calling it, and after it has failed.
    deliver: Option<F>,
    result: Result<(), E>,
}

/// Calls `work` on each item, on the workers of the current pool, and passes the results to `deliver` in order.
///
/// The worker that finishes the next result due delivers that result, and any later results that are ready.
/// Nothing is delivered after `deliver` returns an error.
pub(crate) fn run<I, T: Send, E: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
    deliver: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let workers = items.len().min(rayon::current_num_threads());
    let finished = (0..items.len()).map(|_| None).collect();
    let queue = Mutex::new(DeliveryQueue { finished, next: 0, deliver: Some(deliver), result: Ok(()) });
    let items = Mutex::new(items.enumerate());

    // The closure releases the lock before the work starts.
    let take = || lock(&items).next();
    (0..workers).into_par_iter().with_max_len(1).for_each(|_| {
        while let Some((index, item)) = take() {
            finish(&queue, index, work(item));
        }
    });

    queue.into_inner().unwrap_or_else(PoisonError::into_inner).result
}

/// Queues the result of job number `index`, and delivers the results that are due.
fn finish<T, E>(shared: &Mutex<DeliveryQueue<T, impl FnMut(T) -> Result<(), E>, E>>, index: usize, done: T) {
    let mut queue = lock(shared);
    queue.finished[index] = Some(done);

    // A worker that is already delivering will find this result.
    let Some(mut deliver) = queue.deliver.take() else { return };
    while let Some(due) = queue.take_due() {
        drop(queue);
        let result = deliver(due);
        queue = lock(shared);
        if result.is_err() {
            queue.result = result;
            return;
        }
    }
    queue.deliver = Some(deliver);
}

impl<T, F, E> DeliveryQueue<T, F, E> {
    fn take_due(&mut self) -> Option<T> {
        let due = self.finished.get_mut(self.next)?.take()?;
        self.next += 1;
        Some(due)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
