//! Work that is done at once and delivered in order, with no thread waiting for its turn.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::views::layout::PerView;

struct Outlet<T, F, E> {
    /// By their place in the order.
    finished: PerView<Option<T>>,
    next: usize,
    /// Away while a worker is using it, and for good once it has failed.
    deliver: Option<F>,
    result: Result<(), E>,
}

/// The workers of the present pool take `items` in order. Whichever finishes the next that is due delivers it, and any that
/// were waiting for it. After an error, no more are delivered.
pub(crate) fn run<I, T: Send, E: Send>(
    items: impl ExactSizeIterator<Item = I> + Send,
    work: impl Fn(I) -> T + Sync,
    deliver: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (takers, finished) =
        (items.len().min(rayon::current_num_threads()), (0..items.len()).map(|_| None).collect());
    let (items, outlet) = (
        Mutex::new(items.enumerate()),
        Mutex::new(Outlet { finished, next: 0, deliver: Some(deliver), result: Ok(()) }),
    );
    let take = || lock(&items).next();
    (0..takers).into_par_iter().with_max_len(1).for_each(|_| {
        while let Some((place, item)) = take() {
            hand_in(&outlet, place, work(item));
        }
    });
    outlet.into_inner().unwrap_or_else(PoisonError::into_inner).result
}

fn hand_in<T, E>(shared: &Mutex<Outlet<T, impl FnMut(T) -> Result<(), E>, E>>, place: usize, done: T) {
    let mut outlet = lock(shared);
    outlet.finished[place] = Some(done);
    let Some(mut deliver) = outlet.deliver.take() else { return };
    while let Some(due) = outlet.take_due() {
        drop(outlet);
        let result = deliver(due);
        outlet = lock(shared);
        if result.is_err() {
            outlet.result = result;
            return;
        }
    }
    outlet.deliver = Some(deliver);
}

impl<T, F, E> Outlet<T, F, E> {
    fn take_due(&mut self) -> Option<T> {
        self.finished.get_mut(self.next)?.take().inspect(|_| self.next += 1)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
