use fanlight_render::{DrawList, Rect, SpriteStyle, Texture, glam::Vec2};

use super::variation::Variation;
use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// A picture at its node's origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// What it shows.
    pub texture: Texture,
    /// How it shows it.
    pub style: SpriteStyle,
}

reflect!(Sprite { texture, ..style }, blank: Self::new(white()));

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
        list.sprite_with(&self.texture, variation.offset, &variation.applied_to(self.style));
    }
}

impl GameObject for Sprite {
    #[inline]
    fn draw(&self, list: &mut DrawList) {
        list.sprite_with(&self.texture, Vec2::ZERO, &self.style);
    }

    #[inline]
    fn bounds(&self) -> Rect {
        self.style.bounds(&self.texture)
    }
}
