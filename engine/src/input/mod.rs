//! TODO

pub(crate) mod devices;
#[cfg(feature = "gamepads")]
pub(crate) mod gamepads;
pub(crate) mod players;
pub(crate) mod replay;
pub(crate) mod window;
