//! Three dimensions, as glTF has them: y is up, axes are right-handed, lengths are meters, and cameras and lights
//! point along their negative z axis.
//!
//! Surfaces are lit in linear space and then tone mapped. Blending comes after that, in sRGB's encoding as in 2D.

mod aabb;
mod camera;
mod command;
mod environment;
mod frustum;
mod geometry;
mod hud;
mod light;
mod lighting;
mod list;
mod material;
mod mesh;
mod pose;
mod primitives;
mod transform;

pub(crate) use self::material::MaterialKey;
pub use self::{
    aabb::Aabb,
    camera::{Camera3d, Fit, Lens, Projection, Ray},
    command::{BillboardCommand, MeshCommand},
    environment::{Environment, Fog, Sky, ToneMapping},
    frustum::Frustum,
    geometry::{Geometry, GeometryError, Morph},
    light::{Light3d, LightKind},
    lighting::{Lighting, PlacedLight},
    list::{DrawList3d, MeshStyle},
    material::{Alpha, Material3d, Surface, TextureMap, Tiling},
    mesh::Mesh3d,
    pose::Pose,
    primitives::Primitive3d,
    transform::{Transform3d, least_stretch, looking},
};
pub(crate) use self::{
    geometry::DATA_SIDE,
    list::{Batch, BatchKey, MeshInstance, Veil, Veiled},
};
