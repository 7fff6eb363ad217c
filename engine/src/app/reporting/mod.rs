//! Where warnings, errors and panics go.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;

pub(super) use self::system::Reporter;
