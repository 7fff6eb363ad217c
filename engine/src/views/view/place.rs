use fanlight_render::{
    Mask, PixelRect, Rect, Texture,
    glam::{UVec2, Vec2},
};

use crate::views::layout::share_of;

/// An inset keeps this share of the shorter side away from the edges.
const INSET_MARGIN: f32 = 0.025;

/// Where a view's picture goes.
///
/// Textures are painted first, then the layout's panes, and then the rest in the order of `game.views`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// A pane of the layout.
    #[default]
    Pane,
    /// All of its player's pane, or of the window if it has no player.
    Over,
    /// A picture within its player's pane, or within the window if it has no player: a minimap or a mirror.
    Inset {
        /// Where it sits, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
        anchor: Vec2,
        /// Its width and height, both as shares of the shorter side, so that it keeps its shape.
        size: Vec2,
    },
    /// A part of the window, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    Rect(Rect),
    /// A convex polygon, in the same terms. Its pane is the box around it.
    Polygon(Vec<Vec2>),
    /// A [blank texture](Texture::blank), which any view can then draw. One that is painted before it, or
    /// is this view itself, shows the picture of the frame before. The picture lasts only while a view paints it.
    Texture(Texture),
}

impl Place {
    /// Its pane and its mask. `within` is what it would be over.
    pub(super) fn pixels(&self, within: PixelRect, window: UVec2) -> (PixelRect, Option<Mask>) {
        let pane = match self {
            Self::Pane | Self::Over => within,
            Self::Rect(share) => share_of(*share, window),
            Self::Texture(texture) => PixelRect::from_size(texture.size()),
            Self::Inset { anchor, size } => {
                let side = within.size().min_element() as f32;
                let (room, size) = (within.to_rect().inflated(-side * INSET_MARGIN), *size * side);
                let corner = room.min + (room.size() - size) * *anchor;
                PixelRect::between(corner.round().as_uvec2(), (corner + size).round().as_uvec2())
                    .intersection(within)
            }
            Self::Polygon(corners) => {
                let corners = corners.iter().map(|corner| corner.as_dvec2() * window.as_dvec2());
                let Rect { min, max } = Mask::new([corners.clone()]).bounds();
                let pane = PixelRect::between(min.floor().as_uvec2(), max.ceil().as_uvec2().min(window));
                return (pane, Some(Mask::new([corners.map(|corner| corner - pane.origin().as_dvec2())])));
            }
        };
        (pane, None)
    }
}
