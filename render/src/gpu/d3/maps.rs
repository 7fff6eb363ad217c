//! The GPU's copies of the textures that 3D materials use.
//!
//! Unlike 2D textures, these have straight alpha and are read through samplers.

use std::{array, sync::LazyLock};

use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureFormat, TextureUsages};

use super::cache::ResourceCache;
use crate::{
    gpu::{
        device::{FORMAT, Gpu, error::GpuError, size_of_texture, texture},
        images::{packer::AtlasPosition, resident::Patch, send},
    },
    math::{color::Color, d2::PixelRect},
    resources::{
        d3::material::Wrap3d,
        texture::{Filter, Texture},
    },
};

/// How the texels of a texture map are to be interpreted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// sRGB colors, which the sampler decodes to linear light.
    Color,
    /// Linear data, such as normals or roughness.
    Numbers,
    /// The output of a view. It holds premultiplied sRGB colors, which the shader must decode.
    Painted,
}

/// The cache of texture maps and their samplers.
#[derive(Default)]
pub(super) struct Maps {
    /// Each texture with the version of its pixels or, if a view paints it, the frame in which it was last painted.
    cache: ResourceCache<(u64, Encoding), (wgpu::TextureView, u64)>,
    frame: u64,
    samplers: FxHashMap<(Filter, [Wrap3d; 2]), wgpu::Sampler>,
}

impl Maps {
    pub(super) fn begin_frame(&mut self) {
        self.cache.begin_frame();
        self.frame += 1;
    }

    /// Returns an up-to-date copy of `source`, and its encoding. That is `encoding`, unless a view paints the texture.
    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        source: &Texture,
        encoding: Encoding,
    ) -> Result<(wgpu::TextureView, Encoding), GpuError> {
        let painted = self.cache.get(&(source.id(), Encoding::Painted), || source.watch());
        if let Some((view, _)) = painted.filter(|(_, frame)| frame + 1 >= self.frame) {
            return Ok((view.clone(), Encoding::Painted));
        }

        let kept = self.cache.get(&(source.id(), encoding), || source.watch());
        if let Some((view, _)) = kept.filter(|(_, version)| *version == source.version()) {
            return Ok((view.clone(), encoding));
        }

        let changes = source.changes_since(None);
        let limit = gpu.max_side();
        let size = changes.image.size();
        let format = if encoding == Encoding::Color { FORMAT.add_srgb_suffix() } else { FORMAT };
        if size.max_element() > limit {
            return Err(GpuError::TextureSize { size, limit });
        }

        let kept = kept.map(|(view, _)| view.clone()).filter(|view| size_of_texture(view.texture()) == size);
        let view = kept.unwrap_or_else(|| blank(gpu, size, format, size.max_element().ilog2() + 1));
        let mut patch = Patch {
            area: PixelRect::from_size(size),
            pixels: bytemuck::cast_slice(changes.image.pixels()).into(),
        };
        for level in 0..view.texture().mip_level_count() {
            send(gpu, view.texture(), AtlasPosition::default(), level, &patch);
            patch = if encoding == Encoding::Color { halved_in_light(&patch) } else { patch.halved() };
        }

        self.cache.insert((source.id(), encoding), source.watch(), (view.clone(), changes.version));
        Ok((view, encoding))
    }

    /// Returns the texture that a view's output must be copied to, for materials to show it as `source`.
    pub(super) fn painted(&mut self, gpu: &Gpu, source: &Texture) -> wgpu::Texture {
        let key = (source.id(), Encoding::Painted);
        let kept = self.cache.get(&key, || source.watch()).map(|(view, _)| view.clone());
        let kept = kept.filter(|kept| size_of_texture(kept.texture()) == source.size());
        let view = kept.unwrap_or_else(|| blank(gpu, source.size(), FORMAT, 1));

        self.cache.insert(key, source.watch(), (view.clone(), self.frame));
        view.texture().clone()
    }

    /// Returns the sampler for a map's filter and wrap modes.
    pub(super) fn sampler(&mut self, gpu: &Gpu, filter: Filter, wrap: [Wrap3d; 2]) -> wgpu::Sampler {
        let make = || {
            let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
                Wrap3d::Repeat => AddressMode::Repeat,
                Wrap3d::Mirror => AddressMode::MirrorRepeat,
                Wrap3d::Clamp => AddressMode::ClampToEdge,
            });
            let is_smooth = filter != Filter::Nearest;
            let has_mipmaps = filter == Filter::Mipmapped;
            let filter = if is_smooth { FilterMode::Linear } else { FilterMode::Nearest };
            // Anisotropic filtering would take most of a software rasterizer's time.
            let is_anisotropic = has_mipmaps && gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu;

            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: if has_mipmaps { MipmapFilterMode::Linear } else { MipmapFilterMode::Nearest },
                lod_max_clamp: if has_mipmaps { 32.0 } else { 0.0 },
                anisotropy_clamp: if is_anisotropic { 8 } else { 1 },
                ..Default::default()
            })
        };

        self.samplers.entry((filter, wrap)).or_insert_with(make).clone()
    }
}

/// Returns the next mipmap level, averaged in linear light. The mean of sRGB-encoded colors would be too dark.
fn halved_in_light(patch: &Patch) -> Patch {
    static LIGHT: LazyLock<[u16; 256]> = LazyLock::new(|| {
        array::from_fn(|level| (Color::rgb(level as u8, 0, 0).to_linear().x * 65_535.0).round() as u16)
    });
    static BOUNDS: LazyLock<[u16; 255]> =
        LazyLock::new(|| array::from_fn(|level| LIGHT[level].midpoint(LIGHT[level + 1])));

    let decode = |level: u8| LIGHT[usize::from(level)];
    let encode = |light: u16| BOUNDS.partition_point(|&it| it < light) as u8;
    patch.halved_as(
        |[r, g, b, a]| [decode(r), decode(g), decode(b), a.into()],
        |[r, g, b, a]| [encode(r), encode(g), encode(b), a as u8],
    )
}

pub(super) fn blank(
    gpu: &Gpu,
    size: UVec2,
    format: TextureFormat,
    mip_level_count: u32,
) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor { format, usage, mip_level_count, ..texture("map", size) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
