//! Picking: finding the objects that a view shows at a point. It may use all that its parent, `query`, may.

mod d2;
#[cfg(feature = "3d")]
mod d3;
