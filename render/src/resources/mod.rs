//! TODO

#[cfg(feature = "3d")]
pub(crate) mod d3;
pub(crate) mod image;
pub(crate) mod light;
pub(crate) mod mesh;
pub(crate) mod shading;
pub(crate) mod text;
pub(crate) mod texture;
