//! Futures, which a desktop waits for and a browser finishes between frames.

/// A future that has been started.
pub(crate) struct Task<T> {
    #[cfg(not(target_family = "wasm"))]
    output: Option<T>,
    #[cfg(target_family = "wasm")]
    output: std::rc::Rc<std::cell::Cell<Option<T>>>,
}

impl<T: 'static> Task<T> {
    /// Starts `future`. On a desktop, this returns only when the future has finished.
    pub(crate) fn start(future: impl Future<Output = T> + 'static) -> Self {
        cfg_select! {
            target_family = "wasm" => {
                let output = std::rc::Rc::new(std::cell::Cell::new(None));
                let slot = std::rc::Rc::clone(&output);
                wasm_bindgen_futures::spawn_local(async move { slot.set(Some(future.await)) });
                Self { output }
            }
            _ => { Self { output: Some(pollster::block_on(future)) } }
        }
    }

    /// Removes the future's output. Returns `None` until the future has finished.
    pub(crate) fn take(&mut self) -> Option<T> {
        self.output.take()
    }
}

/// Waits for `future`. A browser cannot wait, and gives `None` unless the future is ready at once.
pub(crate) fn wait_for<T>(future: impl Future<Output = T>) -> Option<T> {
    cfg_select! {
        target_family = "wasm" => {
            use std::task::{Context, Poll, Waker};

            match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(output) => Some(output),
                Poll::Pending => None,
            }
        }
        _ => { Some(pollster::block_on(future)) }
    }
}
