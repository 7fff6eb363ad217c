//! The GPU's copies of skies: their panoramas, and the filtered light that surfaces reflect.
//!
//! A sky is filtered once, and again only after it has changed. All views with that sky share the result.

use glam::{Affine2, UVec2, Vec4};
use wgpu::TextureUsages;

use super::{
    cache::ResourceCache,
    maps::{Encoding, Maps, blank},
};
use crate::{
    base::weak::WeakHandle,
    gpu::device::{
        FORMAT, Gpu,
        error::GpuError,
        extent,
        scratch::{age, reuse},
        texture,
    },
    math::color::Color,
    resources::{
        d3::{
            environment::Sky,
            hdr::HdrImage,
            material::{TextureMap, Wrap3d},
        },
        texture::Filter,
    },
};

/// The mipmap levels of a filtered sky, for roughness from 0 to 1.
pub(super) const LEVELS: u32 = 5;
/// The height of a filtered sky's first level, with a picture and with only a gradient. It is twice as wide.
const HEIGHTS: [u32; 2] = [256, 128];
/// A panorama repeats around the horizon, and ends at the poles.
const AROUND: [Wrap3d; 2] = [Wrap3d::Repeat, Wrap3d::Clamp];

/// The textures through which a view's shaders read its sky.
#[derive(Clone)]
pub(super) struct SkyTextures {
    pub(super) panorama: wgpu::TextureView,
    pub(super) panorama_sampler: wgpu::Sampler,
    /// The `panorama_axes` and the `panorama_details` of `scenery.wgsl`.
    pub(super) placement: [Vec4; 2],
    pub(super) filtered: wgpu::TextureView,
    pub(super) sampler: wgpu::Sampler,
}

/// Everything that a filtered sky depends on. It holds no handle, so it keeps no picture alive.
#[derive(Clone, PartialEq)]
struct SkyKey {
    colors: [Color; 3],
    /// The panorama's id and version.
    panorama: Option<[u64; 2]>,
    sampler: wgpu::Sampler,
    placement: [Vec4; 2],
}

pub(super) struct Skies {
    /// A texel of zeros, which stands in for any texture that a pass does not have.
    pub(super) nothing: wgpu::TextureView,
    hdr_images: ResourceCache<u64, wgpu::TextureView>,
    filtered: Vec<((SkyKey, wgpu::TextureView), u32)>,
    /// The skies that this frame must filter, each with the offset of a `SceneryUniform` that describes it.
    pub(super) unfiltered: Vec<(SkyTextures, u32)>,
    /// How many frames have begun.
    frame: u64,
}

impl Skies {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            nothing: blank(gpu, UVec2::ONE, FORMAT, 1),
            hdr_images: ResourceCache::default(),
            filtered: Vec::new(),
            unfiltered: Vec::new(),
            frame: 0,
        }
    }

    pub(super) fn begin_frame(&mut self) {
        // A frame that was dropped has filtered nothing.
        for (sky, _) in self.unfiltered.drain(..) {
            self.filtered.retain(|((_, view), _)| *view != sky.filtered);
        }

        self.hdr_images.begin_frame();
        age(&mut self.filtered);
        self.frame += 1;
    }

    /// Returns the textures of a view with no sky.
    pub(super) fn none(&self, gpu: &Gpu, maps: &mut Maps) -> SkyTextures {
        let sampler = maps.sampler(gpu, Filter::Mipmapped, AROUND);
        SkyTextures {
            panorama: self.nothing.clone(),
            panorama_sampler: sampler.clone(),
            placement: [Vec4::ZERO; 2],
            filtered: self.nothing.clone(),
            sampler,
        }
    }

    /// Returns the textures of a sky, and whether the caller must add them to [`unfiltered`](Self::unfiltered).
    pub(super) fn get(
        &mut self,
        gpu: &Gpu,
        maps: &mut Maps,
        sky: &Sky,
    ) -> Result<(SkyTextures, bool), GpuError> {
        let mut textures = self.none(gpu, maps);
        let mut panorama = None;
        if let Some(image) = &sky.hdr {
            panorama = Some([image.pixels().id, 0]);
            textures.panorama = self.hdr_texture(gpu, image);
            textures.placement = placement(Affine2::IDENTITY, 2.0, false);
        } else if let Some(TextureMap { texture, filter, wrap, transform, .. }) = &sky.panorama {
            let (view, encoding) = maps.get(gpu, texture, Encoding::Color)?;
            let is_painted = encoding == Encoding::Painted;
            panorama = Some([texture.id(), if is_painted { self.frame } else { texture.version() }]);
            textures.panorama = view;
            textures.placement = placement(*transform, 1.0, is_painted);
            textures.panorama_sampler = match filter {
                Filter::Nearest => maps.sampler(gpu, *filter, *wrap),
                _ => maps.sampler(gpu, Filter::Mipmapped, [wrap[0], Wrap3d::Clamp]),
            };
        }

        let mut is_new = false;
        if sky.light > 0.0 {
            let key = SkyKey {
                colors: [sky.zenith, sky.horizon, sky.ground],
                panorama,
                sampler: textures.panorama_sampler.clone(),
                placement: textures.placement,
            };
            let make = || {
                is_new = true;
                (key.clone(), filter_target(gpu, HEIGHTS[usize::from(panorama.is_none())]))
            };
            textures.filtered = reuse(&mut self.filtered, |(other, _), _| *other == key, make).1;
        }

        Ok((textures, is_new))
    }

    /// Returns the copy of an image, with its mipmaps. The levels that are too large for the device are left out.
    fn hdr_texture(&mut self, gpu: &Gpu, image: &HdrImage) -> wgpu::TextureView {
        let mut pixels = image.pixels();
        let id = pixels.id;
        if let Some(view) = self.hdr_images.get(&id, || WeakHandle::new(&pixels, drop)) {
            return view.clone();
        }

        let source = WeakHandle::new(&pixels, drop);

        while pixels.size.max_element() > gpu.max_side() {
            pixels = pixels.halved().into();
        }

        let levels = pixels.size.max_element().ilog2() + 1;
        let view = blank(gpu, pixels.size, wgpu::TextureFormat::Rgba16Float, levels);
        for mip_level in 0..levels {
            let target = wgpu::TexelCopyTextureInfo { mip_level, ..view.texture().as_image_copy() };
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(8 * pixels.size.x), ..Default::default() };
            gpu.queue.write_texture(
                target,
                bytemuck::cast_slice(&pixels.texels),
                layout,
                extent(pixels.size),
            );
            pixels = pixels.halved().into();
        }

        self.hdr_images.insert(id, source, view.clone());
        view
    }
}

fn placement(transform: Affine2, kind: f32, is_painted: bool) -> [Vec4; 2] {
    [transform.matrix2.to_cols_array().into(), transform.translation.extend(kind).extend(is_painted.into())]
}

fn filter_target(gpu: &Gpu, height: u32) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        format: gpu.hdr_format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        mip_level_count: LEVELS,
        ..texture("filtered sky", UVec2::new(2 * height, height))
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}
