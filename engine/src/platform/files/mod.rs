//! The file system. A desktop has its disk. A browser has the files that the page has fetched, and over them the files
//! that the game has saved in the browser's storage.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(not(target_family = "wasm"))]
mod replacement;

use std::time::SystemTime;

#[cfg(target_family = "wasm")]
pub(crate) use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::{
    desktop::*,
    replacement::{Replacement, check_writable, remove_abandoned_drafts},
};

/// The name of the folder that assets come from by default.
const ASSETS_FOLDER: &str = "assets";

/// The facts about a file or a folder that change when it does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Metadata {
    pub(crate) is_file: bool,
    /// The size in bytes.
    pub(crate) len: u64,
    /// The time of the last change, if the system keeps it.
    pub(crate) modified: Option<SystemTime>,
}
