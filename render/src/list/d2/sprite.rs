use std::mem;

use glam::{Affine2, BVec2, Mat2, UVec2, Vec2, Vec2Swizzles};

use super::{
    DrawList,
    instance::{Instance, Quad},
};
use crate::{
    base::prefetch::prefetch_further,
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::texture::{Filter, Texture},
};

/// How a sprite is drawn. Start from [`SpriteStyle::new`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpriteStyle {
    /// The part of the texture to show, or all of it. It is cut down to the texture, and nothing outside
    /// it is ever sampled, so the frames of a sheet need no padding.
    pub source: Option<PixelRect>,
    /// The size to draw at, or one unit to the texel.
    pub size: Option<Vec2>,
    /// The point that lands on the position and that the sprite turns about, from `(0, 0)` at the top left
    /// to `(1, 1)` at the bottom right.
    pub origin: Vec2,
    /// Clockwise, in radians.
    pub rotation: f32,
    /// Mirrors the picture left to right, in place.
    pub flip_x: bool,
    /// Mirrors the picture top to bottom, in place.
    pub flip_y: bool,
    /// Mirrors the picture across the line from its top left to its bottom right, before the other flips. That
    /// swaps its width and height, unless it is given a size.
    pub flip_diagonal: bool,
    /// Multiplies every texel.
    pub tint: Color,
    /// How the texture is read.
    pub filter: Filter,
}

impl SpriteStyle {
    /// The whole texture as it is, centered on the position.
    #[inline]
    pub const fn new() -> Self {
        Self {
            source: None,
            size: None,
            origin: Vec2::splat(0.5),
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            flip_diagonal: false,
            tint: Color::WHITE,
            filter: Filter::Nearest,
        }
    }

    /// With this [`source`](Self::source).
    #[must_use]
    pub const fn with_source(self, source: PixelRect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// With this [`size`](Self::size).
    #[must_use]
    pub const fn with_size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// With this [`origin`](Self::origin).
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// With this [`rotation`](Self::rotation).
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// With this [`flip_x`](Self::flip_x).
    #[must_use]
    pub const fn with_flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// With this [`flip_y`](Self::flip_y).
    #[must_use]
    pub const fn with_flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// With this [`flip_diagonal`](Self::flip_diagonal).
    #[must_use]
    pub const fn with_flip_diagonal(self, flip_diagonal: bool) -> Self {
        Self { flip_diagonal, ..self }
    }

    /// With this [`tint`](Self::tint).
    #[must_use]
    pub const fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// With this [`filter`](Self::filter).
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// The box around `texture` when it is drawn in this style at the origin.
    #[inline(always)]
    pub fn bounds(&self, texture: &Texture) -> Rect {
        let rect = self.upright_rect(texture.part(self.source));
        let rect = Rect::from_corners(rect.min, rect.max);
        if self.rotation == 0.0 { rect } else { turned(rect, self.rotation) }
    }

    /// What the three flips together do to a point of the picture, measured from its middle.
    #[doc(hidden)]
    pub fn flips(&self) -> Mat2 {
        let signs = Vec2::select(BVec2::new(self.flip_x, self.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let axes = if self.flip_diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        Mat2::from_diagonal(signs) * axes
    }

    #[inline]
    fn upright_rect(&self, source: PixelRect) -> Rect {
        let size = self.size.unwrap_or_else(|| {
            let texels = source.size().as_ivec2().as_vec2();
            if self.flip_diagonal { texels.yx() } else { texels }
        });
        Rect { min: -self.origin * size, max: (1.0 - self.origin) * size }
    }
}

/// Out of line, so that measuring an upright sprite is short enough to inline.
#[cold]
fn turned(rect: Rect, rotation: f32) -> Rect {
    rect.transformed(&Affine2::from_angle(rotation))
}

impl Default for SpriteStyle {
    fn default() -> Self {
        Self::new()
    }
}

/// # Sprites
impl DrawList {
    /// The whole of `texture`, one unit to the texel, centered on `position`.
    #[inline]
    pub fn sprite(&mut self, texture: &Texture, position: Vec2) {
        self.sprite_with(texture, position, &SpriteStyle::new());
    }

    /// A sprite with its [`origin`](SpriteStyle::origin) at `position`.
    // Inlined into `draw`, the options that a style leaves alone cost nothing.
    #[inline(always)]
    pub fn sprite_with(&mut self, texture: &Texture, position: Vec2, style: &SpriteStyle) {
        let source = texture.part(style.source);
        if style.source.is_some() && source.is_empty() {
            return;
        }
        let (mut rect, mut to_pixels) = (style.upright_rect(source), self.state.to_pixels);
        if style.rotation == 0.0 {
            rect = rect.translated(position);
        } else {
            to_pixels *= Affine2::from_angle_translation(style.rotation, position);
        }
        if style.flip_x {
            mem::swap(&mut rect.min.x, &mut rect.max.x);
        }
        if style.flip_y {
            mem::swap(&mut rect.min.y, &mut rect.max.y);
        }
        let quad = Quad::new(rect, &to_pixels);
        let quad = if style.flip_diagonal { quad.transposed() } else { quad };
        prefetch_further(self.instances.as_ptr_range().end);
        // The usual case calls nothing, so `draw` has no registers to save.
        let is_usual =
            quad.is_finite() && !self.state.snap && self.instances.len() != self.instances.capacity();
        match self.images.known(texture, style.filter).filter(|_| is_usual) {
            Some(image) => {
                self.instances.push(Instance::textured(style.filter.into(), quad, style.tint, image, source))
            }
            None => self.push_sprite(texture, quad, style.filter, style.tint, source),
        }
    }

    #[inline(never)]
    fn push_sprite(&mut self, texture: &Texture, quad: Quad, filter: Filter, tint: Color, source: PixelRect) {
        if self.accepts(quad.is_finite()) {
            let (quad, image) =
                (if self.state.snap { quad.snapped() } else { quad }, self.images.texture(texture, filter));
            self.instances.push(Instance::textured(filter.into(), quad, tint, image, source));
        }
    }

    /// A sprite that is stretched to its [`size`](SpriteStyle::size) in the middle only, as a frame or a
    /// panel should be. `center` is the part that stretches both ways, from the top left of the source.
    ///
    /// The border keeps one unit to the texel, and shrinks only if there is no room for it.
    pub fn nine_slice(&mut self, texture: &Texture, position: Vec2, center: PixelRect, style: &SpriteStyle) {
        let source = texture.part(style.source);
        let (near, far) = (center.origin().min(source.size()), center.end().min(source.size()));
        let texels = [UVec2::ZERO, near, far, source.size()].map(|texel| texel + source.origin());
        let area = style.upright_rect(source);
        let size = if style.flip_diagonal { area.size().yx() } else { area.size() };
        let (before, after) = (near.as_vec2(), (source.size() - far).as_vec2());
        let room = (size.abs() / (before + after).max(Vec2::ONE)).min(Vec2::ONE) * size.signum();
        let cuts = [Vec2::ZERO, before * room, size - after * room, size];

        let to_pixels = self.state.to_pixels
            * Affine2::from_angle_translation(style.rotation, position)
            * Affine2::from_mat2_translation(style.flips(), area.center())
            * Affine2::from_translation(size * -0.5);
        let image = self.images.texture(texture, style.filter);
        for (x, y) in (0..3).flat_map(|y| (0..3).map(move |x| (x, y))) {
            let source =
                PixelRect::between(texels[x].with_y(texels[y].y), texels[x + 1].with_y(texels[y + 1].y));
            let rect = Rect { min: cuts[x].with_y(cuts[y].y), max: cuts[x + 1].with_y(cuts[y + 1].y) };
            if let Some(quad) = self.quad(rect, &to_pixels).filter(|_| !source.is_empty()) {
                self.instances.push(Instance::textured(style.filter.into(), quad, style.tint, image, source));
            }
        }
    }
}
