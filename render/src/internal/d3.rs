//! The engine's own items for 3D.

use glam::{Affine3A, UVec2, Vec2, Vec3};

use super::expose::expose;
use crate::{
    base::weak::WeakHandle,
    gpu::{Cost, Frame, GpuError},
    list::{
        d2::{DrawList, Recording, ViewInfo},
        d3::{DrawList3d, command::BillboardCommand, lighting::PlacedLight},
        shadow_map::ShadowMap,
    },
    math::{
        d2::Rect,
        d3::{Aabb, Camera3d, Lens, Ray},
        layers::Layers,
    },
    resources::d3::{
        environment::{Environment, Fog},
        geometry::{Geometry, GeometryError},
        mesh::Mesh3d,
        pose::Pose,
        terrain::height_map::{HeightMap, HeightMapError},
    },
    resources::{
        d3::{
            hdr::HdrImage,
            shading::{Shader3d, Shading},
        },
        shading::Uniform,
    },
};
pub use crate::{
    list::d3::{batch::Fade, lighting::Lighting},
    math::d3::{Frustum, least_stretch, looking},
    resources::d3::terrain::changes::ChunkChange,
};

expose! {
    Frame3dInternal for Frame<'_> {
        fn add_3d(self: &mut Self, recording: &Recording<DrawList3d>, shadows: &[&DrawList3d]) -> Result<Cost, GpuError>;
    }

    BillboardCommandInternal for BillboardCommand<'_> {
        fn areas(self: &Self) -> impl Iterator<Item = Rect>;
    }

    DrawList3dInternal for DrawList3d {
        fn last_environment(self: &Self) -> Option<&Environment>;
        fn set_fade(self: &mut Self, fade: Option<Fade>);
        fn set_layers(self: &mut Self, layers: Layers);
        fn eye(self: &Self) -> Vec3;
        fn draw_name_tags(parts: &[DrawList3d], hud: &mut DrawList);
        fn begin_shadows(self: &mut Self, map: &ShadowMap<Camera3d>);
        fn begin_object(self: &mut Self, placement: Option<&Affine3A>, z: i16);
    }

    Recording3dInternal for Recording<DrawList3d> {
        fn lighting(self: &Self) -> Lighting;
    }

    ViewInfo3dInternal for ViewInfo<Camera3d> {
        fn flattened(self: &Self) -> ViewInfo;
    }

    PlacedLightInternal for PlacedLight {
        fn shadow_maps(self: &Self, view: &ViewInfo<Camera3d>) -> impl Iterator<Item = ShadowMap<Camera3d>>;
    }

    Camera3dInternal for Camera3d {
        fn picture_point(self: &Self, point: Vec2, pane: UVec2) -> Vec2;
        fn ray_through(self: &Self, point: Vec2) -> Ray;
        fn cropped(self: Self, pane: UVec2, part: Rect) -> Self;
    }

    LensInternal for Lens {
        fn with_half_height(self: Self, half_height: f32) -> Self;
    }

    Shader3dInternal for Shader3d {
        fn downgrade(self: &Self) -> WeakHandle<Self>;
    }

    ShadingInternal for Shading {
        fn uniforms(self: &Self) -> impl Iterator<Item = (&str, Uniform)>;
    }

    HdrImageInternal for HdrImage {
        fn downgrade(self: &Self) -> WeakHandle<Self>;
    }

    HeightMapInternal for HeightMap {
        fn key(self: &Self) -> u64;
        fn triangle_at(self: &Self, point: Vec2) -> Option<[Vec3; 3]>;
        fn for_triangles_in(self: &Self, area: Aabb, visit: &mut dyn FnMut([Vec3; 3]));
        fn best_triangle(self: &Self, bound: &dyn Fn(Aabb) -> Option<f32>, score: &dyn Fn([Vec3; 3]) -> Option<f32>) -> Option<(f32, [Vec3; 3])>;
        fn changes_since(self: &Self, base: Option<&HeightMap>) -> Vec<ChunkChange>;
        fn with_changes(base: Option<&HeightMap>, size: UVec2, changes: &[ChunkChange]) -> Result<HeightMap, HeightMapError>;
    }

    FogInternal for Fog {
        fn thickness(self: &Self, distance: f32) -> f32;
    }

    GeometryInternal for Geometry {
        fn check_size(vertices: usize, triangles: usize, morphs: usize) -> Result<(), GeometryError>;
    }

    Mesh3dInternal for Mesh3d {
        fn key(self: &Self) -> u64;
    }

    PoseInternal for Pose {
        fn after(self: Self, last: &Self) -> Self;
        fn is_finite(self: &Self) -> bool;
    }
}
