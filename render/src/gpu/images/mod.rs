//! The GPU's copies of 2D images. Most share one array texture, the atlas, and the rest have textures of their own.
//!
//! `packer` lays out the atlas, `resident` tracks which pixels the GPU has, and `mipmaps` downsamples painted textures.
//! The folder may use `device` and the layers below `gpu`.

mod mipmaps;
pub(super) mod packer;
pub(super) mod resident;

use glam::UVec2;
use rustc_hash::FxHashMap;

use self::{
    mipmaps::Downsampler,
    packer::{AtlasPosition, PAGE_SIDE, Packer, RECENT_FRAMES},
    resident::{Patch, ResidentImage},
};
use super::device::{Gpu, ShaderTexture, error::GpuError, extent};
use crate::{
    list::d2::{ImageKey, ImageSource},
    math::color::Color,
    resources::{image::Image, texture::Texture},
};

/// The index of the texture that a draw call reads, among those bound in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Binding(u32);

impl Binding {
    pub(super) const ATLAS: Self = Self(0);
}

/// The texture that holds an image in this frame, and the image's position there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ImageLocation {
    pub(super) binding: Binding,
    pub(super) place: AtlasPosition,
}

/// An image with a texture of its own, because it is too large for the atlas, has mipmaps, belongs to a material, or
/// found the atlas full.
struct SeparateImage {
    resident: ResidentImage,
    readable: ShaderTexture,
    /// The image's binding, if the current frame has used it.
    binding: Option<Binding>,
    found_atlas_full: bool,
    /// Present only for the mipmaps of a texture that a view has painted.
    downsampler: Option<Downsampler>,
}

/// A game's texture that a view's output is copied to.
#[derive(Clone, Copy)]
pub(super) struct TextureTarget {
    pub(super) id: u64,
    pub(super) location: ImageLocation,
    pub(super) size: UVec2,
}

/// The atlas and every separate 2D texture.
pub(super) struct Images {
    packer: Packer,
    /// The textures bound in the current frame, indexed by [`Binding`]. The first is the atlas.
    bound: Vec<ShaderTexture>,
    separate: FxHashMap<ImageKey, SeparateImage>,
    /// A white texel that stands in for a material's missing texture.
    white: Texture,
}

impl Images {
    pub(super) fn new(gpu: &Gpu, most_pages: usize) -> Self {
        let white = Texture::new(Image::from_pixels(UVec2::ONE, vec![Color::WHITE]));
        Self {
            packer: Packer::new(most_pages),
            bound: vec![atlas(gpu, 1)],
            separate: FxHashMap::default(),
            white,
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.packer.begin_frame();
        self.bound.truncate(1);

        // An image that found the atlas full is freed once idle, so that it can try the atlas again.
        self.separate.retain(|_, SeparateImage { resident, binding, found_atlas_full, .. }| {
            *binding = None;
            let is_idle = self.packer.frame - resident.last_frame > RECENT_FRAMES;
            !(resident.is_dropped() || (*found_atlas_full && is_idle))
        });
    }

    pub(super) fn pages(&self) -> usize {
        self.packer.pages() as usize
    }

    /// Finds `source` a location on the GPU, which holds for the rest of the frame.
    pub(super) fn location(&mut self, gpu: &Gpu, source: &ImageSource) -> Result<ImageLocation, GpuError> {
        let suits_atlas =
            source.size().max_element() <= PAGE_SIDE && !matches!(source, ImageSource::Mipmaps(_));
        let has_left = !self.separate.is_empty() && self.separate.contains_key(&source.key());
        match (suits_atlas && !has_left).then(|| self.packer.place(source)).flatten() {
            Some(place) => Ok(ImageLocation { binding: Binding::ATLAS, place }),
            None => Ok(ImageLocation {
                binding: self.separate(gpu, source, suits_atlas)?,
                place: AtlasPosition::default(),
            }),
        }
    }

    /// Returns a binding that holds only a material's texture, or a white texel if it has none.
    pub(super) fn material_texture(
        &mut self,
        gpu: &Gpu,
        texture: Option<&Texture>,
    ) -> Result<Binding, GpuError> {
        self.separate(gpu, &ImageSource::Texture(texture.unwrap_or(&self.white).clone()), false)
    }

    /// Lets the rest of the frame read a texture that is kept elsewhere.
    pub(super) fn bind(&mut self, readable: ShaderTexture) -> Binding {
        self.bound.push(readable);
        Binding(self.bound.len() as u32 - 1)
    }

    pub(super) fn get(&self, binding: Binding) -> &ShaderTexture {
        &self.bound[binding.0 as usize]
    }

    /// Uploads the pixels of every atlas image that has been added or changed since the last call.
    pub(super) fn upload(&mut self, gpu: &Gpu) {
        let has_grown = self.packer.pages() > self.bound[0].texture.depth_or_array_layers();
        if has_grown {
            // Growing means uploading every image again, so the atlas doubles to make that rare.
            self.bound[0] = atlas(gpu, self.packer.pages().next_power_of_two());
        }
        self.packer
            .take_patches(has_grown, |place, patch| send(gpu, &self.bound[0].texture, place, 0, patch));
    }

    /// Replaces a texture's pixels, and its mipmaps if they are in use, with the top left of `picture`.
    pub(super) fn receive(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        picture: &wgpu::Texture,
        TextureTarget { id, location, size }: TextureTarget,
    ) {
        let to = destination(&self.get(location.binding).texture, location.place);
        encoder.copy_texture_to_texture(picture.as_image_copy(), to, extent(size));

        if let Some(mipmaps) =
            self.separate.get_mut(&ImageKey::Mipmaps(id)).filter(|it| it.resident.size == size)
        {
            let target = &mipmaps.readable.texture;
            mipmaps
                .downsampler
                .get_or_insert_with(|| Downsampler::new(gpu, target))
                .fill(gpu, encoder, picture, target);
        }
    }

    /// Gives `source` an up-to-date texture of its own, and binds that for this frame.
    fn separate(
        &mut self,
        gpu: &Gpu,
        source: &ImageSource,
        found_atlas_full: bool,
    ) -> Result<Binding, GpuError> {
        let size = source.size();
        let frame = self.packer.frame;
        let limit = gpu.max_side();
        if size.max_element() > limit {
            return Err(GpuError::TextureSize { size, limit });
        }

        let levels =
            if matches!(source, ImageSource::Mipmaps(_)) { size.max_element().ilog2() + 1 } else { 1 };
        let kept = self.separate.remove(&source.key()).filter(|it| it.resident.size == size);
        let mut separate = kept.unwrap_or_else(|| {
            let readable = gpu.readable(size, [1, levels], wgpu::TextureUsages::COPY_DST);
            SeparateImage {
                resident: ResidentImage::new(source, frame),
                readable,
                binding: None,
                found_atlas_full,
                downsampler: None,
            }
        });
        separate.resident.last_frame = frame;

        if separate.resident.is_behind(source) {
            // Mipmaps are computed from the whole image, so a partial update will not do.
            if levels > 1 {
                separate.resident.forget();
            }

            let mut level = 0;
            let mut next = separate.resident.catch_up();
            while let Some(patch) = next {
                send(gpu, &separate.readable.texture, AtlasPosition::default(), level, &patch);
                level += 1;
                next = (level < levels).then(|| patch.halved());
            }
        }

        let binding = *separate.binding.get_or_insert_with(|| self.bind(separate.readable.clone()));
        self.separate.insert(source.key(), separate);
        Ok(binding)
    }
}

fn atlas(gpu: &Gpu, pages: u32) -> ShaderTexture {
    gpu.readable(UVec2::splat(PAGE_SIDE), [pages, 1], wgpu::TextureUsages::COPY_DST)
}

fn destination(texture: &wgpu::Texture, place: AtlasPosition) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: place.corner.x, y: place.corner.y, z: place.page };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}

/// Uploads a patch to an image at `place`. It goes in bands, since wgpu's staging buffer has a size limit.
pub(super) fn send(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    place: AtlasPosition,
    mip_level: u32,
    Patch { area, pixels }: &Patch,
) {
    const BAND_ROWS: usize = 1024;
    let layout =
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(area.width * 4), rows_per_image: None };

    for (y, band) in (0..).step_by(BAND_ROWS).zip(pixels.chunks(BAND_ROWS * area.width.max(1) as usize)) {
        let corner = place.corner + area.origin() + UVec2::new(0, y);
        let to = wgpu::TexelCopyTextureInfo {
            mip_level,
            ..destination(texture, AtlasPosition { corner, ..place })
        };
        let size = UVec2::new(area.width, band.len() as u32 / area.width);
        gpu.queue.write_texture(to, band.as_flattened(), layout, extent(size));
    }
}
