use fanlight_render::glam::{UVec2, Vec2};

/// How much of the world a pane shows, whatever its size. The camera's own zoom multiplies the result.
///
/// Each size is in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Scaling {
    /// One pixel to the unit, so a larger pane shows more.
    #[default]
    Pixels,
    /// At least this much. A pane of another shape shows more one way.
    AtLeast(Vec2),
    /// At most this much, so that no shape of pane sees further than another.
    AtMost(Vec2),
    /// The same area as this, in any shape: a wider pane sees further across, and less far up and down.
    SameArea(Vec2),
    /// At least this much, at a whole number of pixels to the unit, for pixel art. A pane that is too small
    /// for that has one pixel to the unit.
    Whole(Vec2),
}

impl Scaling {
    /// Pixels to the unit in a pane of this size.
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
