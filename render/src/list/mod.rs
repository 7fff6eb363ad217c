//! Draw lists: plain data that says what one view paints, recorded on any thread with no GPU.
//!
//! `d2` holds the 2D list, which also serves HUDs and billboards, and `d3` holds the 3D list.
//!
//! This layer may use `base`, `math` and `resources`. It knows nothing of `gpu`, which reads the finished lists.

pub(crate) mod d2;
#[cfg(feature = "3d")]
pub(crate) mod d3;
pub(crate) mod shadow_map;
