//! Input: devices, the players who hold them, and replays.
//!
//! `window` and `gamepads` turn the system's events into the events of `devices`. `players` turns those events into
//! each seat's actions, which `replay` records.
//!
//! This folder may use `base`, `platform`, `assets`, `spatial`, `scene`, `data`, `objects` and `import`.

pub(crate) mod devices;
#[cfg(feature = "gamepads")]
pub(crate) mod gamepads;
pub(crate) mod players;
pub(crate) mod replay;
pub(crate) mod window;
