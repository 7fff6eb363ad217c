use glam::{Affine2, Vec2};

use crate::math::d2::Rect;

/// The part of a pane that a command may paint: what all the rectangles clipping it have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    bounds: Rect,
    /// For each rectangle that is tilted on screen, the map from pane pixels to its unit square.
    tilted: Vec<Affine2>,
}

impl Clip {
    /// How many tilted rectangles can nest. A deeper one clips to the upright box around it. Upright
    /// rectangles nest without limit.
    pub const MAX_TILTED: usize = 7;

    pub(crate) const NONE: Self = Self { bounds: Rect::EVERYTHING, tilted: Vec::new() };

    /// The upright box around it, in pane pixels.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// A box around it in another space, given the map there from pane pixels, if anything is left of it.
    #[doc(hidden)]
    pub fn bounds_in(&self, from_pixels: &Affine2) -> Option<Rect> {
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

    /// What is left after also clipping to `rect`. A rectangle that is not finite leaves nothing.
    pub(super) fn narrowed(&self, rect: Rect, to_pixels: &Affine2) -> Self {
        let bounds = rect.transformed(to_pixels);
        let Some(bounds) =
            self.bounds.intersection(bounds).filter(|_| rect.is_finite() && bounds.is_finite())
        else {
            return Self { bounds: Rect::default(), tilted: Vec::new() };
        };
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
