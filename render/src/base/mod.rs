//! Small utilities that are not about graphics: files, unique ids, weak handles, warnings and memory prefetching.
//!
//! This is the lowest layer, and uses nothing else in the crate.

pub(crate) mod files;
pub(crate) mod id;
pub mod prefetch;
#[cfg(feature = "saves")]
pub mod saving;
pub(crate) mod warning;
pub(crate) mod weak;
