//! Height maps, and the patches of triangles that draw them.
//!
//! `storage` holds the samples in shared chunks, with a quadtree of summaries over them. `height_map` is the public type.
//! `surface` answers queries on the triangles, `patch` chooses and builds what a view draws, and `changes` lists the
//! chunks that differ between two maps.

pub(crate) mod changes;
pub(crate) mod height_map;
pub(crate) mod patch;
mod storage;
mod surface;
