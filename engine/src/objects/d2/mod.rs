//! Stock objects that exist only in 2D: images, text, meshes, lights, trails and decals.
//!
//! These modules may use `objects::source`, and the layers up to `data`.

pub(super) mod backdrop;
pub(super) mod decals;
pub(super) mod figure;
pub(super) mod label;
pub(super) mod light;
pub(super) mod nine_slice;
pub(super) mod sprite;
pub(crate) mod variation;
