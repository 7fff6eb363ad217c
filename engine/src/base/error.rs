use std::{io, path::PathBuf};

use fanlight_render::{GpuError, ImageError};

pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What a game's own code returns where it can fail, as its setup does. `?` works on any error.
pub type GameResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Why a game could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The graphics device could not be opened, or failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// An image could not be made, read or written.
    #[error(transparent)]
    Image(#[from] ImageError),
    /// There is no display, or it refused a window.
    #[error("cannot open a window: {0}. To run without a display, pass --headless")]
    Window(String),
    /// The connection to the display server was lost. The game has ended as if its window had been closed.
    #[error("the connection to the display was lost")]
    DisplayLost,
    /// A file that was asked for cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: io::Error,
    },
    /// A replay cannot be read, or is not for this game.
    #[error("cannot replay {}: {cause}", path.display())]
    #[non_exhaustive]
    Replay {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The system refused to start the worker threads.
    #[error("cannot start {count} worker threads: {cause}")]
    #[non_exhaustive]
    Workers {
        /// How many were wanted.
        count: usize,
        /// What went wrong.
        cause: String,
    },
    /// An object's `draw`, or a HUD, panicked.
    #[error("{type_name} panicked while drawing view {view}: {message}")]
    #[non_exhaustive]
    DrawPanicked {
        /// The view, from 0.
        view: usize,
        /// The type of the object or HUD.
        type_name: &'static str,
        /// What the panic said.
        message: String,
    },
    /// The audit found an object or a HUD that breaks the contract.
    #[error("audit failed at tick {tick}: in view {view}, {type_name} {fault}")]
    #[non_exhaustive]
    Audit {
        /// How many ticks had run.
        tick: u64,
        /// The view, from 0.
        view: usize,
        /// The type of the object or HUD.
        type_name: &'static str,
        /// What it did, and what to do about it.
        fault: String,
    },
    /// The game's setup or a state's `enter` failed, or the game called `fail`.
    #[error("{0}")]
    Game(Box<dyn std::error::Error + Send + Sync>),
}
