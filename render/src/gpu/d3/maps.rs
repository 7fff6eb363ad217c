//! The GPU's copies of the textures that materials use. Unlike those of 2D they have straight alpha, and are read by samplers.

use glam::UVec2;
use rustc_hash::FxHashMap;
use wgpu::{AddressMode, FilterMode, MipmapFilterMode, TextureFormat, TextureUsages};

use super::cache::Cache;
use crate::{
    Filter, PixelRect, Texture,
    d3::{TextureMap, Tiling},
    gpu::{
        GpuError,
        device::{FORMAT, Gpu, size_of_texture, texture},
        images::send,
        packer::Place,
        resident::Patch,
    },
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Encoding {
    /// Reading it undoes sRGB's curve.
    Color,
    Numbers,
    /// A view's picture. It holds colors, which the shader must decode.
    Painted,
}

#[derive(Default)]
pub(super) struct Maps {
    /// Each with the version of its pixels.
    cache: Cache<(u64, Encoding), (wgpu::TextureView, u64)>,
    samplers: FxHashMap<(Filter, [Tiling; 2]), wgpu::Sampler>,
}

impl Maps {
    pub(super) fn begin_frame(&mut self) {
        self.cache.begin_frame();
    }

    /// `source` as it is now, in the encoding that is wanted unless a view paints it.
    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        source: &Texture,
        encoding: Encoding,
    ) -> Result<(wgpu::TextureView, Encoding), GpuError> {
        if let Some((view, _)) = self.cache.get(&(source.id(), Encoding::Painted), || source.watch()) {
            return Ok((view.clone(), Encoding::Painted));
        }
        let kept = self.cache.get(&(source.id(), encoding), || source.watch());
        if let Some((view, _)) = kept.filter(|(_, version)| *version == source.version()) {
            return Ok((view.clone(), encoding));
        }
        let (changes, limit) = (source.changes_since(None), gpu.max_side());
        let (size, format) = (
            changes.image.size(),
            if encoding == Encoding::Color { FORMAT.add_srgb_suffix() } else { FORMAT },
        );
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
            send(gpu, view.texture(), Place::default(), level, &patch);
            patch = patch.halved();
        }
        self.cache.insert((source.id(), encoding), source.watch(), (view.clone(), changes.version));
        Ok((view, encoding))
    }

    /// Where a view's picture of `source` is to be copied.
    pub(super) fn painted(&mut self, gpu: &Gpu, source: &Texture) -> wgpu::Texture {
        let key = (source.id(), Encoding::Painted);
        let kept = self.cache.get(&key, || source.watch()).map(|(view, _)| view.texture().clone());
        kept.filter(|kept| size_of_texture(kept) == source.size()).unwrap_or_else(|| {
            let view = blank(gpu, source.size(), FORMAT, 1);
            self.cache.insert(key, source.watch(), (view.clone(), 0));
            view.texture().clone()
        })
    }

    pub(super) fn sampler(
        &mut self,
        gpu: &Gpu,
        &TextureMap { filter, tiling, .. }: &TextureMap,
    ) -> wgpu::Sampler {
        let make = || {
            let [address_mode_u, address_mode_v] = tiling.map(|tiling| match tiling {
                Tiling::Repeat => AddressMode::Repeat,
                Tiling::Mirror => AddressMode::MirrorRepeat,
                Tiling::Clamp => AddressMode::ClampToEdge,
            });
            let (is_smooth, has_mipmaps) = (filter != Filter::Nearest, filter == Filter::Mipmapped);
            let filter = if is_smooth { FilterMode::Linear } else { FilterMode::Nearest };
            // It would take most of a software rasterizer's time.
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
        self.samplers.entry((filter, tiling)).or_insert_with(make).clone()
    }
}

fn blank(gpu: &Gpu, size: UVec2, format: TextureFormat, mip_level_count: u32) -> wgpu::TextureView {
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let descriptor = wgpu::TextureDescriptor { format, usage, mip_level_count, ..texture("map", size) };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
