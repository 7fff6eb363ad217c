//! TODO

pub(super) mod component;
pub(super) mod context;
pub(super) mod d2;
#[cfg(feature = "3d")]
pub(super) mod d3;
