//! The engine's contact with the operating system or the browser: real time, files and settings, background work, flags,
//! signals, the terminal, the display connection and the screen saver. This layer may use `base`.

pub(crate) mod background;
#[cfg(target_family = "wasm")]
pub(crate) mod browser;
pub(crate) mod clock;
pub(crate) mod display_watch;
pub(crate) mod files;
pub(crate) mod flags;
pub(crate) mod journal;
#[cfg(feature = "gamepads")]
#[cfg_attr(target_family = "wasm", path = "browser/screen_saver.rs")]
pub(crate) mod screen_saver;
pub(crate) mod settings;
pub(crate) mod target;
pub(crate) mod task;
pub(crate) mod terminal;
pub(crate) mod termination;
pub(crate) mod text_file;

/// Whether the engine is built for a browser.
pub(crate) const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// Returns a number that differs from run to run.
pub(crate) fn fresh_seed() -> u64 {
    cfg_select! {
        target_family = "wasm" => { js_sys::Math::random().to_bits() }
        _ => { std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ()) }
    }
}
