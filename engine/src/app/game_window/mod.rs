//! One open window or canvas, which is kept in step with the game's settings.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;

pub(super) use self::system::GameWindow;
