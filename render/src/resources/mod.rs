//! The things that draw commands refer to: images, textures, meshes, fonts, shaders and light settings.
//!
//! Every resource lives in main memory and needs no GPU. The `gpu` layer makes its own copies, and so can rebuild them
//! after a lost device. This layer may use `base` and `math`.

#[cfg(feature = "3d")]
pub(crate) mod d3;
pub(crate) mod image;
pub(crate) mod light;
pub(crate) mod mesh;
#[cfg(feature = "saves")]
pub(crate) mod saved;
pub(crate) mod shading;
pub(crate) mod text;
pub(crate) mod texture;
