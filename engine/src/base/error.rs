//! The errors that end a game.

use std::{any::Any, io, path::PathBuf};

use fanlight_render::{GpuError, ImageError};

/// A boxed error of any type.
pub(crate) type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The result of a game's own fallible code, such as its setup. The error is boxed, so `?` works on any error type.
pub type GameResult<T = ()> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// The reason that a game could not start or continue.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The graphics device could not be opened, or failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// An image could not be created, read or written.
    #[error(transparent)]
    Image(#[from] ImageError),
    /// There is no display, or the display refused to open a window.
    #[error("cannot open a window: {0}. To run without a display, pass --headless")]
    Window(String),
    /// An option, named here by its flag, asks for something that a browser does not have.
    #[error("{0} cannot be used in a browser")]
    NotInBrowser(&'static str),
    /// The connection to the display server was lost. The game has ended as if its window had been closed.
    #[error("the connection to the display was lost")]
    DisplayLost,
    /// A requested output file cannot be written.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The path of the output file.
        path: PathBuf,
        /// The error from the operating system.
        cause: io::Error,
    },
    /// A replay file cannot be read, or is not for this game.
    #[error("cannot replay {}: {cause}", path.display())]
    #[non_exhaustive]
    Replay {
        /// The path of the replay file.
        path: PathBuf,
        /// A description of what is wrong with the replay.
        cause: String,
    },
    /// The system refused to start the worker threads.
    #[error("cannot start {count} worker threads: {cause}")]
    #[non_exhaustive]
    Workers {
        /// The number of threads that were requested.
        count: usize,
        /// A description of why the threads could not start.
        cause: String,
    },
    /// An object's `draw`, or a HUD, panicked.
    #[error("{type_name} panicked while drawing view {view}: {message}")]
    #[non_exhaustive]
    DrawPanicked {
        /// The index of the view that was being drawn, from 0.
        view: usize,
        /// The type name of the object or HUD that panicked.
        type_name: &'static str,
        /// The panic's message.
        message: String,
    },
    /// The audit found an object or a HUD that breaks the drawing contract.
    #[error("audit failed at tick {tick}: in view {view}, {type_name} {fault}")]
    #[non_exhaustive]
    Audit {
        /// The number of ticks that had run.
        tick: u64,
        /// The index of the view that was being drawn, from 0.
        view: usize,
        /// The type name of the object or HUD at fault.
        type_name: &'static str,
        /// A description of what the object or HUD did, and how to fix it.
        fault: String,
    },
    /// A tick gave another result when `--check-rollback` ran it again.
    #[error(
        "the rollback check failed: when tick {tick} was run again, {part} came out differently. Look for state in a \
         closure, a static or a type that is left out"
    )]
    #[non_exhaustive]
    Rollback {
        /// The number of the tick, from 1.
        tick: u64,
        /// A description of the first part of the game that differed, with its type and its node.
        part: String,
    },
    /// An online match could not be hosted, joined or started.
    #[error("cannot play online: {0}")]
    Online(String),
    /// The machines of an online match have come to different states.
    #[error(
        "the match has ended, since the machines' games differed by tick {tick}. {}",
        replay.as_ref().map_or("There is no replay".into(), |path| format!("This machine's replay is {}", path.display()))
    )]
    #[non_exhaustive]
    Desync {
        /// The number of ticks after which two checksums first differed.
        tick: u64,
        /// The file that has the match as this machine played it, if one could be written.
        replay: Option<PathBuf>,
    },
    /// The game's setup or a state's `enter` failed, or the game called `fail`.
    #[error("{0}")]
    Game(Box<dyn std::error::Error + Send + Sync>),
}

/// Returns the text that a panic was raised with, or `None` if its `payload` is not text.
pub(crate) fn panic_text(payload: &(dyn Any + Send)) -> Option<&str> {
    payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied())
}
