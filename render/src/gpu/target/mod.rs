//! TODO

pub(super) mod frame;
pub(super) mod offscreen;
pub(super) mod surface;
mod surface_retry;
