//! Tools for finding faults in a game: run statistics, the F3 overlay with its inspector, and the audit of objects'
//! drawing.
//!
//! This layer may use every other layer except `app` and `testing`.

pub(crate) mod audit;
pub(crate) mod inspectable;
pub(crate) mod inspector;
pub(crate) mod overlay;
pub(crate) mod stats;
