//! TODO

pub(crate) mod d2;
#[cfg(feature = "3d")]
pub(crate) mod d3;
pub(crate) mod shadow_map;
