//! Decides where each image goes in the atlas, and which images are evicted when it is full.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::resident::{Patch, ResidentImage};
use crate::list::d2::{ImageKey, ImageSource};

/// The width and height of an atlas page, in texels. Every WebGL2 device supports this size.
pub(in crate::gpu) const PAGE_SIDE: u32 = 2048;
/// The most atlas pages, which is as many as the six bits in [`AtlasPosition::bits`] can number.
pub(in crate::gpu) const MAX_PAGES: usize = 64;
/// How many frames a drawn texture counts as recent. The atlas grows before it evicts a recent texture.
pub(in crate::gpu) const RECENT_FRAMES: u64 = 120;
/// How many frames a drawn glyph counts as recent. Zooming text makes new glyphs every frame and never reuses them.
const RECENT_GLYPH_FRAMES: u64 = 2;

/// The page and the top left corner of an image in the atlas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::gpu) struct AtlasPosition {
    pub(in crate::gpu) page: u32,
    pub(in crate::gpu) corner: UVec2,
}

impl AtlasPosition {
    /// Packs the position as the shader reads it, from the low 28 bits of an instance's tag.
    pub(in crate::gpu) fn bits(self) -> u32 {
        self.page << 22 | self.corner.y << 11 | self.corner.x
    }
}

struct AtlasEntry {
    resident: ResidentImage,
    place: AtlasPosition,
    allocation: AllocId,
}

/// The allocator of space in the atlas.
///
/// Images are packed edge to edge. The shader reads whole texels inside the source rectangle, so it cannot see a
/// neighbor.
pub(in crate::gpu) struct Packer {
    pages: Vec<AtlasAllocator>,
    max_pages: usize,
    entries: FxHashMap<ImageKey, AtlasEntry>,
    /// Images whose pixels are missing or out of date. Holding them keeps them alive until those are sent.
    pending_uploads: Vec<ImageSource>,
    pub(in crate::gpu) frame: u64,
}

impl Packer {
    pub(in crate::gpu) fn new(max_pages: usize) -> Self {
        Self {
            pages: vec![new_page()],
            max_pages,
            entries: FxHashMap::default(),
            pending_uploads: Vec::new(),
            frame: 0,
        }
    }

    pub(in crate::gpu) fn begin_frame(&mut self) {
        self.frame += 1;
    }

    pub(in crate::gpu) fn pages(&self) -> u32 {
        self.pages.len() as u32
    }

    /// Returns the position of `source`, where it stays at least until the frame ends.
    ///
    /// Returns `None` if the images of this frame have filled every page.
    pub(in crate::gpu) fn place(&mut self, source: &ImageSource) -> Option<AtlasPosition> {
        let key = source.key();
        let size = source.size();
        match self.entries.get_mut(&key) {
            Some(AtlasEntry { resident, place, .. }) if resident.size == size => {
                resident.last_frame = self.frame;
                if resident.is_behind(source) {
                    self.pending_uploads.push(source.clone());
                }
                return Some(*place);
            }
            Some(resized) => {
                self.pages[resized.place.page as usize].deallocate(resized.allocation);
                self.entries.remove(&key);
            }
            None => {}
        }

        let (place, allocation) = self.make_room(size)?;
        self.entries
            .insert(key, AtlasEntry { resident: ResidentImage::new(source, self.frame), place, allocation });
        self.pending_uploads.push(source.clone());
        Some(place)
    }

    /// Calls `send` with the pixels that the atlas lacks. If the atlas texture `is_new`, it lacks all of them.
    pub(in crate::gpu) fn take_patches(&mut self, is_new: bool, mut send: impl FnMut(AtlasPosition, &Patch)) {
        let mut catch_up = |entry: &mut AtlasEntry| {
            if let Some(patch) = entry.resident.catch_up() {
                send(entry.place, &patch);
            }
        };

        if is_new {
            for entry in self.entries.values_mut() {
                entry.resident.forget();
                catch_up(entry);
            }
        }

        for source in self.pending_uploads.drain(..) {
            if let Some(entry) = self.entries.get_mut(&source.key()) {
                catch_up(entry);
            }
        }
    }

    /// Allocates `size` texels. If they do not fit, evicts old images, and then adds a page or evicts recent ones.
    fn make_room(&mut self, size: UVec2) -> Option<(AtlasPosition, AllocId)> {
        if let Some(room) = self.allocate(size) {
            return Some(room);
        }

        self.evict_unused_for(RECENT_FRAMES);
        if let Some(room) = self.allocate(size) {
            return Some(room);
        }

        if self.pages.len() < self.max_pages {
            self.pages.push(new_page());
        } else {
            self.evict_unused_for(1);
        }
        self.allocate(size)
    }

    fn allocate(&mut self, size: UVec2) -> Option<(AtlasPosition, AllocId)> {
        (0..).zip(&mut self.pages).find_map(|(page, allocator)| {
            let allocation = allocator.allocate(size2(size.x as i32, size.y as i32))?;
            let corner = UVec2::new(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32);
            Some((AtlasPosition { page, corner }, allocation.id))
        })
    }

    /// Evicts images that are dropped or have been idle for `frames`, but never one that this frame has used.
    fn evict_unused_for(&mut self, frames: u64) {
        self.entries.retain(|_, AtlasEntry { resident, place, allocation }| {
            let idle = self.frame - resident.last_frame;
            let frames = if resident.is_glyph() { frames.min(RECENT_GLYPH_FRAMES) } else { frames };
            let keep = idle == 0 || (idle < frames && !resident.is_dropped());
            if !keep {
                self.pages[place.page as usize].deallocate(*allocation);
            }
            keep
        });
    }
}

fn new_page() -> AtlasAllocator {
    AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::{
        list::d2::DrawList,
        math::color::Color,
        resources::{image::Image, texture::Texture},
    };

    /// Returns a texture that fills half a page.
    fn half_page() -> ImageSource {
        let image = Image::from_fn(UVec2::new(PAGE_SIDE, PAGE_SIDE / 2), |_, _| Color::WHITE).unwrap();
        ImageSource::Texture(Texture::new(image))
    }

    #[test]
    fn dropped_textures_make_room_before_the_atlas_grows() {
        let mut packer = Packer::new(4);
        for _ in 0..6 {
            packer.begin_frame();
            packer.place(&half_page()).unwrap();
            packer.pending_uploads.clear();
        }
        assert_eq!(packer.pages(), 1);
    }

    #[test]
    fn zooming_text_does_not_grow_the_atlas() {
        let mut packer = Packer::new(MAX_PAGES);
        for frame in 0..150 {
            let mut list = DrawList::default();
            list.text("A GROWING TITLE", Vec2::ZERO, 100.0 + frame as f32, Color::WHITE);
            packer.begin_frame();
            list.images.sources.iter().for_each(|glyph| _ = packer.place(glyph).unwrap());
        }
        assert_eq!(packer.pages(), 1);
    }

    #[test]
    fn a_full_atlas_grows_then_evicts_and_never_gives_up_what_this_frame_uses() {
        let textures: Vec<_> = (0..5).map(|_| half_page()).collect();
        let mut packer = Packer::new(2);
        let places: Vec<_> = textures[..4].iter().map(|texture| packer.place(texture).unwrap()).collect();
        assert_eq!(packer.pages(), 2);
        assert_eq!(packer.place(&textures[4]), None);

        packer.begin_frame();
        assert_eq!(packer.place(&textures[0]).unwrap(), places[0]);
        assert_ne!(packer.place(&textures[4]).unwrap(), places[0]);
        assert_eq!(packer.place(&textures[0]).unwrap(), places[0]);
    }
}
