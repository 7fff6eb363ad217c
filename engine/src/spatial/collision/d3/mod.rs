//! TODO

pub(super) mod collider;
pub(super) mod world_collider;
