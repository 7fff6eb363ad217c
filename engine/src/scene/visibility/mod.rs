//! TODO

pub(super) mod detail;
pub(super) mod draw;
pub(super) mod order;
pub(super) mod parallax;
pub(super) mod pixel_grid;
pub(super) mod select;
