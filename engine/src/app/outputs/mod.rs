//! Checks, before a run, that the files which it is to write can be written.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;

pub(super) use self::system::{check_against_assets, check_before_setup};
