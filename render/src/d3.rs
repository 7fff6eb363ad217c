//! 3D geometry, cameras, meshes, materials, lights and draw lists.
//!
//! The conventions are glTF's: y is up, axes are right-handed, lengths are in meters, and cameras and lights point
//! along their negative z axis.
//!
//! Surfaces are lit, blended and bloomed in linear light with no upper limit, and tone mapped last.

pub use crate::{
    list::d3::{
        DecalStyle, DrawList3d, MeshStyle, RibbonPoint3d,
        command::{BillboardCommand, MeshCommand},
        lighting::PlacedLight,
    },
    math::d3::{Aabb, Camera3d, Fit, Lens, Projection, Ray, Transform3d},
    resources::d3::{
        environment::{Environment, Fog, Sky, ToneMapping},
        geometry::{Geometry, GeometryError, Morph},
        hdr::HdrImage,
        light::{Light3d, LightKind},
        material::{Alpha, Material3d, Surface, TextureMap, Wrap3d},
        mesh::Mesh3d,
        pose::Pose,
        primitives::Primitive3d,
        shading::{Shader3d, Shading},
        terrain::height_map::{HeightMap, HeightMapError, HeightSample},
    },
};
