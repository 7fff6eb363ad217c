//! 3D colliders: the shapes that games build, and the tests on them in world space. They may use the files directly in
//! `collision`.

pub(super) mod collider;
pub(super) mod heights;
pub(super) mod world_collider;
