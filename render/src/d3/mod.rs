//! Three dimensions, as glTF has them: y is up, axes are right-handed, lengths are meters, and cameras and lights
//! point along their negative z axis.
//!
//! Surfaces are lit in linear space and then tone mapped. Blending comes after that, in sRGB's encoding as in 2D.

mod batch;
mod command;
mod environment;
mod geometry;
mod hud;
mod light;
mod lighting;
mod list;
mod material;
mod mesh;
mod pose;
mod primitives;

#[doc(hidden)]
pub use self::lighting::Lighting;
pub(crate) use self::{
    batch::{Batch, BatchKey, MeshInstance, Veil, Veiled},
    geometry::DATA_SIDE,
    material::MaterialKey,
};
pub use self::{
    command::{BillboardCommand, MeshCommand},
    environment::{Environment, Fog, Sky, ToneMapping},
    geometry::{Geometry, GeometryError, Morph},
    light::{Light3d, LightKind},
    lighting::PlacedLight,
    list::{DrawList3d, MeshStyle},
    material::{Alpha, Material3d, Surface, TextureMap, Wrap3d},
    mesh::Mesh3d,
    pose::Pose,
    primitives::Primitive3d,
};
pub use crate::geometry_3d::{Aabb, Camera3d, Fit, Lens, Projection, Ray, Transform3d};
#[doc(hidden)]
pub use crate::geometry_3d::{Frustum, least_stretch, looking};
