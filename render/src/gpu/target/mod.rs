//! Render targets, which are windows and offscreen textures, and the [`Frame`](frame::Frame) that is painted on one.
//!
//! This is the public way into the back end, so it may use the rest of `gpu` and every layer below.

pub(super) mod frame;
pub(super) mod offscreen;
pub(super) mod surface;
mod surface_retry;
