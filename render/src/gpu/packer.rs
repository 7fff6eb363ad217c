//! Decides where each image lives in the atlas, and which ones make way when it is full.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::GpuError;
use crate::{
    Glyph, Texture,
    list::{ImageKey, ImageSource},
    texture::WeakTexture,
};

pub(super) const PAGE_SIDE: u32 = Texture::MAX_SIDE;
/// As many as the six bits in [`Place::bits`] can number.
pub(super) const MAX_PAGES: usize = 64;
/// The atlas grows before it gives up a texture that was drawn within this many frames.
const RECENT_FRAMES: u64 = 120;
/// The same for a glyph. Text that is zooming makes new ones in every frame, and never wants them again.
const RECENT_GLYPH_FRAMES: u64 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Place {
    pub(super) page: u32,
    pub(super) corner: UVec2,
}

impl Place {
    /// As the shader reads it from the low 28 bits of an instance's tag.
    pub(super) fn bits(self) -> u32 {
        self.page << 22 | self.corner.y << 11 | self.corner.x
    }
}

enum Origin {
    Texture(WeakTexture),
    Glyph(Glyph),
}

struct Resident {
    origin: Origin,
    place: Place,
    allocation: AllocId,
    last_frame: u64,
}

impl Resident {
    /// `None` once the game has dropped the texture.
    fn source(&self) -> Option<ImageSource> {
        match &self.origin {
            Origin::Texture(texture) => texture.upgrade().map(ImageSource::Texture),
            Origin::Glyph(glyph) => Some(ImageSource::Glyph(*glyph)),
        }
    }
}

/// Images are packed edge to edge: the shader reads whole texels inside the source rectangle, so it
/// cannot see a neighbor.
pub(super) struct Packer {
    pages: Vec<AtlasAllocator>,
    max_pages: usize,
    residents: FxHashMap<ImageKey, Resident>,
    /// Images that have a place but no pixels there yet.
    pub(super) arrivals: Vec<(ImageSource, Place)>,
    frame: u64,
}

impl Packer {
    pub(super) fn new(max_pages: usize) -> Self {
        Self {
            pages: vec![new_page()],
            max_pages,
            residents: FxHashMap::default(),
            arrivals: Vec::new(),
            frame: 0,
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.frame += 1;
    }

    pub(super) fn pages(&self) -> u32 {
        self.pages.len() as u32
    }

    /// Where `source` is. It stays there at least until the frame ends.
    pub(super) fn place(&mut self, source: &ImageSource) -> Result<Place, GpuError> {
        if let Some(resident) = self.residents.get_mut(&source.key()) {
            resident.last_frame = self.frame;
            return Ok(resident.place);
        }
        let (origin, size) = match source {
            ImageSource::Texture(texture) => (Origin::Texture(texture.downgrade()), texture.size()),
            ImageSource::Glyph(glyph) => (Origin::Glyph(*glyph), glyph.size()),
        };
        let (place, allocation) =
            self.make_room(size).ok_or(GpuError::AtlasFull { pages: self.pages(), side: PAGE_SIDE })?;
        self.residents.insert(source.key(), Resident { origin, place, allocation, last_frame: self.frame });
        self.arrivals.push((source.clone(), place));
        Ok(place)
    }

    /// Lists every resident as an arrival, for a texture that starts empty.
    pub(super) fn readmit_all(&mut self) {
        let all = self.residents.values().filter_map(|resident| Some((resident.source()?, resident.place)));
        self.arrivals = all.collect();
    }

    fn make_room(&mut self, size: UVec2) -> Option<(Place, AllocId)> {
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

    fn allocate(&mut self, size: UVec2) -> Option<(Place, AllocId)> {
        (0..).zip(&mut self.pages).find_map(|(page, allocator)| {
            let allocation = allocator.allocate(size2(size.x as i32, size.y as i32))?;
            let corner = UVec2::new(allocation.rectangle.min.x as u32, allocation.rectangle.min.y as u32);
            Some((Place { page, corner }, allocation.id))
        })
    }

    fn evict_unused_for(&mut self, frames: u64) {
        self.residents.retain(|_, resident| {
            let idle = self.frame - resident.last_frame;
            let keep = match resident.source() {
                Some(ImageSource::Texture(_)) => idle < frames,
                Some(ImageSource::Glyph(_)) => idle < frames.min(RECENT_GLYPH_FRAMES),
                None => idle == 0,
            };
            if !keep {
                self.pages[resident.place.page as usize].deallocate(resident.allocation);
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
    use super::*;
    use crate::{Color, Image};

    /// Two fill a page.
    fn half_page() -> ImageSource {
        let image = Image::from_fn(UVec2::new(PAGE_SIDE, PAGE_SIDE / 2), |_, _| Color::WHITE).unwrap();
        ImageSource::Texture(Texture::new(image).unwrap())
    }

    #[test]
    fn dropped_textures_make_room_before_the_atlas_grows() {
        let mut packer = Packer::new(4);
        for _ in 0..6 {
            packer.begin_frame();
            packer.place(&half_page()).unwrap();
            packer.arrivals.clear();
        }
        assert_eq!(packer.pages(), 1);
    }

    #[test]
    fn zooming_text_does_not_grow_the_atlas() {
        let mut packer = Packer::new(MAX_PAGES);
        for frame in 0..150 {
            let mut list = crate::DrawList::default();
            list.text("A GROWING TITLE", glam::Vec2::ZERO, 100.0 + frame as f32, Color::WHITE);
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
        assert!(matches!(packer.place(&textures[4]), Err(GpuError::AtlasFull { pages: 2, .. })));

        packer.begin_frame();
        assert_eq!(packer.place(&textures[0]).unwrap(), places[0]);
        assert_ne!(packer.place(&textures[4]).unwrap(), places[0]);
        assert_eq!(packer.place(&textures[0]).unwrap(), places[0]);
    }
}
