//! Turns a view into passes: its lights, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::{Affine2, UVec2, Vec2};

use super::{
    batch::{DrawArea, MaterialBinding, scissor},
    passes::Passes,
    upload::{ImageLocations, InstanceGroup, Role, Uploader},
};
#[cfg(feature = "3d")]
use crate::gpu::d3::State3d;
use crate::{
    gpu::{
        device::{FORMAT, Gpu, error::GpuError, scratch::Scratch},
        images::{Binding, Images, TextureTarget, packer::MAX_PAGES},
    },
    list::d2::{BlendMode, DrawList, ImageSource, Instance, InstanceKind, Quad, Recording, Run},
    math::{
        color::Color,
        d2::{Mask, PixelRect, Rect},
    },
    resources::{light::Ambient, shading::Material, text::age_text_caches, texture::Texture},
};

/// Everything that a frame builds up before it is encoded.
pub(in crate::gpu) struct FramePlan {
    pub(in crate::gpu) images: Images,
    pub(in crate::gpu) uploader: Uploader,
    pub(in crate::gpu) passes: Passes,
    pub(in crate::gpu) scratch: Scratch,
    /// How many masks this frame has had.
    masks: u8,
    view: ViewContents,
    /// The 3D resources and passes, which are created for the first 3D view.
    #[cfg(feature = "3d")]
    pub(in crate::gpu) state_3d: Option<Box<State3d>>,
}

/// The runs, materials and image locations of the view being added. Kept between views to reuse its allocations.
#[derive(Default)]
pub(in crate::gpu) struct ViewContents {
    pub(in crate::gpu) runs: Vec<Run>,
    /// The material of each run.
    customs: Vec<Option<MaterialBinding>>,
    /// The image locations of each list.
    locations: Vec<ImageLocations>,
}

/// Part of a scratch texture, which a pass paints and later ones read.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct ScratchImage {
    pub(in crate::gpu) binding: Binding,
    pub(in crate::gpu) source: PixelRect,
    pub(in crate::gpu) format: wgpu::TextureFormat,
}

impl ScratchImage {
    /// Returns an instance that shows the image stretched over `area`.
    pub(in crate::gpu) fn shown(self, area: PixelRect, kind: InstanceKind, tint: Color) -> Instance {
        Instance::textured(kind, Quad::new(area.to_rect(), &Affine2::IDENTITY), tint, 0, self.source)
    }
}

impl FramePlan {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        Self {
            images: Images::new(gpu, MAX_PAGES),
            uploader: Uploader::new(gpu),
            passes: Passes::default(),
            scratch: Scratch::default(),
            masks: 0,
            view: ViewContents::default(),
            #[cfg(feature = "3d")]
            state_3d: None,
        }
    }

    pub(in crate::gpu) fn begin_frame(&mut self, background: wgpu::Color) {
        age_text_caches();
        self.images.begin_frame();
        self.uploader.begin_frame();
        self.passes.begin_frame(background);
        self.scratch.begin_frame();
        self.masks = 0;
        #[cfg(feature = "3d")]
        if let Some(state_3d) = &mut self.state_3d {
            state_3d.begin_frame();
        }
    }
}

/// Adds views and effects to a [`FramePlan`].
pub(in crate::gpu) struct Composer<'a> {
    pub(in crate::gpu) gpu: &'a Gpu,
    pub(in crate::gpu) encoder: &'a mut wgpu::CommandEncoder,
    pub(in crate::gpu) plan: &'a mut FramePlan,
}

impl Composer<'_> {
    /// Uploads one view and queues its draw calls.
    pub(in crate::gpu) fn view(&mut self, recording: &Recording) -> Result<(), GpuError> {
        self.with_contents(recording, |this, contents, area, part| {
            this.compose(recording, contents, area, part)
        })
    }

    /// Prepares a view's images, runs and materials, and then calls `compose`, unless the view's mask leaves no pixels.
    ///
    /// `compose` is given the view's contents, its area, and the part of its viewport that needs painting.
    pub(in crate::gpu) fn with_contents<L: AsRef<DrawList>>(
        &mut self,
        recording: &Recording<L>,
        compose: impl FnOnce(&mut Self, &ViewContents, DrawArea, PixelRect) -> Result<(), GpuError>,
    ) -> Result<(), GpuError> {
        let mut contents = mem::take(&mut self.plan.view);
        let wanted = recording.mask.as_ref().map_or(Rect::EVERYTHING, Mask::bounds);
        let part = scissor(PixelRect::from_size(recording.viewport.size()), wanted);

        let area = self.gather(recording, &mut contents).and_then(|()| self.area(recording));
        let result =
            area.and_then(|area| if part.is_empty() { Ok(()) } else { compose(self, &contents, area, part) });

        self.plan.view = contents;
        result
    }

    /// Paints a view's background, `scene` and its HUD straight on its area.
    pub(in crate::gpu) fn paint_in_place<'a, L: AsRef<DrawList>>(
        &mut self,
        recording: &'a Recording<L>,
        contents: &'a ViewContents,
        area: DrawArea,
        scene: impl Iterator<Item = InstanceGroup<'a>> + Clone,
    ) -> Result<(), GpuError> {
        let background =
            background_instances(recording.viewport.size(), recording.mask.as_ref(), recording.background);
        #[expect(clippy::map_identity, reason = "it shortens the groups' lifetime to that of the background")]
        let above = scene.chain(contents.hud(recording)).map(|group| -> InstanceGroup { group });
        self.paint(area, iter::once(InstanceGroup::new(&background, Role::Background)).chain(above))
    }

    /// Paints `picture`, which holds a view's background, scene and effects, on `part` of the view's area. Then paints the
    /// HUD.
    pub(in crate::gpu) fn paint_from<L: AsRef<DrawList>>(
        &mut self,
        picture: ScratchImage,
        part: PixelRect,
        recording: &Recording<L>,
        contents: &ViewContents,
        area: DrawArea,
    ) -> Result<(), GpuError> {
        let background =
            background_instances(recording.viewport.size(), recording.mask.as_ref(), Color::TRANSPARENT);

        let quad = [picture.shown(part, InstanceKind::Nearest, Color::WHITE)];
        let picture = InstanceGroup::new(&quad, Role::Paint(BlendMode::Alpha)).reading(picture.binding);
        self.paint(
            area,
            [InstanceGroup::new(&background, Role::Background), picture]
                .into_iter()
                .chain(contents.hud(recording)),
        )
    }

    /// Adds a pass that draws to a transparent scratch texture of `size`, and runs before pass `reader`.
    ///
    /// Only `part` of the texture needs painting. Returns the area to paint, and the image through which to read it.
    pub(in crate::gpu) fn scratch_pass(
        &mut self,
        reader: usize,
        size: UVec2,
        part: PixelRect,
    ) -> (DrawArea, ScratchImage) {
        self.scratch_pass_of(FORMAT, reader, size, part)
    }

    /// Adds a pass as [`scratch_pass`](Self::scratch_pass) does, with a texture of any format.
    pub(in crate::gpu) fn scratch_pass_of(
        &mut self,
        format: wgpu::TextureFormat,
        reader: usize,
        size: UVec2,
        part: PixelRect,
    ) -> (DrawArea, ScratchImage) {
        let (readable, view) = self.plan.scratch.picture_of(format, self.gpu, size);
        let pass = self.plan.passes.add_before(reader, view);
        let picture = ScratchImage { binding: self.plan.images.bind(readable), source: part, format };
        (DrawArea { pass, viewport: PixelRect::from_size(size), bounds: part, mask: 0 }, picture)
    }

    /// Uploads `groups` and queues their draw calls in `area`.
    pub(in crate::gpu) fn paint<'a, P>(&mut self, area: DrawArea, groups: P) -> Result<(), GpuError>
    where
        P: IntoIterator<Item = InstanceGroup<'a>, IntoIter: Clone>,
    {
        self.plan.uploader.paint(self.gpu, self.encoder, area, groups.into_iter())
    }

    /// Adds a game's material and its texture to the frame.
    pub(in crate::gpu) fn custom(&mut self, material: &Material) -> Result<MaterialBinding, GpuError> {
        let (shader, values) = material.packed();
        let texture = self.plan.images.material_texture(self.gpu, material.texture())?;
        Ok(self.plan.uploader.batches.custom(shader, values, texture))
    }

    /// Places a view's images on the GPU, sorts its runs into paint order, and prepares their materials.
    fn gather<L: AsRef<DrawList>>(
        &mut self,
        recording: &Recording<L>,
        ViewContents { runs, customs, locations }: &mut ViewContents,
    ) -> Result<(), GpuError> {
        locations.resize_with(locations.len().max(recording.lists().count()), ImageLocations::default);
        for (list, locations) in recording.lists().zip(locations) {
            locations.clear();
            for source in &list.images.sources {
                locations.push(self.plan.images.location(self.gpu, source)?);
            }
        }

        runs.clear();
        recording.append_runs(runs);

        customs.clear();
        for run in runs {
            customs.push(run.material(recording.list(run.list)).map(|it| self.custom(it)).transpose()?);
        }
        Ok(())
    }

    /// Queues a 2D view. Runs up to the ambient light's `top` are lit, and the rest are painted after the lighting.
    fn compose(
        &mut self,
        recording: &Recording,
        contents: &ViewContents,
        area: DrawArea,
        part: PixelRect,
    ) -> Result<(), GpuError> {
        let Recording { viewport, background, effects, .. } = recording;
        let size = viewport.size();
        let ambient = recording.ambient_light();

        let hud = contents.first_of_hud(recording);
        let unlit =
            ambient.map_or(hud, |ambient| contents.runs[..hud].partition_point(|run| run.z <= ambient.top));
        let [lit, unlit] = [0..unlit, unlit..hud].map(|runs| runs.map(|run| contents.group(recording, run)));

        let shown = ambient.map(|ambient| self.lights(recording, ambient, area.pass, part)).transpose()?;
        let light = shown
            .iter()
            .map(|(quad, role, binding)| InstanceGroup::new(slice::from_ref(quad), *role).reading(*binding));
        let scene = lit.chain(light).chain(unlit);

        // Lighting a translucent view in place would also light whatever shows through it.
        if effects.is_empty() && (ambient.is_none() || background.a == u8::MAX) {
            return self.paint_in_place(recording, contents, area, scene);
        }

        let (scratch_area, picture) = self.scratch_pass(area.pass, size, part);
        let whole_background = background_instances(size, None, *background);
        self.paint(
            scratch_area,
            iter::once(InstanceGroup::new(&whole_background, Role::Background)).chain(scene),
        )?;
        let picture = self.apply(effects, picture, area.pass)?;
        self.paint_from(picture, part, recording, contents, area)
    }

    /// Paints the light buffer, which holds half the sum of the lights.
    ///
    /// Returns the instance that multiplies the scene by the buffer, with its role and its texture.
    fn lights(
        &mut self,
        recording: &Recording,
        ambient: Ambient,
        reader: usize,
        part: PixelRect,
    ) -> Result<(Instance, Role, Binding), GpuError> {
        let (area, picture) =
            self.scratch_pass_of(self.gpu.light_format, reader, recording.viewport.size(), part);
        let lights = recording.parts.iter().flat_map(|list| list.lighting.instances());
        self.paint(area, lights.map(|instances| InstanceGroup::new(instances, Role::Lights)))?;

        // No 8-bit value is exactly half of white, so white ambient light has a blend of its own.
        let role = if ambient.color == Color::WHITE { Role::Brightening } else { Role::Illumination };
        Ok((picture.shown(part, InstanceKind::Nearest, ambient.color), role, picture.binding))
    }

    /// Chooses a view's pass, and numbers its mask.
    fn area<L>(&mut self, recording: &Recording<L>) -> Result<DrawArea, GpuError> {
        let pass =
            recording.texture.as_ref().map_or(Ok(self.plan.passes.main), |texture| self.pass_for(texture))?;
        let mut area = DrawArea { pass, viewport: recording.viewport, bounds: recording.viewport, mask: 0 };

        if recording.mask.is_some() {
            area.mask = self
                .plan
                .masks
                .checked_add(1)
                .ok_or(GpuError::TooMany { what: "views that are not rectangles", limit: u8::MAX.into() })?;
            self.plan.masks = area.mask;
        }
        Ok(area)
    }

    /// Returns the pass that paints `texture`, adding one if the frame has none.
    fn pass_for(&mut self, texture: &Texture) -> Result<usize, GpuError> {
        let FramePlan { images, passes, scratch, .. } = &mut *self.plan;
        let location = images.location(self.gpu, &ImageSource::Texture(texture.clone()))?;
        let size = texture.size();

        Ok(passes.for_texture(location).unwrap_or_else(|| {
            passes.add_for_texture(
                scratch.picture(self.gpu, size).1,
                TextureTarget { id: texture.id(), location, size },
            )
        }))
    }
}

impl ViewContents {
    /// Returns the index of the HUD's first run.
    fn first_of_hud<L>(&self, recording: &Recording<L>) -> usize {
        self.runs.partition_point(|run| run.list < recording.parts.len())
    }

    fn hud<'a, L: AsRef<DrawList>>(
        &'a self,
        recording: &'a Recording<L>,
    ) -> impl Iterator<Item = InstanceGroup<'a>> + Clone {
        (self.first_of_hud(recording)..self.runs.len()).map(|run| self.group(recording, run))
    }

    /// Returns the instances and the state of the run at `index`.
    pub(in crate::gpu) fn group<'a, L: AsRef<DrawList>>(
        &'a self,
        recording: &'a Recording<L>,
        index: usize,
    ) -> InstanceGroup<'a> {
        let run = &self.runs[index];
        let list = recording.list(run.list);
        let mut group = InstanceGroup::new(&list.instances[run.instances.clone()], Role::Paint(run.blend));
        group.clip = run.clip(list);
        group.custom = self.customs[index];
        group.with_locations(&self.locations[run.list])
    }
}

/// Returns the instances of a view's background. A mask has them even if transparent, since they write the stencil.
fn background_instances(size: UVec2, mask: Option<&Mask>, color: Color) -> Vec<Instance> {
    let solid = |quad| Instance::plain(InstanceKind::Solid, quad, color);
    match mask {
        Some(mask) => mask.triangles().map(|[a, b, c]| solid(Quad::from_corners([a, b, c, c]))).collect(),
        None if color.a > 0 => {
            vec![solid(Quad::new(Rect::from_min_size(Vec2::ZERO, size.as_vec2()), &Affine2::IDENTITY))]
        }
        None => Vec::new(),
    }
}
