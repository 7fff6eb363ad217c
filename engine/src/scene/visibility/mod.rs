//! Culling, sorting and drawing the objects that a view sees. Everything here only reads the scene, so every view can
//! do it at the same time.
//!
//! Of the scene's folders, it may import from `storage`, `nodes`, `objects` and `tick`.

mod detail;
pub(super) mod draw;
pub(super) mod fades;
mod order;
pub(super) mod parallax;
pub(super) mod pixel_grid;
pub(super) mod select;
