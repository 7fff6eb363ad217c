//! TODO

pub(super) mod batch;
pub(super) mod compose;
mod effects;
pub(super) mod passes;
pub(super) mod pipelines;
pub(super) mod upload;
