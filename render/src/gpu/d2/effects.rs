//! The passes that make up each post-processing effect.

use glam::{UVec2, Vec2};

use super::{
    batch::DrawArea,
    compose::{Composer, ScratchImage},
    upload::{InstanceGroup, Role},
};
use crate::{
    gpu::device::{FORMAT, error::GpuError},
    list::d2::{BlendMode, InstanceKind},
    math::{color::Color, d2::PixelRect},
    resources::shading::{Effect, EffectKind, Material, blur_along},
};

/// The widest blur done in one step, as a standard deviation in texels. An image is halved until its blur fits.
const WIDEST_DEVIATION: f32 = 3.0;
/// The standard deviation, in texels, below which a blur changes nothing.
const NARROWEST_DEVIATION: f32 = 0.25;

impl Composer<'_> {
    /// Applies `effects` to everything painted so far on the frame's target, which is `size` pixels.
    pub(in crate::gpu) fn apply_to_target(
        &mut self,
        effects: &[Effect],
        size: UVec2,
    ) -> Result<(), GpuError> {
        let (readable, view) = self.plan.scratch.picture(self.gpu, size);
        let whole = PixelRect::from_size(size);
        self.plan.passes.divert(view);

        let picture =
            ScratchImage { binding: self.plan.images.bind(readable), source: whole, format: FORMAT };
        let pass = self.plan.passes.main;

        let picture = self.apply(effects, picture, pass)?;
        self.show(picture, DrawArea { pass, viewport: whole, bounds: whole, mask: 0 }, BlendMode::Alpha, 1.0)
    }

    /// Queues the passes that apply `effects` to `picture`, to run before pass `reader`, and returns the result.
    pub(in crate::gpu) fn apply<'a>(
        &mut self,
        effects: impl IntoIterator<Item = &'a Effect>,
        picture: ScratchImage,
        reader: usize,
    ) -> Result<ScratchImage, GpuError> {
        let size = picture.source.size();
        effects.into_iter().try_fold(picture, |picture, Effect(effect)| match *effect {
            EffectKind::Shader(ref material) => self.shade(picture, material, picture.format, reader),
            EffectKind::Blur { radius } => {
                let blurred = self.blur(picture, radius, reader)?;
                if blurred.source.size() == size {
                    Ok(blurred)
                } else {
                    Ok(self.copy(blurred, size, reader)?.1)
                }
            }
            EffectKind::Bloom { ref bright, intensity, radius, .. } => {
                self.bloom(picture, bright, intensity, radius, reader)
            }
        })
    }

    /// Returns `picture` with a glow around the light that the material `bright` picks out.
    pub(in crate::gpu) fn bloom(
        &mut self,
        picture: ScratchImage,
        bright: &Material,
        intensity: f32,
        radius: f32,
        reader: usize,
    ) -> Result<ScratchImage, GpuError> {
        let bright = self.shade(picture, bright, picture.format, reader)?;
        let glow = self.blur(bright, radius, reader)?;
        let (area, sum) = self.copy(picture, picture.source.size(), reader)?;

        // A tint cannot exceed 1, so a stronger glow is added several times.
        let times = intensity.ceil();
        (0..times as u32).try_for_each(|_| self.show(glow, area, BlendMode::Additive, intensity / times))?;
        Ok(sum)
    }

    /// Blurs `picture` along each axis in turn. The result may be smaller than `picture`.
    fn blur(
        &mut self,
        mut picture: ScratchImage,
        radius: f32,
        reader: usize,
    ) -> Result<ScratchImage, GpuError> {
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
            .try_fold(picture, |it, way| self.shade(it, &blur_along(way, deviation), it.format, reader))
    }

    /// Returns a copy of `picture` in `format`, which has been passed through a material's effect shader.
    pub(in crate::gpu) fn shade(
        &mut self,
        picture: ScratchImage,
        material: &Material,
        format: wgpu::TextureFormat,
        reader: usize,
    ) -> Result<ScratchImage, GpuError> {
        let size = picture.source.size();
        let (area, result) = self.scratch_pass_of(format, reader, size, PixelRect::from_size(size));

        let quad = [picture.shown(area.viewport, InstanceKind::Nearest, Color::WHITE)];
        let mut group = InstanceGroup::new(&quad, Role::Effect).reading(picture.binding);
        group.custom = Some(self.custom(material)?);
        self.paint(area, [group]).map(|()| result)
    }

    /// Returns a copy of `picture` stretched to `size`, and the area through which more can be painted on the copy.
    pub(in crate::gpu) fn copy(
        &mut self,
        picture: ScratchImage,
        size: UVec2,
        reader: usize,
    ) -> Result<(DrawArea, ScratchImage), GpuError> {
        let (area, copy) = self.scratch_pass_of(picture.format, reader, size, PixelRect::from_size(size));
        self.show(picture, area, BlendMode::Alpha, 1.0).map(|()| (area, copy))
    }

    /// Paints `picture` stretched over `area`.
    fn show(
        &mut self,
        picture: ScratchImage,
        area: DrawArea,
        blend: BlendMode,
        opacity: f32,
    ) -> Result<(), GpuError> {
        let kind = if picture.source.size() == area.viewport.size() {
            InstanceKind::Nearest
        } else {
            InstanceKind::Linear
        };
        let quad = [picture.shown(area.viewport, kind, Color::WHITE.faded(opacity))];
        self.paint(area, [InstanceGroup::new(&quad, Role::Paint(blend)).reading(picture.binding)])
    }
}
