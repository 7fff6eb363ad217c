//! Turns a view into passes: its lights, its scene, its effects and its HUD.

use std::{iter, mem, slice};

use glam::{Affine2, UVec2, Vec2};

use super::{
    GpuError,
    batch::{Area, Custom, scissor},
    device::Gpu,
    images::{Binding, Images},
    packer::MAX_PAGES,
    passes::Passes,
    scratch::Scratch,
    upload::{Homes, Piece, Role, Uploader},
};
use crate::{
    Ambient, BlendMode, Color, Mask, Material, PixelRect, Recording, Rect, Texture,
    list::{ImageSource, Instance, Kind, Quad, Run},
};

/// All that a frame builds up before it is encoded.
pub(super) struct Plan {
    pub(super) images: Images,
    pub(super) uploader: Uploader,
    pub(super) passes: Passes,
    pub(super) scratch: Scratch,
    /// How many masks this frame has had.
    masks: u8,
    view: Contents,
}

/// The view in hand, kept for its memory.
#[derive(Default)]
struct Contents {
    runs: Vec<Run>,
    /// The material of each run.
    customs: Vec<Option<Custom>>,
    /// Those of each list.
    homes: Vec<Homes>,
}

/// Part of a scratch texture, which a pass paints and later ones read.
#[derive(Clone, Copy)]
pub(super) struct Picture {
    pub(super) binding: Binding,
    pub(super) source: PixelRect,
}

impl Picture {
    /// An instance that shows it over `area`.
    pub(super) fn shown(self, area: PixelRect, kind: Kind, tint: Color) -> Instance {
        Instance::textured(kind, Quad::new(area.to_rect(), &Affine2::IDENTITY), tint, 0, self.source)
    }
}

impl Plan {
    pub(super) fn new(gpu: &Gpu) -> Self {
        let (passes, scratch, view) = Default::default();
        Self {
            images: Images::new(gpu, MAX_PAGES),
            uploader: Uploader::new(gpu),
            passes,
            scratch,
            masks: 0,
            view,
        }
    }

    pub(super) fn begin_frame(&mut self, ground: wgpu::Color) {
        self.images.begin_frame();
        self.uploader.begin_frame();
        self.passes.begin_frame(ground);
        self.scratch.begin_frame();
        self.masks = 0;
    }
}

/// Adds to a plan.
pub(super) struct Composer<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) encoder: &'a mut wgpu::CommandEncoder,
    pub(super) plan: &'a mut Plan,
}

impl Composer<'_> {
    /// Uploads one view and queues its draw calls.
    pub(super) fn view(&mut self, recording: &Recording) -> Result<(), GpuError> {
        let mut contents = mem::take(&mut self.plan.view);
        let result = self.gather(recording, &mut contents).and_then(|()| self.compose(recording, &contents));
        self.plan.view = contents;
        result
    }

    /// A pass with a transparent ground that runs before `reader`. Of its `size`, only `part` is wanted.
    pub(super) fn sheet(&mut self, reader: usize, size: UVec2, part: PixelRect) -> (Area, Picture) {
        let (readable, view) = self.plan.scratch.picture(self.gpu, size);
        let pass = self.plan.passes.add_before(reader, view);
        let picture = Picture { binding: self.plan.images.bind(readable), source: part };
        (Area { pass, viewport: PixelRect::from_size(size), bounds: part, mask: 0 }, picture)
    }

    pub(super) fn paint<'a, P>(&mut self, area: Area, pieces: P) -> Result<(), GpuError>
    where
        P: IntoIterator<Item = Piece<'a>, IntoIter: Clone>,
    {
        self.plan.uploader.paint(self.gpu, self.encoder, area, pieces.into_iter())
    }

    pub(super) fn custom(&mut self, material: &Material) -> Result<Custom, GpuError> {
        let ((shader, values), texture) =
            (material.packed(), self.plan.images.alone(self.gpu, material.texture())?);
        Ok(self.plan.uploader.batches.custom(shader, values, texture))
    }

    fn gather(
        &mut self,
        recording: &Recording,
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

    fn compose(&mut self, recording: &Recording, contents: &Contents) -> Result<(), GpuError> {
        let Recording { viewport, mask, background, effects, parts, .. } = recording;
        let (area, size, ambient) = (self.area(recording)?, viewport.size(), recording.ambient_light());
        let part = scissor(PixelRect::from_size(size), mask.as_ref().map_or(Rect::EVERYTHING, Mask::bounds));
        if part.is_empty() {
            return Ok(());
        }
        let hud = contents.runs.partition_point(|run| run.list < parts.len());
        let unlit =
            ambient.map_or(hud, |ambient| contents.runs[..hud].partition_point(|run| run.z <= ambient.top));
        let [lit, unlit, hud] = [0..unlit, unlit..hud, hud..contents.runs.len()]
            .map(|runs| runs.map(|run| contents.piece(recording, run)));

        let light = ambient.map(|ambient| self.lights(recording, ambient, area.pass, part)).transpose()?;
        let shown =
            light.map(|(light, role)| (light.shown(part, Kind::Nearest, Color::WHITE), role, light.binding));
        let light = shown
            .iter()
            .map(|(quad, role, binding)| Piece::new(slice::from_ref(quad), *role).reading(*binding));
        let scene = lit.chain(light).chain(unlit);
        // Lighting a see-through view where it is would light what shows through it too.
        if effects.is_empty() && (ambient.is_none() || background.a == u8::MAX) {
            let ground = ground(size, mask.as_ref(), *background);
            return self
                .paint(area, iter::once(Piece::new(&ground, Role::Background)).chain(scene).chain(hud));
        }

        let ((aside, picture), whole_ground) =
            (self.sheet(area.pass, size, part), ground(size, None, *background));
        self.paint(aside, iter::once(Piece::new(&whole_ground, Role::Background)).chain(scene))?;
        let picture = self.apply(effects, picture, area.pass)?;
        let (ground, quad) = (
            ground(size, mask.as_ref(), Color::TRANSPARENT),
            [picture.shown(part, Kind::Nearest, Color::WHITE)],
        );
        let picture = Piece::new(&quad, Role::Paint(BlendMode::Alpha)).reading(picture.binding);
        self.paint(area, [Piece::new(&ground, Role::Background), picture].into_iter().chain(hud))
    }

    /// Paints the light buffer, and says how to show it. It holds half of the light on each pixel.
    ///
    /// No byte is half of white, so under that it holds all that the lights add, and changes nothing elsewhere.
    fn lights(
        &mut self,
        recording: &Recording,
        ambient: Ambient,
        reader: usize,
        part: PixelRect,
    ) -> Result<(Picture, Role), GpuError> {
        let (area, picture) = self.sheet(reader, recording.viewport.size(), part);
        let lights = recording.parts.iter().flat_map(|list| list.lighting.instances());
        let lights = lights.map(|instances| Piece::new(instances, Role::Lights));
        if ambient.color == Color::WHITE {
            return self
                .paint(area, lights.clone().chain(lights))
                .map(|()| (picture, Role::Paint(BlendMode::Multiply)));
        }
        let [r, g, b, _] =
            ambient.color.premultiplied().map(|channel| f64::from(channel.div_ceil(2)) / 255.0);
        self.plan.passes.list[area.pass].ground = wgpu::Color { r, g, b, a: 0.0 };
        self.paint(area, lights).map(|()| (picture, Role::Illumination))
    }

    fn area(&mut self, recording: &Recording) -> Result<Area, GpuError> {
        let pass =
            recording.texture.as_ref().map_or(Ok(self.plan.passes.main), |texture| self.pass_for(texture))?;
        let mut area = Area { pass, viewport: recording.viewport, bounds: recording.viewport, mask: 0 };
        if recording.mask.is_some() {
            area.mask =
                self.plan.masks.checked_add(1).ok_or(GpuError::TooManyMasks { limit: u8::MAX.into() })?;
            self.plan.masks = area.mask;
        }
        Ok(area)
    }

    fn pass_for(&mut self, texture: &Texture) -> Result<usize, GpuError> {
        let Plan { images, passes, scratch, .. } = &mut *self.plan;
        let (home, size) = (images.home(self.gpu, &ImageSource::Texture(texture.clone()))?, texture.size());
        Ok(passes
            .for_texture(home)
            .unwrap_or_else(|| passes.add_for_texture(scratch.picture(self.gpu, size).1, home, size)))
    }
}

impl Contents {
    fn piece<'a>(&'a self, recording: &'a Recording, index: usize) -> Piece<'a> {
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
