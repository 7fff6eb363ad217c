//! Turns a view into passes: its lights, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::{Affine2, UVec2, Vec2};

use super::{
    batch::{Area, Custom, scissor},
    passes::Passes,
    upload::{Homes, Piece, Role, Uploader},
};
use crate::{
    gpu::{
        device::{FORMAT, Gpu, error::GpuError, scratch::Scratch},
        images::{Binding, Images, Receiver, packer::MAX_PAGES},
    },
    list::d2::{BlendMode, DrawList, ImageSource, Instance, Kind, Quad, Recording, Run},
    math::{
        color::Color,
        d2::{Mask, PixelRect, Rect},
    },
    resources::{light::Ambient, shading::Material, texture::Texture},
};

/// All that a frame builds up before it is encoded.
pub(in crate::gpu) struct Plan {
    pub(in crate::gpu) images: Images,
    pub(in crate::gpu) uploader: Uploader,
    pub(in crate::gpu) passes: Passes,
    pub(in crate::gpu) scratch: Scratch,
    /// How many masks this frame has had.
    masks: u8,
    view: Contents,
    #[cfg(feature = "3d")]
    pub(in crate::gpu) stage: Option<Box<crate::gpu::d3::Stage>>,
}

/// The view in hand, kept for its memory.
#[derive(Default)]
pub(in crate::gpu) struct Contents {
    pub(in crate::gpu) runs: Vec<Run>,
    /// The material of each run.
    customs: Vec<Option<Custom>>,
    /// Those of each list.
    homes: Vec<Homes>,
}

/// Part of a scratch texture, which a pass paints and later ones read.
#[derive(Clone, Copy)]
pub(in crate::gpu) struct Picture {
    pub(in crate::gpu) binding: Binding,
    pub(in crate::gpu) source: PixelRect,
}

impl Picture {
    /// An instance that shows it over `area`.
    pub(in crate::gpu) fn shown(self, area: PixelRect, kind: Kind, tint: Color) -> Instance {
        Instance::textured(kind, Quad::new(area.to_rect(), &Affine2::IDENTITY), tint, 0, self.source)
    }
}

impl Plan {
    pub(in crate::gpu) fn new(gpu: &Gpu) -> Self {
        let (passes, scratch, view) = Default::default();
        Self {
            images: Images::new(gpu, MAX_PAGES),
            uploader: Uploader::new(gpu),
            passes,
            scratch,
            masks: 0,
            view,
            #[cfg(feature = "3d")]
            stage: None,
        }
    }

    pub(in crate::gpu) fn begin_frame(&mut self, ground: wgpu::Color) {
        self.images.begin_frame();
        self.uploader.begin_frame();
        self.passes.begin_frame(ground);
        self.scratch.begin_frame();
        self.masks = 0;
        #[cfg(feature = "3d")]
        self.stage.iter_mut().for_each(|stage| stage.begin_frame());
    }
}

/// Adds to a plan.
pub(in crate::gpu) struct Composer<'a> {
    pub(in crate::gpu) gpu: &'a Gpu,
    pub(in crate::gpu) encoder: &'a mut wgpu::CommandEncoder,
    pub(in crate::gpu) plan: &'a mut Plan,
}

impl Composer<'_> {
    /// Uploads one view and queues its draw calls.
    pub(in crate::gpu) fn view(&mut self, recording: &Recording) -> Result<(), GpuError> {
        self.with_contents(recording, |this, contents, area, part| {
            this.compose(recording, contents, area, part)
        })
    }

    /// Finds a view's images a home, and passes on where it goes and the part of it that is wanted, unless that is nothing.
    pub(in crate::gpu) fn with_contents<L: AsRef<DrawList>>(
        &mut self,
        recording: &Recording<L>,
        compose: impl FnOnce(&mut Self, &Contents, Area, PixelRect) -> Result<(), GpuError>,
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
        contents: &'a Contents,
        area: Area,
        scene: impl Iterator<Item = Piece<'a>> + Clone,
    ) -> Result<(), GpuError> {
        let ground = ground(recording.viewport.size(), recording.mask.as_ref(), recording.background);
        #[expect(clippy::map_identity, reason = "it shortens the pieces' lifetime to that of the ground")]
        let above = scene.chain(contents.hud(recording)).map(|piece| -> Piece { piece });
        self.paint(area, iter::once(Piece::new(&ground, Role::Background)).chain(above))
    }

    /// Applies a view's effects to the `picture` of its background and scene, and paints that and its HUD on its area.
    pub(in crate::gpu) fn paint_from<L: AsRef<DrawList>>(
        &mut self,
        picture: Picture,
        recording: &Recording<L>,
        contents: &Contents,
        area: Area,
    ) -> Result<(), GpuError> {
        let (part, picture) = (picture.source, self.apply(&recording.effects, picture, area.pass)?);
        let ground = ground(recording.viewport.size(), recording.mask.as_ref(), Color::TRANSPARENT);
        let quad = [picture.shown(part, Kind::Nearest, Color::WHITE)];
        let picture = Piece::new(&quad, Role::Paint(BlendMode::Alpha)).reading(picture.binding);
        self.paint(
            area,
            [Piece::new(&ground, Role::Background), picture].into_iter().chain(contents.hud(recording)),
        )
    }

    /// A pass with a transparent ground that runs before `reader`. Of its `size`, only `part` is wanted.
    pub(in crate::gpu) fn sheet(&mut self, reader: usize, size: UVec2, part: PixelRect) -> (Area, Picture) {
        self.sheet_of(FORMAT, reader, size, part)
    }

    fn sheet_of(
        &mut self,
        format: wgpu::TextureFormat,
        reader: usize,
        size: UVec2,
        part: PixelRect,
    ) -> (Area, Picture) {
        let (readable, view) = self.plan.scratch.picture_of(format, self.gpu, size);
        let pass = self.plan.passes.add_before(reader, view);
        let picture = Picture { binding: self.plan.images.bind(readable), source: part };
        (Area { pass, viewport: PixelRect::from_size(size), bounds: part, mask: 0 }, picture)
    }

    pub(in crate::gpu) fn paint<'a, P>(&mut self, area: Area, pieces: P) -> Result<(), GpuError>
    where
        P: IntoIterator<Item = Piece<'a>, IntoIter: Clone>,
    {
        self.plan.uploader.paint(self.gpu, self.encoder, area, pieces.into_iter())
    }

    pub(in crate::gpu) fn custom(&mut self, material: &Material) -> Result<Custom, GpuError> {
        let ((shader, values), texture) =
            (material.packed(), self.plan.images.alone(self.gpu, material.texture())?);
        Ok(self.plan.uploader.batches.custom(shader, values, texture))
    }

    fn gather<L: AsRef<DrawList>>(
        &mut self,
        recording: &Recording<L>,
        Contents { runs, customs, homes }: &mut Contents,
    ) -> Result<(), GpuError> {
        homes.resize_with(homes.len().max(recording.lists().count()), Homes::default);
        for (list, homes) in recording.lists().zip(homes) {
            homes.clear();
            for source in &list.images.sources {
                homes.push(self.plan.images.home(self.gpu, source)?);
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

    fn compose(
        &mut self,
        recording: &Recording,
        contents: &Contents,
        area: Area,
        part: PixelRect,
    ) -> Result<(), GpuError> {
        let Recording { viewport, background, effects, .. } = recording;
        let (size, ambient) = (viewport.size(), recording.ambient_light());
        let hud = contents.first_of_hud(recording);
        let unlit =
            ambient.map_or(hud, |ambient| contents.runs[..hud].partition_point(|run| run.z <= ambient.top));
        let [lit, unlit] = [0..unlit, unlit..hud].map(|runs| runs.map(|run| contents.piece(recording, run)));

        let shown = ambient.map(|ambient| self.lights(recording, ambient, area.pass, part)).transpose()?;
        let light = shown
            .iter()
            .map(|(quad, role, binding)| Piece::new(slice::from_ref(quad), *role).reading(*binding));
        let scene = lit.chain(light).chain(unlit);
        // Lighting a see-through view where it is would light what shows through it too.
        if effects.is_empty() && (ambient.is_none() || background.a == u8::MAX) {
            return self.paint_in_place(recording, contents, area, scene);
        }

        let ((aside, picture), whole_ground) =
            (self.sheet(area.pass, size, part), ground(size, None, *background));
        self.paint(aside, iter::once(Piece::new(&whole_ground, Role::Background)).chain(scene))?;
        self.paint_from(picture, recording, contents, area)
    }

    /// Paints the light buffer, which holds half of the sum of the lights. Returns the instance that multiplies the scene by that.
    fn lights(
        &mut self,
        recording: &Recording,
        ambient: Ambient,
        reader: usize,
        part: PixelRect,
    ) -> Result<(Instance, Role, Binding), GpuError> {
        let (area, picture) = self.sheet_of(self.gpu.light_format, reader, recording.viewport.size(), part);
        let lights = recording.parts.iter().flat_map(|list| list.lighting.instances());
        self.paint(area, lights.map(|instances| Piece::new(instances, Role::Lights)))?;

        // No byte is half of white, so white has a blend of its own.
        let role = if ambient.color == Color::WHITE { Role::Brightening } else { Role::Illumination };
        Ok((picture.shown(part, Kind::Nearest, ambient.color), role, picture.binding))
    }

    fn area<L>(&mut self, recording: &Recording<L>) -> Result<Area, GpuError> {
        let pass =
            recording.texture.as_ref().map_or(Ok(self.plan.passes.main), |texture| self.pass_for(texture))?;
        let mut area = Area { pass, viewport: recording.viewport, bounds: recording.viewport, mask: 0 };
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

    fn pass_for(&mut self, texture: &Texture) -> Result<usize, GpuError> {
        let Plan { images, passes, scratch, .. } = &mut *self.plan;
        let (home, size) = (images.home(self.gpu, &ImageSource::Texture(texture.clone()))?, texture.size());
        Ok(passes.for_texture(home).unwrap_or_else(|| {
            passes
                .add_for_texture(scratch.picture(self.gpu, size).1, Receiver { id: texture.id(), home, size })
        }))
    }
}

impl Contents {
    fn first_of_hud<L>(&self, recording: &Recording<L>) -> usize {
        self.runs.partition_point(|run| run.list < recording.parts.len())
    }

    fn hud<'a, L: AsRef<DrawList>>(
        &'a self,
        recording: &'a Recording<L>,
    ) -> impl Iterator<Item = Piece<'a>> + Clone {
        (self.first_of_hud(recording)..self.runs.len()).map(|run| self.piece(recording, run))
    }

    pub(in crate::gpu) fn piece<'a, L: AsRef<DrawList>>(
        &'a self,
        recording: &'a Recording<L>,
        index: usize,
    ) -> Piece<'a> {
        let run = &self.runs[index];
        let list = recording.list(run.list);
        let mut piece = Piece::new(&list.instances[run.instances.clone()], Role::Paint(run.blend));
        (piece.clip, piece.custom) = (run.clip(list), self.customs[index]);
        piece.with_homes(&self.homes[run.list])
    }
}

/// A view's background.
fn ground(size: UVec2, mask: Option<&Mask>, color: Color) -> Vec<Instance> {
    let solid = |quad| Instance::plain(Kind::Solid, quad, color);
    match mask {
        Some(mask) => mask.triangles().map(|[a, b, c]| solid(Quad::from_corners([a, b, c, c]))).collect(),
        None if color.a > 0 => {
            vec![solid(Quad::new(Rect::from_min_size(Vec2::ZERO, size.as_vec2()), &Affine2::IDENTITY))]
        }
        None => Vec::new(),
    }
}
