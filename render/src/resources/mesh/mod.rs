//! Shapes made of triangles, the paths that they are made from, and what fills them.

mod fill;
mod path;
mod tessellate;
mod triangles;

pub(crate) use self::path::Step;
pub use self::{
    fill::{Fill, Wrap},
    path::Path,
    tessellate::{Cap, Join, Stroke},
    triangles::{Mesh, MeshError, Vertex},
};
