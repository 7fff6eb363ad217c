//! Plain values and their arithmetic: colors, curves and layer sets, with bounds, transforms and cameras in `d2` and
//! `d3`.
//!
//! This layer may use only `base`.

pub(crate) mod color;
pub(crate) mod curve;
pub(crate) mod d2;
#[cfg(feature = "3d")]
pub(crate) mod d3;
pub(crate) mod layers;
