//! The version of the scene file format, and the limits that loading and saving both enforce.

/// The version that files are written in. Version 2 adds paths from the top of the assets, the physics settings,
/// carriers, and the running state of stock objects.
pub(super) const VERSION: u32 = 2;
/// The greatest depth of a file's own nodes below its root.
pub(super) const DEEPEST_NODE: usize = 128;
/// The longest chain of files that include each other.
pub(super) const DEEPEST_PREFAB: usize = 16;
/// The most nodes that a file can have, with every prefab expanded.
pub(super) const MOST_NODES: usize = 1 << 20;
/// The largest size of a scene file: 256 MiB.
pub(super) const MOST_BYTES: usize = 1 << 28;
