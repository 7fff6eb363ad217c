//! TODO

mod d2;
#[cfg(feature = "3d")]
mod d3;
