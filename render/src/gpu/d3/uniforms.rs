//! The frame's cameras, lights and environments, as shaders read them.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec4};
use wgpu::{BindingResource, BufferUsages};

use super::skies::SkyTextures;
use crate::{
    gpu::device::{Gpu, error::GpuError, staging::Staging},
    list::{
        d2::ViewInfo,
        d3::lighting::{Lighting, PlacedLight},
        shadow_map::ShadowMap,
    },
    math::{color::Color, d3::Camera3d},
    resources::{
        d3::{environment::Environment, light::LightKind},
        shading::UNIFORM_BYTES,
    },
};

/// The camera of a view or a shadow map. Matches `Eye` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CameraUniform {
    to_clip: Mat4,
    position: Vec4,
    forward: Vec4,
}

/// A view's lights and environment. Matches `Scenery` in `scenery.wgsl`, which says what each number is.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct SceneryUniform {
    axes: [Vec4; 3],
    lens: Vec4,
    projection: Vec4,
    screen: Vec4,
    sky: [Vec4; 3],
    panorama: [Vec4; 2],
    ambient: [Vec4; 2],
    fog_color: Vec4,
    settings: Vec4,
    counts: [u32; 4],
    cascade_ends: Vec4,
    cascade_texels: Vec4,
    cascades: [Mat4; 4],
    lights: [[Vec4; 4]; Lighting::MOST_LIGHTS],
}

/// The buffer that holds all of a frame's 3D uniforms, each bound by a dynamic offset.
pub(super) struct MeshUniforms {
    bytes: Vec<u8>,
    buffer: wgpu::Buffer,
}

impl MeshUniforms {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self { bytes: Vec::new(), buffer: buffer(gpu, size_of::<SceneryUniform>()) }
    }

    pub(super) fn begin_frame(&mut self) {
        // The first uniform is the blank scenery of the passes that belong to no view.
        self.bytes.clear();
        self.push(&SceneryUniform::zeroed());
    }

    /// Appends a uniform, and returns its offset in bytes.
    pub(super) fn push(&mut self, uniform: &impl Pod) -> u32 {
        let offset = self.bytes.len().next_multiple_of(UNIFORM_BYTES);
        self.bytes.resize(offset, 0);
        self.bytes.extend(bytemuck::bytes_of(uniform));
        offset as u32
    }

    pub(super) fn upload(
        &mut self,
        gpu: &Gpu,
        staging: &mut Staging,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), GpuError> {
        if self.bytes.len() as u64 > self.buffer.size() {
            self.buffer = buffer(gpu, gpu.room_for("bytes of 3D cameras and lights", self.bytes.len(), 1)?);
        }
        staging.write(gpu, encoder, &self.buffer, &self.bytes)
    }

    /// Returns a binding the size of one `T`, whose offset each pass supplies.
    pub(super) fn binding<T>(&self) -> BindingResource<'_> {
        let size = wgpu::BufferSize::new(size_of::<T>() as u64);
        BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.buffer, offset: 0, size })
    }
}

fn buffer(gpu: &Gpu, bytes: usize) -> wgpu::Buffer {
    gpu.buffer("3D uniforms", bytes as u64, BufferUsages::UNIFORM)
}

impl CameraUniform {
    pub(super) fn new(camera: &Camera3d, size: UVec2, time: f32) -> Self {
        Self {
            to_clip: camera.to_clip(size),
            position: camera.position.extend(time),
            forward: camera.forward().extend(camera.lens.is_perspective().into()),
        }
    }
}

impl SceneryUniform {
    /// Creates the uniform for a view and its environment, with no lights yet.
    pub(super) fn new(
        ViewInfo { camera, size, .. }: &ViewInfo<Camera3d>,
        environment: &Environment,
        sky_textures: &SkyTextures,
        has_coverage: bool,
    ) -> Self {
        let half = camera.lens.half_size(*size);
        let is_perspective = camera.lens.is_perspective();
        // An orthographic camera's parallel rays would all meet one point of the sky, so the sky gets a fixed
        // perspective.
        let zoom = if is_perspective { 1.0 } else { 0.5 / half.y };
        let [right, up] = [camera.right(), camera.up()].map(|axis| axis * zoom);
        let middle = camera.forward() + right * camera.shift.x + up * camera.shift.y;

        let encoded = |color: Color| Vec4::from(color.to_array().map(f32::from)) / 255.0;
        let sky = environment.sky.as_ref();
        let sky_light = sky.map_or(0.0, |sky| sky.light.max(0.0));
        let fog = environment.fog.unwrap_or_default();

        Self {
            axes: [middle, right * half.x, up * half.y].map(|axis| axis.extend(0.0)),
            lens: Vec4::from((half, camera.shift)),
            projection: camera.lens.depth_terms().extend(is_perspective.into()).extend(0.0),
            screen: camera.rendered_size(*size).as_vec2().extend(camera.ambient_occlusion).extend(0.0),
            sky: sky.map_or([Vec4::ZERO; 3], |sky| [sky.zenith, sky.horizon, sky.ground].map(encoded)),
            panorama: sky_textures.placement,
            ambient: [environment.light_above, environment.light_below]
                .map(|it| (it.to_linear() * environment.ambient).with_w(sky_light)),
            fog_color: fog.color.to_linear(),
            settings: Vec4::new(fog.start, fog.pace(), environment.exposure, has_coverage.into()),
            counts: [0, 0, environment.tone_mapping.number(), 0],
            ..Self::zeroed()
        }
    }

    /// Appends a light. If it casts shadows, `shadow` is its first layer, its first map and its number of maps.
    pub(super) fn add_light(
        &mut self,
        placed: &PlacedLight,
        camera: &Camera3d,
        shadow: Option<(usize, ShadowMap<Camera3d>, usize)>,
    ) {
        let PlacedLight { light, position, direction } = *placed;

        // A cone's brightness is a linear function of the cosine of the angle from its axis.
        let (slope, intercept) = match light.kind {
            LightKind::Spot(inner, outer) => {
                let slope = (inner.cos() - outer.cos()).max(1e-3).recip();
                (slope, -outer.cos() * slope)
            }
            _ => (0.0, 1.0),
        };

        self.lights[self.counts[0] as usize] = [
            (position - camera.position).extend(if placed.is_directional() { 0.0 } else { light.range }),
            (light.color.to_linear() * light.intensity).with_w(slope),
            direction.extend(intercept),
            shadow.map_or(Vec4::ZERO, |(layer, map, count)| {
                Vec4::new(count as f32, layer as f32, map.texel(), map.camera.lens.near)
            }),
        ];
        self.counts[0] += 1;
    }

    /// Appends the next cascade of the directional `light`.
    pub(super) fn add_cascade(&mut self, light: &PlacedLight, camera: &Camera3d, map: &ShadowMap<Camera3d>) {
        let number = self.counts[1] as usize;
        self.cascades[number] =
            map.camera.to_clip(UVec2::ONE) * Mat4::from_translation(camera.position - map.camera.position);
        self.cascade_ends[number] = light.cascade_end(number + 1, &camera.lens);
        self.cascade_texels[number] = map.texel();
        self.counts[1] += 1;
    }
}
