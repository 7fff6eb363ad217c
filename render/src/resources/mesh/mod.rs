//! 2D triangle meshes, the vector paths that they are tessellated from, and the fills that they are painted with.
//!
//! This folder may use `base`, `math`, and the images and textures of `resources`.

mod fill;
mod path;
mod tessellate;
mod triangles;

pub(crate) use self::path::PathStep;
pub use self::{
    fill::{Fill, Wrap},
    path::Path,
    tessellate::{Cap, Join, Stroke},
    triangles::{Mesh, MeshError, Vertex},
};
