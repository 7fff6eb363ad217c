//! Copies instances into staging memory in paint order, and works out their draw calls.

use std::ops::Range;

use bytemuck::Zeroable;

use super::batch::{Area, Batch, Batches, Blend, Custom, Settings, Shading, scissor};
use crate::{
    base::prefetch::{prefetch_beyond, prefetch_further},
    gpu::{
        device::{Gpu, error::GpuError, staging::Staging},
        images::{Binding, Home},
    },
    list::d2::{BlendMode, Clip, Instance, Kind},
};

const INSTANCE_BYTES: usize = size_of::<Instance>();
/// The most instances in one block (12 MiB). A view with more takes several, so there is no limit.
pub(in crate::gpu) const BLOCK_INSTANCES: usize = 1 << 18;
/// In an instance's tag. With premultiplied color, additive paint is ordinary paint whose alpha is zero,
/// so the two share draw calls.
const ADDITIVE: u32 = 1 << 28;

/// Where each image of a list is, by its number. Number zero is no image.
#[derive(Default)]
pub(in crate::gpu) struct Homes {
    places: Vec<u32>,
    /// Empty while all are in the atlas.
    bindings: Vec<Binding>,
}

impl Homes {
    pub(in crate::gpu) fn clear(&mut self) {
        self.places.clear();
        self.places.push(0);
        self.bindings.clear();
    }

    pub(in crate::gpu) fn push(&mut self, Home { binding, place }: Home) {
        if binding != Binding::ATLAS || !self.bindings.is_empty() {
            self.bindings.resize(self.places.len(), Binding::ATLAS);
            self.bindings.push(binding);
        }
        self.places.push(place.bits());
    }
}

/// What some instances are for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) enum Role {
    /// A list's contents.
    Paint(BlendMode),
    /// They also write the view's mask.
    Background,
    Lights,
    /// They show the light buffer, under ambient light of their own color.
    Illumination,
    /// The same under white ambient light.
    Brightening,
    /// They apply their material as an effect.
    Effect,
}

/// Instances that share all their state.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct Piece<'a> {
    pub(in crate::gpu) instances: &'a [Instance],
    pub(in crate::gpu) role: Role,
    pub(in crate::gpu) clip: &'a Clip,
    pub(in crate::gpu) custom: Option<Custom>,
    places: &'a [u32],
    bindings: &'a [Binding],
    /// That of every instance, if there are no `bindings`.
    binding: Binding,
}

impl<'a> Piece<'a> {
    pub(in crate::gpu) fn new(instances: &'a [Instance], role: Role) -> Self {
        static UNCLIPPED: Clip = Clip::NONE;
        Self {
            instances,
            role,
            clip: &UNCLIPPED,
            custom: None,
            places: &[0],
            bindings: &[],
            binding: Binding::ATLAS,
        }
    }

    /// For instances whose images are numbered in `homes`.
    pub(in crate::gpu) fn with_homes(self, homes: &'a Homes) -> Self {
        Self { places: &homes.places, bindings: &homes.bindings, ..self }
    }

    /// For instances that all read one texture from its top left.
    pub(in crate::gpu) fn reading(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    /// Copies as many instances as fit into `staging`, and returns a mask of their kinds.
    fn write(&self, staging: wgpu::WriteOnly<'_, [u8]>) -> u32 {
        let (staging, _) = staging.into_chunks::<INSTANCE_BYTES>();
        let (instances, places, mut kinds) = (&self.instances[..staging.len()], self.places, 0);
        let flag = if self.role == Role::Paint(BlendMode::Additive) { ADDITIVE } else { 0 };
        for (place, instance) in staging.into_iter().zip(instances) {
            kinds |= instance.kind_bit();
            let (rest, tag) = instance.bytes_with_image(places[instance.image()] | flag);
            let mut place = wgpu::WriteOnly::<[u8]>::from(place);
            prefetch_beyond(instance);
            prefetch_further(place.as_raw_element_ptr().as_ptr());
            place.slice(..rest.len()).copy_from_slice(rest);
            place.slice(rest.len()..).copy_from_slice(&tag);
        }
        kinds
    }

    /// Queues the instances that have been written to `range` of a block.
    fn queue(&self, batches: &mut Batches, area: Area, block: usize, range: Range<usize>, kinds: u32) {
        let scissor = scissor(area.viewport, self.clip.bounds()).intersection(area.bounds);
        if scissor.is_empty() {
            return;
        }
        let blend = match self.role {
            Role::Paint(BlendMode::Multiply) | Role::Brightening => Blend::Multiply,
            Role::Lights => Blend::Light,
            Role::Illumination => Blend::Illuminate,
            _ => Blend::Over,
        };
        let (writes_mask, pane) =
            (self.role == Role::Background && area.mask > 0, batches.pane(area.viewport, self.clip));
        let fills = self.role == Role::Background && area.mask == 0 && scissor == area.viewport;
        let fill = Some(self.instances[0].color).filter(|color| fills && color.a == u8::MAX);
        let mut push = |images, kinds, Range { start, end }: Range<usize>| {
            let settings =
                Settings { area, writes_mask, scissor, pane, blend, images, custom: self.custom, block };
            batches.push(Batch {
                settings,
                shading: self.shading(kinds),
                instances: start as u32..end as u32,
                fill,
            });
        };
        if self.bindings.is_empty() && kinds & Shading::FULL_KINDS == 0 {
            return push(self.binding, kinds, range);
        }

        let is_full = |instance: &Instance| instance.kind_bit() & Shading::FULL_KINDS != 0;
        let binding_of =
            |instance: &Instance| self.bindings.get(instance.image()).filter(|_| instance.image() > 0);
        let (mut start, mut binding) = (range.start, self.binding);
        let together = |a: &Instance, b: &Instance| {
            b.kind() == Kind::Tail || (is_full(a) == is_full(b) && binding_of(a) == binding_of(b))
        };
        for stretch in self.instances[..range.len()].chunk_by(together) {
            // What has no image can share any draw call.
            binding = binding_of(&stretch[0]).copied().unwrap_or(binding);
            push(
                binding,
                stretch.iter().fold(0, |kinds, it| kinds | it.kind_bit()),
                start..start + stretch.len(),
            );
            start += stretch.len();
        }
    }

    fn shading(&self, kinds: u32) -> Shading {
        match self.role {
            Role::Lights => Shading::Light,
            Role::Illumination => Shading::Illumination,
            Role::Brightening => Shading::Brightening,
            Role::Effect => Shading::Effect,
            _ if self.custom.is_some() => Shading::Material,
            Role::Paint(blend) if blend == BlendMode::Multiply || !self.clip.tilted().is_empty() => {
                Shading::for_kinds(kinds).max(Shading::Any)
            }
            _ => Shading::for_kinds(kinds),
        }
    }
}

pub(in crate::gpu) struct Uploader {
    pub(in crate::gpu) batches: Batches,
    pub(in crate::gpu) staging: Staging,
}

impl Uploader {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        Self { batches: Batches::default(), staging: Staging::new(gpu) }
    }

    pub(in crate::gpu) fn begin_frame(&mut self) {
        self.batches.clear();
        self.staging.blocks.clear();
    }

    /// Uploads `pieces` and queues their draw calls.
    pub(in crate::gpu) fn paint<'a>(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        area: Area,
        pieces: impl Iterator<Item = Piece<'a>> + Clone,
    ) -> Result<(), GpuError> {
        let mut remaining: usize = pieces.clone().map(|piece| piece.instances.len()).sum();
        let mut pieces = pieces.filter(|piece| !piece.instances.is_empty());
        let mut piece = Piece::new(&[], Role::Lights);
        while remaining > 0 {
            let (count, block) = (remaining.min(BLOCK_INSTANCES), self.staging.blocks.len());
            let mut staging = self.staging.add_block(gpu, encoder, (count + 1) * INSTANCE_BYTES)?;
            let mut written = 0;
            while written < count {
                if piece.instances.is_empty() {
                    piece = pieces.next().expect("the pieces hold every instance counted");
                }
                let range = written..count.min(written + piece.instances.len());
                let kinds =
                    piece.write(staging.slice(range.start * INSTANCE_BYTES..range.end * INSTANCE_BYTES));
                piece.queue(&mut self.batches, area, block, range.clone(), kinds);
                (piece.instances, written) = (&piece.instances[range.len()..], range.end);
                if piece.role == Role::Background {
                    // The background covers the most pixels, so it keeps the cheapest shader to itself.
                    self.batches.seal();
                }
            }
            // Shaders read one instance ahead, and a block may end between a triangle and its tail.
            let next = piece.instances.first().copied().unwrap_or_else(Instance::zeroed);
            staging.slice(count * INSTANCE_BYTES..).copy_from_slice(bytemuck::bytes_of(&next));
            remaining -= count;
        }
        Ok(())
    }
}
