//! Sprites and nine-slice panels, and the style that they are drawn in.

use std::mem;

use glam::{Affine2, BVec2, Mat2, UVec2, Vec2, Vec2Swizzles};

use super::{
    DrawList,
    instance::{Instance, InstanceKind, Quad},
};
use crate::{
    base::prefetch::prefetch_further,
    math::{
        color::Color,
        d2::{PixelRect, Rect},
    },
    resources::texture::{Filter, Texture},
};

/// Options for drawing a texture with [`DrawList::sprite_with`] or [`DrawList::nine_slice`].
///
/// Start from [`SpriteStyle::new`] and chain the `with_` methods.
///
/// ```
/// use fanlight_render::{DrawList, PixelRect, SpriteStyle, Texture, glam::{uvec2, vec2}};
///
/// let sheet = Texture::blank(uvec2(64, 16))?;
///
/// // The second frame of the sheet, facing the other way, with its feet on the position.
/// let style = SpriteStyle::new()
///     .with_source(PixelRect::new(16, 0, 16, 16))
///     .with_origin(vec2(0.5, 1.0))
///     .with_flip_x(true);
/// assert_eq!(style.bounds(&sheet).min, vec2(-8.0, -16.0));
///
/// let mut list = DrawList::default();
/// list.sprite_with(&sheet, vec2(100.0, 40.0), &style);
/// # Ok::<(), fanlight_render::ImageError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct SpriteStyle {
    /// The part of the texture to show, in texels. The default, `None`, shows the whole texture.
    ///
    /// The rectangle is clamped to the texture. Texels outside it are never sampled, so the frames of a sprite sheet
    /// need no padding.
    pub source: Option<PixelRect>,
    /// The size to draw at, in units of the current space. The default, `None`, is one unit per texel.
    pub size: Option<Vec2>,
    /// The sprite's pivot: the point that is placed at the draw position, and that the sprite rotates about.
    ///
    /// `(0, 0)` is the top left and `(1, 1)` is the bottom right. The default is the center, `(0.5, 0.5)`.
    pub origin: Vec2,
    /// The clockwise rotation about the [`origin`](Self::origin), in radians. The default is 0.
    pub rotation: f32,
    /// Whether the image is mirrored left to right, without moving the sprite. Off by default.
    pub flip_x: bool,
    /// Whether the image is mirrored top to bottom, without moving the sprite. Off by default.
    pub flip_y: bool,
    /// Whether the image is mirrored across the diagonal from its top left to its bottom right. Off by default.
    ///
    /// This flip is applied before the other two. It swaps the sprite's width and height, unless [`size`](Self::size)
    /// is set.
    pub flip_diagonal: bool,
    /// A color that multiplies every texel. The default, white, leaves the texture unchanged.
    pub tint: Color,
    /// How the texture is sampled when it is scaled or rotated. The default is [`Filter::Nearest`].
    pub filter: Filter,
}

impl SpriteStyle {
    /// Returns the default style: the whole texture, unchanged, centered on the position at one unit per texel.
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

    /// Returns the style showing only the [`source`](Self::source) rectangle of the texture, in texels.
    #[must_use]
    pub const fn with_source(self, source: PixelRect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Returns the style with the given [`size`](Self::size), in units of the current space.
    #[must_use]
    pub const fn with_size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Returns the style with the given [`origin`](Self::origin), from `(0, 0)` at the top left to `(1, 1)` at the
    /// bottom right.
    #[must_use]
    pub const fn with_origin(self, origin: Vec2) -> Self {
        Self { origin, ..self }
    }

    /// Returns the style with the given clockwise [`rotation`](Self::rotation), in radians.
    #[must_use]
    pub const fn with_rotation(self, rotation: f32) -> Self {
        Self { rotation, ..self }
    }

    /// Returns the style with left-to-right mirroring ([`flip_x`](Self::flip_x)) turned on or off.
    #[must_use]
    pub const fn with_flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Returns the style with top-to-bottom mirroring ([`flip_y`](Self::flip_y)) turned on or off.
    #[must_use]
    pub const fn with_flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Returns the style with diagonal mirroring ([`flip_diagonal`](Self::flip_diagonal)) turned on or off.
    #[must_use]
    pub const fn with_flip_diagonal(self, flip_diagonal: bool) -> Self {
        Self { flip_diagonal, ..self }
    }

    /// Returns the style with the given [`tint`](Self::tint), which multiplies every texel.
    #[must_use]
    pub const fn with_tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Returns the style with the given texture [`filter`](Self::filter).
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns the bounding box of `texture` when it is drawn in this style at position `(0, 0)`.
    #[inline(always)]
    pub fn bounds(&self, texture: &Texture) -> Rect {
        let rect = self.upright_rect(texture.part(self.source));
        // The usual sprite is upright and has a positive size, and must not pay for the other cases.
        if self.rotation == 0.0 && rect.min.cmple(rect.max).all() {
            rect
        } else {
            self.turned_bounds(texture)
        }
    }

    /// The slow path of `bounds`, for a sprite that is rotated or has a negative size.
    #[cold]
    fn turned_bounds(&self, texture: &Texture) -> Rect {
        let rect = self.upright_rect(texture.part(self.source));
        let rect = Rect::from_corners(rect.min, rect.max);
        if self.rotation == 0.0 { rect } else { rect.transformed(&Affine2::from_angle(self.rotation)) }
    }

    /// Returns the matrix that applies all three flips to a point of the image, measured from the image's center.
    pub(crate) fn flips(&self) -> Mat2 {
        let signs = Vec2::select(BVec2::new(self.flip_x, self.flip_y), Vec2::NEG_ONE, Vec2::ONE);
        let axes = if self.flip_diagonal { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        Mat2::from_diagonal(signs) * axes
    }

    /// Returns the sprite's rectangle relative to its position, before any rotation.
    #[inline]
    fn upright_rect(&self, source: PixelRect) -> Rect {
        let size = self.size.unwrap_or_else(|| {
            let texels = source.size().as_ivec2().as_vec2();
            if self.flip_diagonal { texels.yx() } else { texels }
        });
        Rect { min: -self.origin * size, max: (1.0 - self.origin) * size }
    }
}

impl Default for SpriteStyle {
    fn default() -> Self {
        Self::new()
    }
}

/// # Sprites
impl DrawList {
    /// Draws the whole of `texture`, centered on `position`, at one unit per texel.
    #[inline]
    pub fn sprite(&mut self, texture: &Texture, position: Vec2) {
        self.sprite_with(texture, position, &SpriteStyle::new());
    }

    /// Draws `texture` in the given style, with the style's [`origin`](SpriteStyle::origin) at `position`.
    // Once this is inlined into `draw`, the options that a style leaves at their defaults cost nothing.
    #[inline(always)]
    pub fn sprite_with(&mut self, texture: &Texture, position: Vec2, style: &SpriteStyle) {
        let source = texture.part(style.source);
        if style.source.is_some() && source.is_empty() {
            return;
        }

        let mut rect = style.upright_rect(source);
        let mut to_pixels = self.state.to_pixels;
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
        // The usual case calls no function, not even to grow the vector, so `draw` has few registers to save.
        if quad.is_finite()
            && !self.state.snap
            && let Some(image) = self.images.known(texture, style.filter)
            && self.instances.len() != self.instances.capacity()
        {
            self.instances.push(Instance::textured(style.filter.into(), quad, style.tint, image, source));
        } else {
            self.push_sprite(texture, Instance::textured(style.filter.into(), quad, style.tint, 0, source));
        }
    }

    /// The slow path of `sprite_with`, which handles snapping, skipped calls, new textures and a full vector.
    #[inline(never)]
    fn push_sprite(&mut self, texture: &Texture, sprite: Instance) {
        let quad = sprite.quad();
        if self.accepts(quad.is_finite()) {
            let quad = if self.state.snap { quad.snapped() } else { quad };
            let filter = match sprite.kind() {
                InstanceKind::Linear => Filter::Linear,
                InstanceKind::Mipmapped => Filter::Mipmapped,
                _ => Filter::Nearest,
            };
            let image = self.images.texture(texture, filter);
            self.instances.push(sprite.with_quad(quad).with_image(image));
        }
    }

    /// Draws a sprite that reaches its [`size`](SpriteStyle::size) by stretching only its middle, as a frame or a panel
    /// should.
    ///
    /// `center` is the part that stretches both ways, in texels from the top left of the style's source.
    ///
    /// The border keeps one unit per texel, and shrinks only if the size leaves no room for it.
    pub fn nine_slice(&mut self, texture: &Texture, position: Vec2, center: PixelRect, style: &SpriteStyle) {
        // The four lines along each axis that cut the source into nine cells.
        let source = texture.part(style.source);
        let near = center.origin().min(source.size());
        let far = center.end().min(source.size());
        let texels = [UVec2::ZERO, near, far, source.size()].map(|texel| texel + source.origin());

        // The same lines as they are drawn. `room` is below 1 where the borders must shrink to fit.
        let area = style.upright_rect(source);
        let size = if style.flip_diagonal { area.size().yx() } else { area.size() };
        let before = near.as_vec2();
        let after = (source.size() - far).as_vec2();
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
