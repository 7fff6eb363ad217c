//! The places where a view can be painted.

use fanlight_render::{
    Mask, PixelRect, Rect, Texture,
    glam::{UVec2, Vec2},
    internal::MaskInternal as _,
};

use crate::views::layout::share_of;

/// The gap between an inset and the edges of its pane, as a fraction of the pane's shorter side.
const INSET_MARGIN: f32 = 0.025;

/// The place where a view is painted: a pane, an inset, a texture, or a shape in the window.
///
/// Textures are painted first, then the layout's panes, and then the other views in the order of `game.views`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Place {
    /// A pane of the layout.
    #[default]
    Pane,
    /// The whole pane of the view's player, or the whole window if the view has no player.
    Over,
    /// A small picture, such as a minimap or a mirror, within the pane of the view's player.
    ///
    /// If the view has no player, the inset is within the window.
    Inset {
        /// The inset's position, from `(0, 0)` at the pane's top left to `(1, 1)` at its bottom right.
        anchor: Vec2,
        /// The inset's width and height. Both are fractions of the pane's shorter side, so the inset keeps its shape.
        size: Vec2,
    },
    /// A rectangle of the window, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    Rect(Rect),
    /// A convex polygon in the window, from `(0, 0)` at the top left to `(1, 1)` at the bottom right.
    ///
    /// The view's pane is the polygon's bounding box.
    Polygon(Vec<Vec2>),
    /// A [blank texture](Texture::blank), which any view can then draw.
    ///
    /// This view, and any view that is painted before it, sees the texture's picture from the previous frame. The
    /// picture lasts only while a view paints the texture.
    Texture(Texture),
}

impl Place {
    /// Returns the pane and the mask of a view in this place. `within` is the player's pane, or else the window.
    pub(super) fn pixels(&self, within: PixelRect, window: UVec2) -> (PixelRect, Option<Mask>) {
        let pane = match self {
            Self::Pane | Self::Over => within,
            Self::Rect(share) => share_of(*share, window),
            Self::Texture(texture) => PixelRect::from_size(texture.size()),
            Self::Inset { anchor, size } => {
                let side = within.size().min_element() as f32;
                let room = within.to_rect().inflated(-side * INSET_MARGIN);
                let size = *size * side;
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
