//! Clip regions: intersections of upright and rotated rectangles.

use glam::{Affine2, Vec2};

use crate::math::d2::Rect;

/// The region of a pane that a command may paint: the intersection of every [`DrawList::clip`](crate::DrawList::clip)
/// rectangle in force.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    bounds: Rect,
    /// For each rectangle that is rotated on screen, the transform from pane pixels to its unit square.
    tilted: Vec<Affine2>,
}

impl Clip {
    /// How many clip rectangles that are rotated on screen can nest.
    ///
    /// Any further rotated rectangle clips to its axis-aligned bounding box. Upright rectangles nest without limit.
    pub const MAX_TILTED: usize = 7;

    /// The clip that hides nothing.
    pub(crate) const NONE: Self = Self { bounds: Rect::EVERYTHING, tilted: Vec::new() };

    /// Returns the region's axis-aligned bounding box, in pane pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Returns a box around the region in the space that `from_pixels` maps pane pixels to, or `None` if nothing is
    /// left of the region.
    pub(crate) fn bounds_in(&self, from_pixels: &Affine2) -> Option<Rect> {
        if !self.bounds.is_finite() {
            return Some(Rect::EVERYTHING);
        }

        let unit = Rect::new(0.0, 0.0, 1.0, 1.0);
        let mut tilted =
            self.tilted.iter().map(|to_unit| unit.transformed(&(*from_pixels * to_unit.inverse())));
        tilted.try_fold(self.bounds.transformed(from_pixels), Rect::intersection)
    }

    pub(crate) fn tilted(&self) -> &[Affine2] {
        &self.tilted
    }

    /// Returns the intersection of this region and `rect`. A rectangle that is not finite leaves nothing.
    pub(super) fn narrowed(&self, rect: Rect, to_pixels: &Affine2) -> Self {
        let bounds = rect.transformed(to_pixels);
        let Some(bounds) =
            self.bounds.intersection(bounds).filter(|_| rect.is_finite() && bounds.is_finite())
        else {
            return Self { bounds: Rect::default(), tilted: Vec::new() };
        };

        // The bounds become a scissor rectangle, which is exact for an upright clip. The shader tests a tilted one.
        let from_unit = *to_pixels * Affine2::from_scale_angle_translation(rect.size(), 0.0, rect.min);
        let upright = |side: Vec2| side.abs().min_element() < 0.01;
        let is_tilted = !upright(from_unit.matrix2.x_axis) || !upright(from_unit.matrix2.y_axis);

        let mut tilted = self.tilted.clone();
        if is_tilted && tilted.len() < Self::MAX_TILTED {
            if !from_unit.matrix2.determinant().is_normal() {
                return Self { bounds: Rect::default(), tilted: Vec::new() };
            }
            tilted.push(from_unit.inverse());
        }
        Self { bounds, tilted }
    }
}
