//! The engine's contact with the operating system: real time, text files and settings, signals, the terminal, the
//! display connection and the screen saver. This layer may use `base`.

pub(crate) mod clock;
pub(crate) mod display_watch;
#[cfg(feature = "gamepads")]
pub(crate) mod screen_saver;
pub(crate) mod settings;
pub(crate) mod target;
pub(crate) mod terminal;
pub(crate) mod termination;
pub(crate) mod text_file;
