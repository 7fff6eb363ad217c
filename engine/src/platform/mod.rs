//! TODO

pub(crate) mod clock;
pub(crate) mod display_watch;
#[cfg(feature = "gamepads")]
pub(crate) mod screen_saver;
pub(crate) mod settings;
pub(crate) mod target;
pub(crate) mod termination;
pub(crate) mod text_file;
