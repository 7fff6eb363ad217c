use fanlight_render::{DrawList, PixelRect, Rect, SpriteStyle, Texture, glam::Vec2};

use super::variation::Variation;
use crate::{
    data::{reflect, reflect::white},
    scene::GameObject,
};

/// An image at its node's origin that stretches in the middle and keeps its corners, as for a frame or a panel.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let frame = Texture::blank(uvec2(24, 24))?;
/// // The texture is 24 texels square, with a border of 8 texels.
/// scene.spawn(NineSlice::new(frame, PixelRect::new(8, 8, 8, 8), vec2(200.0, 120.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NineSlice {
    /// The image to draw.
    pub texture: Texture,
    /// The part of the image that stretches both ways, in texels from the top left of the style's `source`.
    pub center: PixelRect,
    /// The size, origin, tint and other settings that the image is drawn with.
    pub style: SpriteStyle,
}

reflect!(
    NineSlice { texture, center, ..style },
    blank: Self { texture: white(), center: PixelRect::default(), style: SpriteStyle::new() },
);

impl NineSlice {
    /// Creates a nine-slice of the whole of `texture`, centered on the node and stretched to `size` in the node's
    /// units.
    pub fn new(texture: Texture, center: PixelRect, size: Vec2) -> Self {
        Self { texture, center, style: SpriteStyle::new().with_size(size) }
    }

    /// Draws the nine-slice with changes for one view. Call this from the `draw` of an object that holds the
    /// nine-slice.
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
