use fanlight_render::{DrawList, PixelRect, Rect, SpriteStyle, Texture, glam::Vec2};

use super::variation::Variation;
use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// A picture at its node's origin that is stretched in the middle only, as a frame or a panel should be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NineSlice {
    /// What it shows.
    pub texture: Texture,
    /// The part that stretches both ways, from the top left of the style's source.
    pub center: PixelRect,
    /// How it shows it, and at what size.
    pub style: SpriteStyle,
}

reflect!(
    NineSlice { texture, center, ..style },
    blank: Self { texture: white(), center: PixelRect::default(), style: SpriteStyle::new() },
);

impl NineSlice {
    /// The whole of `texture`, centered and stretched to `size`.
    pub fn new(texture: Texture, center: PixelRect, size: Vec2) -> Self {
        Self { texture, center, style: SpriteStyle::new().with_size(size) }
    }

    /// Draws it differently for one view, from the `draw` of an object that holds it.
    pub fn draw_with(&self, list: &mut DrawList, variation: &Variation) {
        list.nine_slice(&self.texture, variation.offset, self.center, &variation.applied_to(self.style));
    }
}

impl GameObject for NineSlice {
    fn draw(&self, list: &mut DrawList) {
        self.draw_with(list, &Variation::NONE);
    }

    fn bounds(&self) -> Rect {
        self.style.bounds(&self.texture)
    }
}
