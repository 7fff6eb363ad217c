//! Small utilities that are not about graphics: files, unique ids, weak handles, warnings, memory prefetching, and the
//! encoding of saved games.
//!
//! This is the lowest layer, and uses nothing else in the crate.

#[cfg(feature = "saves")]
mod cbor;
pub(crate) mod files;
pub(crate) mod id;
pub mod prefetch;
#[cfg(feature = "saves")]
pub mod saving;
pub(crate) mod warning;
pub(crate) mod weak;
