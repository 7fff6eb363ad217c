//! Catches the system's requests to end the program, so that a game can save first. It may use `base`.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::{
    Once,
    atomic::{AtomicBool, AtomicUsize, Ordering},
};

#[cfg(unix)]
use self::unix::listen;
#[cfg(windows)]
use self::windows::listen;
use crate::base::warning;

/// Does nothing, since a browser ends the event loop itself when the page is left.
#[cfg(target_family = "wasm")]
fn listen() -> std::io::Result<()> {
    Ok(())
}

/// The one record of requests, which is global because signals belong to the whole process.
static STATE: Requests = Requests { games: AtomicUsize::new(0), is_requested: AtomicBool::new(false) };

/// The number of running games, and whether the system has asked them to end.
struct Requests {
    games: AtomicUsize,
    is_requested: AtomicBool,
}

#[cfg(not(target_family = "wasm"))]
impl Requests {
    fn has_games(&self) -> bool {
        self.games.load(Ordering::SeqCst) > 0
    }

    /// Asks the running games to end. Returns false if there are none, or they have been asked before.
    fn request(&self) -> bool {
        self.has_games() && !self.is_requested.swap(true, Ordering::SeqCst)
    }
}

/// A guard that a running game holds. While any guard lives, the first request to end the program is only recorded.
pub(crate) struct Termination(());

impl Termination {
    /// Creates a guard, and installs the process's handlers on the first call.
    pub(crate) fn watch() -> Self {
        static LISTENING: Once = Once::new();

        if STATE.games.fetch_add(1, Ordering::SeqCst) == 0 {
            STATE.is_requested.store(false, Ordering::SeqCst);
        }

        LISTENING.call_once(|| {
            if let Err(cause) = listen() {
                warning!("the game cannot save when the system ends it: {cause}");
            }
        });
        Self(())
    }

    /// Whether the system has asked the program to end.
    pub(crate) fn is_requested(&self) -> bool {
        STATE.is_requested.load(Ordering::Relaxed)
    }
}

impl Drop for Termination {
    fn drop(&mut self) {
        STATE.games.fetch_sub(1, Ordering::SeqCst);
    }
}
