//! The passes that make up each effect.

use glam::{UVec2, Vec2};

use super::{
    batch::Area,
    compose::{Composer, Picture},
    upload::{Piece, Role},
};
use crate::{
    gpu::device::error::GpuError,
    list::d2::{BlendMode, Kind},
    math::{color::Color, d2::PixelRect},
    resources::shading::{Effect, EffectKind, Material, blur_along},
};

/// A picture is halved until a blur's standard deviation is no more than this many of its texels.
const WIDEST_DEVIATION: f32 = 3.0;
/// A blur that is narrower than this changes nothing.
const NARROWEST_DEVIATION: f32 = 0.25;

impl Composer<'_> {
    /// Applies `effects` to all that has been painted on the frame's target, which has this size.
    pub(in crate::gpu) fn apply_to_target(
        &mut self,
        effects: &[Effect],
        size: UVec2,
    ) -> Result<(), GpuError> {
        let ((readable, view), whole) =
            (self.plan.scratch.picture(self.gpu, size), PixelRect::from_size(size));
        self.plan.passes.divert(view);
        let (picture, pass) =
            (Picture { binding: self.plan.images.bind(readable), source: whole }, self.plan.passes.main);
        let picture = self.apply(effects, picture, pass)?;
        self.show(picture, Area { pass, viewport: whole, bounds: whole, mask: 0 }, BlendMode::Alpha, 1.0)
    }

    /// The picture that `effects` make of `picture`, ready before pass `reader`.
    pub(in crate::gpu) fn apply(
        &mut self,
        effects: &[Effect],
        picture: Picture,
        reader: usize,
    ) -> Result<Picture, GpuError> {
        let size = picture.source.size();
        effects.iter().try_fold(picture, |picture, Effect(effect)| match *effect {
            EffectKind::Shader(ref material) => self.shade(picture, material, reader),
            EffectKind::Blur { radius } => {
                let blurred = self.blur(picture, radius, reader)?;
                if blurred.source.size() == size {
                    Ok(blurred)
                } else {
                    Ok(self.copy(blurred, size, reader)?.1)
                }
            }
            EffectKind::Bloom { ref bright, intensity, radius } => {
                let bright = self.shade(picture, bright, reader)?;
                let glow = self.blur(bright, radius, reader)?;
                let (area, sum) = self.copy(picture, size, reader)?;
                let times = intensity.ceil();
                (0..times as u32)
                    .try_for_each(|_| self.show(glow, area, BlendMode::Additive, intensity / times))?;
                Ok(sum)
            }
        })
    }

    /// The result may be smaller than `picture`.
    fn blur(&mut self, mut picture: Picture, radius: f32, reader: usize) -> Result<Picture, GpuError> {
        let mut deviation = radius * 0.5;
        if deviation < NARROWEST_DEVIATION {
            return Ok(picture);
        }
        while deviation > WIDEST_DEVIATION {
            (_, picture) = self.copy(picture, (picture.source.size() + 1) / 2, reader)?;
            deviation *= 0.5;
        }
        [Vec2::X, Vec2::Y]
            .into_iter()
            .try_fold(picture, |it, way| self.shade(it, &blur_along(way, deviation), reader))
    }

    fn shade(&mut self, picture: Picture, material: &Material, reader: usize) -> Result<Picture, GpuError> {
        let size = picture.source.size();
        let (area, result) = self.sheet(reader, size, PixelRect::from_size(size));
        let quad = [picture.shown(area.viewport, Kind::Nearest, Color::WHITE)];
        let mut piece = Piece::new(&quad, Role::Effect).reading(picture.binding);
        piece.custom = Some(self.custom(material)?);
        self.paint(area, [piece]).map(|()| result)
    }

    /// `picture` stretched to `size`.
    fn copy(&mut self, picture: Picture, size: UVec2, reader: usize) -> Result<(Area, Picture), GpuError> {
        let (area, copy) = self.sheet(reader, size, PixelRect::from_size(size));
        self.show(picture, area, BlendMode::Alpha, 1.0).map(|()| (area, copy))
    }

    fn show(&mut self, picture: Picture, area: Area, blend: BlendMode, opacity: f32) -> Result<(), GpuError> {
        let kind = if picture.source.size() == area.viewport.size() { Kind::Nearest } else { Kind::Linear };
        let quad = [picture.shown(area.viewport, kind, Color::WHITE.faded(opacity))];
        self.paint(area, [Piece::new(&quad, Role::Paint(blend)).reading(picture.binding)])
    }
}
