//! Copies instances into staging memory in paint order, and works out their draw calls.

use std::ops::Range;

use bytemuck::Zeroable;

use super::batch::{BatchState, Blend, DrawArea, MaterialBinding, QuadBatch, QuadBatches, Shading, scissor};
use crate::{
    base::prefetch::{prefetch_beyond, prefetch_further},
    gpu::{
        device::{Gpu, error::GpuError, staging::Staging},
        images::{Binding, ImageLocation},
    },
    list::d2::{BlendMode, Clip, Instance, InstanceKind},
};

const INSTANCE_BYTES: usize = size_of::<Instance>();
/// The most instances in one block (12 MiB). A view with more takes several, so there is no limit.
pub(in crate::gpu) const BLOCK_INSTANCES: usize = 1 << 18;
/// The bit of an instance's tag that marks additive blending.
///
/// With premultiplied color, additive paint is ordinary paint whose alpha is zero, so the two share draw calls.
const ADDITIVE: u32 = 1 << 28;

/// The GPU location of each image of a list, indexed by image number. Number zero means no image.
#[derive(Default)]
pub(in crate::gpu) struct ImageLocations {
    /// Each image's position in the atlas, as the bits of an instance's tag.
    places: Vec<u32>,
    /// Each image's texture. Empty while all the images are in the atlas.
    bindings: Vec<Binding>,
}

impl ImageLocations {
    pub(in crate::gpu) fn clear(&mut self) {
        self.places.clear();
        self.places.push(0);
        self.bindings.clear();
    }

    pub(in crate::gpu) fn push(&mut self, ImageLocation { binding, place }: ImageLocation) {
        if binding != Binding::ATLAS || !self.bindings.is_empty() {
            self.bindings.resize(self.places.len(), Binding::ATLAS);
            self.bindings.push(binding);
        }
        self.places.push(place.bits());
    }
}

/// The purpose of a group of instances, which decides its shader and blend equation.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::gpu) enum Role {
    /// A list's contents.
    Paint(BlendMode),
    /// A view's background, which also writes the view's mask.
    Background,
    /// Lights and shadows, painted into the light buffer.
    Lights,
    /// Multiplies the scene by the light buffer, plus ambient light of the instance's color.
    Illumination,
    /// Multiplies the scene by the light buffer, plus white ambient light.
    Brightening,
    /// Applies the group's material as a post-processing effect.
    Effect,
}

/// Instances that share all their state.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct InstanceGroup<'a> {
    pub(in crate::gpu) instances: &'a [Instance],
    pub(in crate::gpu) role: Role,
    pub(in crate::gpu) clip: &'a Clip,
    pub(in crate::gpu) custom: Option<MaterialBinding>,
    places: &'a [u32],
    bindings: &'a [Binding],
    /// The texture that every instance reads, if `bindings` is empty.
    binding: Binding,
}

impl<'a> InstanceGroup<'a> {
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

    /// Returns the group with its instances' image numbers looked up in `locations`.
    pub(in crate::gpu) fn with_locations(self, locations: &'a ImageLocations) -> Self {
        Self { places: &locations.places, bindings: &locations.bindings, ..self }
    }

    /// Returns the group with all its instances reading one texture, from that texture's top left.
    pub(in crate::gpu) fn reading(self, binding: Binding) -> Self {
        Self { binding, ..self }
    }

    /// Copies as many instances as fit into `staging`, and returns a mask of their kinds.
    fn write(&self, staging: wgpu::WriteOnly<'_, [u8]>) -> u32 {
        let (staging, _) = staging.into_chunks::<INSTANCE_BYTES>();
        let instances = &self.instances[..staging.len()];
        let places = self.places;
        let mut kinds = 0;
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
    fn queue(
        &self,
        batches: &mut QuadBatches,
        area: DrawArea,
        block: usize,
        range: Range<usize>,
        kinds: u32,
    ) {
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
        let writes_mask = self.role == Role::Background && area.mask > 0;
        let pane = batches.pane(area.viewport, self.clip);
        let fills = self.role == Role::Background && area.mask == 0 && scissor == area.viewport;
        let fill = Some(self.instances[0].color).filter(|color| fills && color.a == u8::MAX);

        let mut push = |images, kinds, Range { start, end }: Range<usize>| {
            let settings =
                BatchState { area, writes_mask, scissor, pane, blend, images, custom: self.custom, block };
            batches.push(QuadBatch {
                settings,
                shading: self.shading(kinds),
                instances: start as u32..end as u32,
                fill,
            });
        };

        // The usual case needs no second look at the instances.
        if self.bindings.is_empty() && kinds & Shading::FULL_KINDS == 0 {
            return push(self.binding, kinds, range);
        }

        // Otherwise, cut wherever the texture or the need for the full shader changes. A tail stays with its triangle.
        let is_full = |instance: &Instance| instance.kind_bit() & Shading::FULL_KINDS != 0;
        let binding_of =
            |instance: &Instance| self.bindings.get(instance.image()).filter(|_| instance.image() > 0);
        let mut start = range.start;
        let mut binding = self.binding;
        let together = |a: &Instance, b: &Instance| {
            b.kind() == InstanceKind::Tail || (is_full(a) == is_full(b) && binding_of(a) == binding_of(b))
        };

        for chunk in self.instances[..range.len()].chunk_by(together) {
            // Instances with no image can share any draw call, so they keep the current texture.
            binding = binding_of(&chunk[0]).copied().unwrap_or(binding);
            push(
                binding,
                chunk.iter().fold(0, |kinds, it| kinds | it.kind_bit()),
                start..start + chunk.len(),
            );
            start += chunk.len();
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

/// A frame's staging memory, and the 2D draw calls that read it.
pub(in crate::gpu) struct Uploader {
    pub(in crate::gpu) batches: QuadBatches,
    pub(in crate::gpu) staging: Staging,
}

impl Uploader {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        Self { batches: QuadBatches::default(), staging: Staging::new(gpu) }
    }

    pub(in crate::gpu) fn begin_frame(&mut self) {
        self.batches.clear();
        self.staging.blocks.clear();
    }

    /// Uploads `groups` and queues their draw calls.
    pub(in crate::gpu) fn paint<'a>(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        area: DrawArea,
        groups: impl Iterator<Item = InstanceGroup<'a>> + Clone,
    ) -> Result<(), GpuError> {
        let mut remaining: usize = groups.clone().map(|group| group.instances.len()).sum();
        let mut groups = groups.filter(|group| !group.instances.is_empty());
        let mut group = InstanceGroup::new(&[], Role::Lights);

        while remaining > 0 {
            let count = remaining.min(BLOCK_INSTANCES);
            let block = self.staging.blocks.len();
            let mut staging = self.staging.add_block(gpu, encoder, (count + 1) * INSTANCE_BYTES)?;

            let mut written = 0;
            while written < count {
                if group.instances.is_empty() {
                    group = groups.next().expect("the pieces hold every instance counted");
                }

                let range = written..count.min(written + group.instances.len());
                let kinds =
                    group.write(staging.slice(range.start * INSTANCE_BYTES..range.end * INSTANCE_BYTES));
                group.queue(&mut self.batches, area, block, range.clone(), kinds);
                group.instances = &group.instances[range.len()..];
                written = range.end;
                if group.role == Role::Background {
                    // The background covers the most pixels, so it keeps the cheapest shader to itself.
                    self.batches.seal();
                }
            }

            // Shaders read one instance ahead, and a block may end between a triangle and its tail.
            let next = group.instances.first().copied().unwrap_or_else(Instance::zeroed);
            staging.slice(count * INSTANCE_BYTES..).copy_from_slice(bytemuck::bytes_of(&next));
            remaining -= count;
        }
        Ok(())
    }
}
