//! Pictures that stretch behind widgets.

use fanlight_render::{Color, DrawList, PixelRect, Rect, SpriteStyle, Texture, glam::Vec2};

/// A nine-slice picture for a [`Theme`](super::Theme): its middle stretches to a widget's size, and its border does not.
///
/// ```
/// use fanlight::{prelude::*, ui::{Skin, Theme}};
///
/// # let frame = Texture::blank(uvec2(12, 12))?;
/// let mut theme = Theme::default();
/// theme.panel_skin = Some(Skin::new(frame, PixelRect::new(4, 4, 4, 4)).with_scale(2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Skin {
    texture: Texture,
    source: Option<PixelRect>,
    center: PixelRect,
    scale: f32,
}

impl Skin {
    /// Creates a skin of the whole of `texture`. `center` is the part that stretches both ways, in texels.
    pub fn new(texture: Texture, center: PixelRect) -> Self {
        Self { texture, source: None, center, scale: 1.0 }
    }

    /// Returns a skin of only the `source` part of its texture. The center is then measured from that part's top left.
    #[must_use]
    pub fn with_source(self, source: PixelRect) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Returns the skin with this many design units to each texel of its border. The default is 1.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub(super) fn paint(&self, list: &mut DrawList, area: Rect, tint: Color) {
        let mut style = SpriteStyle::new().with_size(area.size() / self.scale).with_tint(tint);
        style.source = self.source;

        list.scoped(|list| {
            list.translate(area.center());
            list.scale(Vec2::splat(self.scale));
            list.nine_slice(&self.texture, Vec2::ZERO, self.center, &style);
        });
    }
}
