//! 3D geometry, cameras, meshes, materials, lights and draw lists.
//!
//! The conventions are glTF's: y is up, axes are right-handed, lengths are in meters, and cameras and lights point
//! along their negative z axis.
//!
//! Surfaces are lit in linear space and then tone mapped. Blending comes after tone mapping, in the sRGB encoding as in
//! 2D.

pub use crate::{
    list::d3::{
        DrawList3d, MeshStyle,
        command::{BillboardCommand, MeshCommand},
        lighting::PlacedLight,
    },
    math::d3::{Aabb, Camera3d, Fit, Lens, Projection, Ray, Transform3d},
    resources::d3::{
        environment::{Environment, Fog, Sky, ToneMapping},
        geometry::{Geometry, GeometryError, Morph},
        light::{Light3d, LightKind},
        material::{Alpha, Material3d, Surface, TextureMap, Wrap3d},
        mesh::Mesh3d,
        pose::Pose,
        primitives::Primitive3d,
    },
};
