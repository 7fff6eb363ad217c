//! 3D resources: meshes and their geometry, poses, height maps, materials, lights, and a view's environment.
//!
//! This folder needs the `3d` feature. It may use `base`, `math`, and the textures and shaders of `resources`.

pub(crate) mod environment;
pub(crate) mod geometry;
pub(crate) mod hdr;
pub(crate) mod light;
pub(crate) mod material;
pub(crate) mod mesh;
pub(crate) mod pose;
pub(crate) mod primitives;
#[cfg(feature = "saves")]
mod saved;
pub(crate) mod shading;
pub(crate) mod terrain;
