use fanlight_render::{DrawList, Rect, SpriteStyle, Texture, glam::Vec2};

use super::variation::Variation;
use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// An image at its node's origin.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let texture = Texture::blank(uvec2(16, 16))?;
/// let style = SpriteStyle::new().with_size(vec2(32.0, 32.0)).with_tint(Color::RED);
/// scene.spawn_at(vec2(100.0, 50.0), Sprite::new(texture).with_style(style));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Sprite {
    /// The image to draw.
    pub texture: Texture,
    /// The size, origin, tint and other settings that the image is drawn with. The default is [`SpriteStyle::new`].
    pub style: SpriteStyle,
}

reflect!(Sprite { texture, ..style }, blank: Self::new(white()));

impl Sprite {
    /// Creates a sprite that shows the whole of `texture`, centered on the node, at one unit per texel.
    pub fn new(texture: Texture) -> Self {
        Self { texture, style: SpriteStyle::new() }
    }

    /// Returns the sprite with this [`style`](Self::style).
    #[must_use]
    pub fn with_style(self, style: SpriteStyle) -> Self {
        Self { style, ..self }
    }

    /// Draws the sprite with changes for one view. Call this from the `draw` of an object that holds the sprite.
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
