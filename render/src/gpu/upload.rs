//! Copies recordings into staging memory in paint order, and works out their draw calls.

use std::ops::Range;

use glam::{Affine2, UVec2, Vec2};

use super::{
    GpuError,
    batch::{Area, Batch, Batches, Shading, scissor},
    device::Gpu,
    packer::{Packer, Place},
    staging::Staging,
};
use crate::{
    BlendMode, Clip, Recording, Rect,
    list::{ImageSource, Instance, Kind, Quad, Run},
};

const INSTANCE_BYTES: usize = size_of::<Instance>();
/// The most instances in one block (12 MiB). A view with more takes several, so there is no limit.
const BLOCK_INSTANCES: usize = 1 << 18;
/// In an instance's tag. With premultiplied color, additive paint is ordinary paint whose alpha is zero,
/// so the two share draw calls.
const ADDITIVE: u32 = 1 << 28;

pub(super) struct Uploader {
    pub(super) batches: Batches,
    pub(super) staging: Staging,
    /// The place in the atlas, and the size, of each texture that this frame paints.
    pub(super) textures: Vec<(Place, UVec2)>,
    /// How many masks this frame has had.
    masks: u8,
    runs: Vec<Run>,
    /// The atlas place of each image of each list of the view in hand.
    places: Vec<Vec<u32>>,
}

/// Instances that share a blend mode and a clip.
struct Piece<'a> {
    instances: &'a [Instance],
    places: &'a [u32],
    blend: BlendMode,
    clip: &'a Clip,
    is_background: bool,
}

impl Uploader {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            batches: Batches::default(),
            staging: Staging::new(gpu),
            textures: Vec::new(),
            masks: 0,
            runs: Vec::new(),
            places: Vec::new(),
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.batches.clear();
        self.staging.blocks.clear();
        self.textures.clear();
        self.masks = 0;
    }

    /// Uploads one view and queues its draw calls.
    pub(super) fn add(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        packer: &mut Packer,
        recording: &Recording,
    ) -> Result<(), GpuError> {
        self.place_images(packer, recording)?;
        self.runs.clear();
        recording.append_runs(&mut self.runs);

        let (area, background) = (self.area(packer, recording)?, background(recording));
        let mut remaining = background.len() + self.runs.iter().map(|run| run.instances.len()).sum::<usize>();
        let unclipped = Clip::NONE;
        let mut piece = Piece {
            instances: &background,
            places: &[0],
            blend: BlendMode::Alpha,
            clip: &unclipped,
            is_background: true,
        };
        let mut pieces = self.runs.iter().map(|run| {
            let (list, places) = (recording.list(run.list), &self.places[run.list]);
            let instances = &list.instances[run.instances.clone()];
            Piece { instances, places, blend: run.blend, clip: run.clip(list), is_background: false }
        });
        while remaining > 0 {
            let count = remaining.min(BLOCK_INSTANCES);
            let block = self.staging.blocks.len();
            let mut staging = self.staging.add_block(gpu, encoder, count * INSTANCE_BYTES)?;
            let mut written = 0;
            while written < count {
                if piece.instances.is_empty() {
                    if piece.is_background {
                        // The background covers the most pixels, so it keeps the cheapest shader to itself.
                        self.batches.seal();
                    }
                    piece = pieces.next().expect("the runs hold every instance counted");
                }
                let range = written..count.min(written + piece.instances.len());
                let kinds =
                    piece.write(staging.slice(range.start * INSTANCE_BYTES..range.end * INSTANCE_BYTES));
                written = range.end;
                piece.queue(&mut self.batches, area, block, range, kinds);
            }
            remaining -= count;
        }
        Ok(())
    }

    fn area(&mut self, packer: &mut Packer, recording: &Recording) -> Result<Area, GpuError> {
        let mut area = Area { texture: None, viewport: recording.viewport, mask: 0 };
        if let Some(texture) = &recording.texture {
            let painted = (packer.place(&ImageSource::Texture(texture.clone()))?, texture.size());
            let known = self.textures.iter().position(|&other| other == painted);
            area.texture = Some(known.unwrap_or(self.textures.len()));
            self.textures.extend(known.is_none().then_some(painted));
        }
        if recording.mask.is_some() {
            self.masks = self.masks.checked_add(1).ok_or(GpuError::TooManyMasks { limit: u8::MAX.into() })?;
            area.mask = self.masks;
        }
        Ok(area)
    }

    fn place_images(&mut self, packer: &mut Packer, recording: &Recording) -> Result<(), GpuError> {
        self.places.resize_with(self.places.len().max(recording.lists().count()), Vec::new);
        for (list, places) in recording.lists().zip(&mut self.places) {
            places.clear();
            places.push(0);
            for source in &list.images.sources {
                places.push(packer.place(source)?.bits());
            }
        }
        Ok(())
    }
}

fn background(recording: &Recording) -> Vec<Instance> {
    let solid = |quad| Instance::plain(Kind::Solid, quad, recording.background);
    let pane = Rect::from_min_size(Vec2::ZERO, recording.viewport.size().as_vec2());
    match &recording.mask {
        Some(mask) => mask.triangles().map(|[a, b, c]| solid(Quad::from_corners([a, b, c, c]))).collect(),
        None if recording.background.a > 0 => vec![solid(Quad::new(pane, &Affine2::IDENTITY))],
        None => Vec::new(),
    }
}

impl Piece<'_> {
    /// Moves as many instances as fit into `staging`, and returns a mask of their kinds.
    fn write(&mut self, staging: wgpu::WriteOnly<'_, [u8]>) -> u32 {
        let (staging, _) = staging.into_chunks::<INSTANCE_BYTES>();
        let (now, later) = self.instances.split_at(staging.len());
        self.instances = later;
        let (places, mut kinds) = (self.places, 0);
        let flag = if self.blend == BlendMode::Additive { ADDITIVE } else { 0 };
        staging.write_iter(now.iter().map(|instance| {
            kinds |= instance.kind_bit();
            bytemuck::cast(instance.with_image(places[instance.image()] | flag))
        }));
        kinds
    }

    fn queue(&self, batches: &mut Batches, area: Area, block: usize, range: Range<usize>, kinds: u32) {
        let scissor = scissor(area.viewport, self.clip.bounds());
        if scissor.is_empty() {
            return;
        }
        let uniform = batches.uniform(area.viewport, self.clip);
        batches.push(Batch {
            area,
            writes_mask: self.is_background && area.mask > 0,
            scissor,
            uniform,
            multiply: self.blend == BlendMode::Multiply,
            shading: if self.clip.tilted().is_empty() { Shading::for_kinds(kinds) } else { Shading::Any },
            block,
            instances: range.start as u32..range.end as u32,
        });
    }
}
