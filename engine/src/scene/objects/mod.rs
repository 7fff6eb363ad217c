//! The traits that a game's objects implement, the context that their hooks receive, and the adapter that lets the
//! engine's loops treat all of those traits alike.
//!
//! Of the scene's folders, it may import from `storage` and `nodes`.

pub(super) mod adapter;
pub(super) mod attach;
pub(super) mod component;
pub(super) mod context;
pub(super) mod d2;
#[cfg(feature = "3d")]
pub(super) mod d3;
