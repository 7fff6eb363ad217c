//! TODO

#[cfg(feature = "3d")]
pub(super) mod d3;
pub(super) mod destroy;
pub(super) mod hierarchy;
pub(super) mod names;
pub(super) mod node;
pub(super) mod node_data;
pub(super) mod node_mut;
pub(super) mod pose;
mod print;
mod spawn;
pub(super) mod tree;
