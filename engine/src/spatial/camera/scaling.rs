//! The rules that fit a 2D camera's zoom to the size of its pane.

use fanlight_render::glam::{UVec2, Vec2};

/// The rule for how much of the world a pane shows at each pane size. The camera's own zoom multiplies the result.
///
/// Each size is in world units. The default is [`Pixels`](Self::Pixels).
///
/// ```
/// use fanlight::prelude::*;
///
/// let scaling = Scaling::AtLeast(vec2(320.0, 180.0));
/// assert_eq!(scaling.zoom(uvec2(1280, 720)), 4.0);
/// let view = View::default().with_rig(Rig::default().with_scaling(scaling));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Scaling {
    /// Shows one world unit in each pixel, so a larger pane shows more of the world.
    #[default]
    Pixels,
    /// Shows at least this width and height. A pane of another aspect ratio shows more along one axis.
    AtLeast(Vec2),
    /// Shows at most this width and height, so that no shape of pane sees further than another.
    AtMost(Vec2),
    /// Shows the area of a rectangle of this size at any aspect ratio: a wider pane sees further across, and less far
    /// up and down.
    SameArea(Vec2),
    /// Shows at least this width and height, at a whole number of pixels per unit, for pixel art. A pane that is too
    /// small for that has one pixel per unit.
    Whole(Vec2),
}

impl Scaling {
    /// Returns the number of pixels per world unit in a pane of this size in pixels.
    pub fn zoom(self, pane: UVec2) -> f32 {
        let pane = pane.max(UVec2::ONE).as_vec2();
        match self {
            Self::Pixels => 1.0,
            Self::AtLeast(size) => (pane / size).min_element(),
            Self::AtMost(size) => (pane / size).max_element(),
            Self::SameArea(size) => (pane / size).element_product().sqrt(),
            Self::Whole(size) => (pane / size).min_element().floor().max(1.0),
        }
    }
}
