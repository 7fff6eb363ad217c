//! The tree of nodes: their links, transforms, names and inherited settings, the types through which a game reads and
//! changes a node, and destruction.
//!
//! Of the scene's folders, it may import from `storage`.

mod access;
#[cfg(feature = "3d")]
pub(super) mod d3;
pub(super) mod destroy;
pub(super) mod detail;
pub(super) mod hierarchy;
pub(super) mod names;
pub(super) mod node;
pub(super) mod node_data;
pub(super) mod node_mut;
pub(super) mod pose;
mod print;
pub(super) mod tree;
