//! The GPU's copies of materials.

use glam::{UVec2, Vec4};
use wgpu::BindingResource;

use super::{
    cache::ResourceCache,
    layouts::{Layouts, bind},
    maps::{Encoding, Maps},
    meshes::filled,
};
use crate::{
    gpu::device::{Gpu, error::GpuError},
    math::color::Color,
    resources::{
        d3::material::{Alpha, Material3d, MaterialKey, Surface, TextureMap},
        image::Image,
        shading::UNIFORM_BYTES,
        texture::Texture,
    },
};

/// How many of a surface's texture maps hold colors. Those maps come first.
const COLOR_MAPS: usize = 2;

/// How many of a surface's texture maps the engine's own shader places. The rest are for the game's shader.
const PLACED_MAPS: usize = 5;

/// The cache of materials on the GPU.
pub(super) struct Materials {
    pub(super) maps: Maps,
    /// Each material's bind group, with the textures that it binds and the id of the code that its uniforms are laid out for.
    cache: ResourceCache<MaterialKey, (wgpu::BindGroup, Vec<wgpu::TextureView>, Option<u64>)>,
    /// A white texel that stands in for a missing map.
    white: TextureMap,
}

impl Materials {
    pub(super) fn new() -> Self {
        let white = Texture::new(Image::from_pixels(UVec2::ONE, vec![Color::WHITE])).into();
        Self { maps: Maps::default(), cache: ResourceCache::default(), white }
    }

    pub(super) fn begin_frame(&mut self) {
        self.maps.begin_frame();
        self.cache.begin_frame();
    }

    /// Returns a material's bind group, bringing its textures up to date first.
    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        material: &Material3d,
    ) -> Result<wgpu::BindGroup, GpuError> {
        let maps = material.maps().map(|map| map.unwrap_or(&self.white));
        let mut views = Vec::new();
        let mut is_painted = [false; 8];
        for (number, map) in maps.iter().enumerate() {
            let wanted = if number < COLOR_MAPS { Encoding::Color } else { Encoding::Numbers };
            let (view, encoding) = self.maps.get(gpu, &map.texture, wanted)?;
            views.push(view);
            is_painted[number] = encoding == Encoding::Painted;
        }

        // A texture that has been resized or painted, and a shader that has been reloaded, need a new bind group.
        let custom = material.shading.as_ref().map(|shading| shading.packed());
        let code = custom.as_ref().map(|(compiled, _)| compiled.id);
        if let Some((group, ..)) = self
            .cache
            .get(&material.key(), || material.downgrade())
            .filter(|it| it.1 == views && it.2 == code)
        {
            return Ok(group.clone());
        }

        let placements = maps[..PLACED_MAPS].iter().zip(is_painted).flat_map(|(map, is_painted)| {
            let flags = [map.uses_second_uvs, is_painted].map(f32::from);
            [
                map.transform.matrix2.to_cols_array().into(),
                Vec4::from((map.transform.translation, flags.into())),
            ]
        });
        let numbers = Vec::from_iter(settings(material).into_iter().chain(placements));
        let mut bytes = Vec::from(bytemuck::cast_slice::<Vec4, u8>(&numbers));
        bytes.resize(UNIFORM_BYTES, 0);
        bytes.extend(custom.map_or([0; UNIFORM_BYTES], |(_, values)| values));
        let buffer = filled(gpu, &bytes, wgpu::BufferUsages::UNIFORM);
        let [own, games] = [0, UNIFORM_BYTES as u64].map(|offset| {
            let size = wgpu::BufferSize::new(UNIFORM_BYTES as u64);
            BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset, size })
        });

        let samplers = maps.map(|it| self.maps.sampler(gpu, it.filter, it.wrap));
        let pairs = views
            .iter()
            .zip(&samplers)
            .flat_map(|(view, it)| [BindingResource::TextureView(view), BindingResource::Sampler(it)]);
        let group = bind(gpu, &layouts.material, [own].into_iter().chain(pairs).chain([games]));
        self.cache.insert(material.key(), material.downgrade(), (group.clone(), views, code));
        Ok(group)
    }
}

/// Returns the fields of `Material` in `mesh.wgsl` that come before its maps.
fn settings(surface: &Surface) -> [Vec4; 4] {
    let normal_scale = if surface.normal_map.is_some() { surface.normal_scale } else { 0.0 };
    let cutoff = if let Alpha::Mask(cutoff) = surface.alpha { cutoff } else { 0.0 };
    let is_seen_through = matches!(surface.alpha, Alpha::Blend | Alpha::Additive);
    let covers = surface.alpha != Alpha::Additive;
    [
        surface.color.to_linear(),
        (surface.emissive.to_linear() * surface.emissive_strength).with_w(normal_scale),
        Vec4::new(surface.metallic, surface.roughness, surface.occlusion_strength, cutoff),
        Vec4::new(is_seen_through.into(), covers.into(), surface.reach(), 0.0),
    ]
}
