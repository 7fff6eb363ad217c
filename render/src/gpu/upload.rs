//! Copies recordings into GPU buffers, through staging memory that is used again every frame.

use std::ops::Range;

use glam::{Affine2, Vec2};
use wgpu::util::StagingBelt;

use super::{
    GpuError,
    batch::{Batch, Batches, PaneUniform, Shading, scissor},
    device::Gpu,
    packer::Packer,
};
use crate::{
    BlendMode, Clip, PixelRect, Recording, Rect,
    list::{Instance, Kind, Quad, Run},
};

const INSTANCE_BYTES: usize = size_of::<Instance>();
/// The most instances in one buffer (12 MiB). A view with more takes several, so there is no limit.
const BUFFER_INSTANCES: usize = 1 << 18;
const STAGING_CHUNK_BYTES: u64 = 1 << 20;
/// In an instance's tag. With premultiplied color, additive paint is ordinary paint whose alpha is zero,
/// so the two share draw calls.
const ADDITIVE: u32 = 1 << 28;

pub(super) struct Uploader {
    pub(super) batches: Batches,
    pub(super) buffers: Vec<wgpu::Buffer>,
    /// How many of `buffers` this frame has filled.
    filled: usize,
    pub(super) belt: StagingBelt,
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
}

impl Uploader {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            batches: Batches::default(),
            buffers: Vec::new(),
            filled: 0,
            belt: StagingBelt::new(gpu.device.clone(), STAGING_CHUNK_BYTES),
            runs: Vec::new(),
            places: Vec::new(),
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.batches.clear();
        self.filled = 0;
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

        let pane = Rect::from_min_size(Vec2::ZERO, recording.viewport.size().as_vec2());
        let background =
            [Instance::plain(Kind::Solid, Quad::new(pane, &Affine2::IDENTITY), recording.background)];
        let background = &background[..usize::from(recording.background.a > 0)];
        let mut remaining = background.len() + self.runs.iter().map(|run| run.instances.len()).sum::<usize>();
        let unclipped = Clip::NONE;
        let background =
            Piece { instances: background, places: &[0], blend: BlendMode::Alpha, clip: &unclipped };
        let mut pieces = self.runs.iter().map(|run| {
            let list = recording.list(run.list);
            let instances = &list.instances[run.instances.clone()];
            Piece { instances, places: &self.places[run.list], blend: run.blend, clip: run.clip(list) }
        });

        let (mut piece, mut is_background) = (background, true);
        while remaining > 0 {
            let count = remaining.min(BUFFER_INSTANCES);
            let bytes = (count * INSTANCE_BYTES) as u64;
            let buffer = reserve(gpu, &mut self.buffers, self.filled, bytes)?;
            let mut staging = self.belt.write_buffer(encoder, buffer, 0, nonzero(bytes));
            let mut written = 0;
            while written < count {
                if piece.instances.is_empty() {
                    piece = pieces.next().expect("the runs hold every instance counted");
                    if std::mem::take(&mut is_background) {
                        // The background covers the most pixels, so it keeps the cheapest shader to itself.
                        self.batches.seal();
                    }
                }
                let range = written..count.min(written + piece.instances.len());
                let kinds =
                    piece.write(staging.slice(range.start * INSTANCE_BYTES..range.end * INSTANCE_BYTES));
                written = range.end;
                piece.queue(&mut self.batches, recording.viewport, self.filled, range, kinds);
            }
            self.filled += 1;
            remaining -= count;
        }
        Ok(())
    }

    /// Copies the frame's uniforms into `buffer`, which must have room for them.
    pub(super) fn write_uniforms(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let bytes = bytemuck::cast_slice::<PaneUniform, u8>(&self.batches.uniforms);
        if !bytes.is_empty() {
            self.belt.write_buffer(encoder, buffer, 0, nonzero(bytes.len() as u64)).copy_from_slice(bytes);
        }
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

impl Piece<'_> {
    /// Moves as many instances as fit into `staging`, and returns a mask of their kinds.
    fn write(&mut self, staging: wgpu::WriteOnly<'_, [u8]>) -> u32 {
        let (staging, _) = staging.into_chunks::<INSTANCE_BYTES>();
        let (now, later) = self.instances.split_at(staging.len());
        self.instances = later;
        let (places, mut kinds) = (self.places, 0);
        let flag = if self.blend == BlendMode::Additive { ADDITIVE } else { 0 };
        staging.write_iter(now.iter().map(|instance| {
            kinds |= 1 << instance.kind() as u32;
            bytemuck::cast(instance.with_image(places[instance.image()] | flag))
        }));
        kinds
    }

    fn queue(
        &self,
        batches: &mut Batches,
        viewport: PixelRect,
        buffer: usize,
        range: Range<usize>,
        kinds: u32,
    ) {
        let scissor = scissor(viewport, self.clip);
        if scissor.is_empty() {
            return;
        }
        let uniform = batches.uniform(viewport, self.clip);
        batches.push(Batch {
            viewport,
            scissor,
            uniform,
            multiply: self.blend == BlendMode::Multiply,
            shading: if self.clip.tilted().is_empty() { Shading::for_kinds(kinds) } else { Shading::Any },
            buffer,
            instances: range.start as u32..range.end as u32,
        });
    }
}

/// The buffer at `index`, made or replaced so that it holds `bytes`.
fn reserve<'a>(
    gpu: &Gpu,
    buffers: &'a mut Vec<wgpu::Buffer>,
    index: usize,
    bytes: u64,
) -> Result<&'a wgpu::Buffer, GpuError> {
    if buffers.get(index).is_none_or(|buffer| buffer.size() < bytes) {
        let buffer = gpu.buffer("instances", bytes.next_power_of_two(), wgpu::BufferUsages::VERTEX);
        gpu.check()?;
        match buffers.get_mut(index) {
            Some(small) => *small = buffer,
            None => buffers.push(buffer),
        }
    }
    Ok(&buffers[index])
}

fn nonzero(bytes: u64) -> wgpu::BufferSize {
    wgpu::BufferSize::new(bytes).expect("empty uploads are left out")
}
