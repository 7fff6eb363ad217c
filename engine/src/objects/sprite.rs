use fanlight_render::{Color, DrawList, Rect, SpriteStyle, Texture, glam::Vec2};

use crate::scene::GameObject;

/// A picture at its node's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// What it shows.
    pub texture: Texture,
    /// How it shows it.
    pub style: SpriteStyle,
}

/// What one view changes about a stock object, without changing the object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variation {
    /// Replaces the object's tint.
    pub tint: Option<Color>,
    /// Mirrors it left to right, on top of its own flip.
    pub flip_x: bool,
    /// Mirrors it top to bottom, on top of its own flip.
    pub flip_y: bool,
    /// Moves it. The caller's `cull_bounds` must allow for this.
    pub offset: Vec2,
}

impl Variation {
    /// Changes nothing.
    pub const NONE: Self = Self { tint: None, flip_x: false, flip_y: false, offset: Vec2::ZERO };
}

impl Sprite {
    /// The whole of `texture`, centered, at one unit to the texel.
    pub fn new(texture: Texture) -> Self {
        Self { texture, style: SpriteStyle::new() }
    }

    /// With this style.
    #[must_use]
    pub fn with_style(self, style: SpriteStyle) -> Self {
        Self { style, ..self }
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        let style = self.style.with_tint(variation.tint.unwrap_or(self.style.tint));
        let style =
            style.with_flip_x(style.flip_x != variation.flip_x).with_flip_y(style.flip_y != variation.flip_y);
        list.sprite_with(&self.texture, variation.offset, &style);
    }
}

impl GameObject for Sprite {
    #[inline]
    fn update(&mut self, _: f32) {}

    #[inline]
    fn draw(&self, list: &mut DrawList) {
        list.sprite_with(&self.texture, Vec2::ZERO, &self.style);
    }

    #[inline]
    fn bounds(&self) -> Rect {
        self.style.bounds(&self.texture)
    }
}
