//! Every image that the GPU has: most in one array texture, the atlas, and some in textures of their own.

mod mipmaps;
pub(super) mod packer;
pub(super) mod resident;

use glam::UVec2;
use rustc_hash::FxHashMap;

use self::{
    mipmaps::Downsampler,
    packer::{PAGE_SIDE, Packer, Place, RECENT_FRAMES},
    resident::{Patch, Resident},
};
use super::device::{Gpu, Readable, error::GpuError, extent};
use crate::{
    list::d2::{ImageKey, ImageSource},
    math::color::Color,
    resources::{image::Image, texture::Texture},
};

/// Which of a frame's textures a draw call reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Binding(u32);

impl Binding {
    pub(super) const ATLAS: Self = Self(0);
}

/// Where an image is in this frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Home {
    pub(super) binding: Binding,
    pub(super) place: Place,
}

/// An image that is too large for the atlas, has mipmaps, is a material's, or found the atlas full.
struct Separate {
    resident: Resident,
    readable: Readable,
    /// Its binding in the frame that last used it.
    binding: Option<Binding>,
    found_atlas_full: bool,
    /// Only for mipmaps of a texture that a view has painted.
    downsampler: Option<Downsampler>,
}

/// The texture that takes a view's picture.
#[derive(Clone, Copy)]
pub(super) struct Receiver {
    pub(super) id: u64,
    pub(super) home: Home,
    pub(super) size: UVec2,
}

pub(super) struct Images {
    packer: Packer,
    /// This frame's textures. The first is the atlas.
    bound: Vec<Readable>,
    separate: FxHashMap<ImageKey, Separate>,
    /// Stands in for a material's texture.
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
        self.separate.retain(|_, Separate { resident, binding, found_atlas_full, .. }| {
            *binding = None;
            let is_idle = self.packer.frame - resident.last_frame > RECENT_FRAMES;
            !(resident.is_dropped() || (*found_atlas_full && is_idle))
        });
    }

    pub(super) fn pages(&self) -> usize {
        self.packer.pages() as usize
    }

    /// Where `source` is for the rest of the frame.
    pub(super) fn home(&mut self, gpu: &Gpu, source: &ImageSource) -> Result<Home, GpuError> {
        let suits_atlas =
            source.size().max_element() <= PAGE_SIDE && !matches!(source, ImageSource::Mipmaps(_));
        let has_left = !self.separate.is_empty() && self.separate.contains_key(&source.key());
        match (suits_atlas && !has_left).then(|| self.packer.place(source)).flatten() {
            Some(place) => Ok(Home { binding: Binding::ATLAS, place }),
            None => Ok(Home { binding: self.separate(gpu, source, suits_atlas)?, place: Place::default() }),
        }
    }

    /// A material's texture, alone in its binding.
    pub(super) fn alone(&mut self, gpu: &Gpu, texture: Option<&Texture>) -> Result<Binding, GpuError> {
        self.separate(gpu, &ImageSource::Texture(texture.unwrap_or(&self.white).clone()), false)
    }

    /// Lets the rest of the frame read a texture that is kept elsewhere.
    pub(super) fn bind(&mut self, readable: Readable) -> Binding {
        self.bound.push(readable);
        Binding(self.bound.len() as u32 - 1)
    }

    pub(super) fn get(&self, binding: Binding) -> &Readable {
        &self.bound[binding.0 as usize]
    }

    /// Sends the atlas the pixels of every image that has come or changed since the last call.
    pub(super) fn upload(&mut self, gpu: &Gpu) {
        let has_grown = self.packer.pages() > self.bound[0].texture.depth_or_array_layers();
        if has_grown {
            // Everything is sent again, so it doubles to make that rare.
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
        Receiver { id, home, size }: Receiver,
    ) {
        let to = destination(&self.get(home.binding).texture, home.place);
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

    fn separate(
        &mut self,
        gpu: &Gpu,
        source: &ImageSource,
        found_atlas_full: bool,
    ) -> Result<Binding, GpuError> {
        let (size, frame, limit) = (source.size(), self.packer.frame, gpu.max_side());
        if size.max_element() > limit {
            return Err(GpuError::TextureSize { size, limit });
        }
        let levels =
            if matches!(source, ImageSource::Mipmaps(_)) { size.max_element().ilog2() + 1 } else { 1 };
        let kept = self.separate.remove(&source.key()).filter(|it| it.resident.size == size);
        let mut separate = kept.unwrap_or_else(|| {
            let readable = gpu.readable(size, [1, levels], wgpu::TextureUsages::COPY_DST);
            Separate {
                resident: Resident::new(source, frame),
                readable,
                binding: None,
                found_atlas_full,
                downsampler: None,
            }
        });
        separate.resident.last_frame = frame;
        if separate.resident.is_behind(source) {
            if levels > 1 {
                separate.resident.forget();
            }
            let mut level = 0;
            let mut next = separate.resident.catch_up();
            while let Some(patch) = next {
                send(gpu, &separate.readable.texture, Place::default(), level, &patch);
                level += 1;
                next = (level < levels).then(|| patch.halved());
            }
        }
        let binding = *separate.binding.get_or_insert_with(|| self.bind(separate.readable.clone()));
        self.separate.insert(source.key(), separate);
        Ok(binding)
    }
}

fn atlas(gpu: &Gpu, pages: u32) -> Readable {
    gpu.readable(UVec2::splat(PAGE_SIDE), [pages, 1], wgpu::TextureUsages::COPY_DST)
}

fn destination(texture: &wgpu::Texture, place: Place) -> wgpu::TexelCopyTextureInfo<'_> {
    let origin = wgpu::Origin3d { x: place.corner.x, y: place.corner.y, z: place.page };
    wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() }
}

/// Sends it in bands, since the buffer that wgpu passes it through has a limit.
pub(super) fn send(
    gpu: &Gpu,
    texture: &wgpu::Texture,
    place: Place,
    mip_level: u32,
    Patch { area, pixels }: &Patch,
) {
    const BAND_ROWS: usize = 1024;
    let layout =
        wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(area.width * 4), rows_per_image: None };
    for (y, band) in (0..).step_by(BAND_ROWS).zip(pixels.chunks(BAND_ROWS * area.width.max(1) as usize)) {
        let corner = place.corner + area.origin() + UVec2::new(0, y);
        let to = wgpu::TexelCopyTextureInfo { mip_level, ..destination(texture, Place { corner, ..place }) };
        let size = UVec2::new(area.width, band.len() as u32 / area.width);
        gpu.queue.write_texture(to, band.as_flattened(), layout, extent(size));
    }
}
