use std::sync::Arc;

use fanlight_render::{
    Rect,
    glam::{Affine2, Vec2},
};

use crate::Layers;

/// The shape that queries test in place of an object's bounds, and the layers it meets others on.
///
/// It is in the space of the object's node, and follows that node's rotation, scale, skew and mirroring.
/// Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    pub(super) shape: Shape,
    /// From the shape's own space to the node's.
    pub(super) placement: Affine2,
    /// The layers it is on. These have nothing to do with the layers that views see.
    pub layers: Layers,
    /// The layers it meets. Two colliders meet only if each is on a layer in the other's mask.
    pub mask: Layers,
}

/// The first two are centered on the origin.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Shape {
    Circle {
        radius: f32,
    },
    Box {
        half_size: Vec2,
    },
    /// Convex, and wound so that its signed area is positive.
    Polygon(Arc<[Vec2]>),
}

/// The points given for a polygon are not finite, or enclose no area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a polygon needs finite points, at least three of which are not in a line")]
pub struct NotAPolygon;

impl Collider {
    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::new(Shape::Circle { radius: radius.abs() }, Affine2::from_translation(center))
    }

    /// A rectangle, which turns with its node.
    pub fn rect(rect: Rect) -> Self {
        Self::rotated_rect(rect, 0.0)
    }

    /// A rectangle turned clockwise about its middle by `rotation` radians.
    pub fn rotated_rect(rect: Rect, rotation: f32) -> Self {
        let half_size = rect.size().abs() * 0.5;
        Self::new(Shape::Box { half_size }, Affine2::from_angle_translation(rotation, rect.center()))
    }

    /// The smallest convex polygon around `points`. Make it once and clone it, since this takes some work.
    ///
    /// # Errors
    /// If the points are not finite, or enclose no area.
    pub fn convex(points: &[Vec2]) -> Result<Self, NotAPolygon> {
        let spread = |first: Vec2| {
            let far =
                points.iter().map(|&point| point - first).max_by(|a, b| a.length().total_cmp(&b.length()))?;
            points
                .iter()
                .any(|&point| far.perp_dot(point - first).abs() > far.length_squared() * 1e-6)
                .then_some(())
        };
        points
            .first()
            .filter(|_| points.iter().all(|point| point.is_finite()))
            .copied()
            .and_then(spread)
            .ok_or(NotAPolygon)?;
        let hull = parry2d::transformation::convex_hull(points);
        Ok(Self::new(Shape::Polygon(hull.into()), Affine2::IDENTITY))
    }

    /// On these [`layers`](Self::layers), where the default is [`Layers::DEFAULT`].
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// With this [`mask`](Self::mask), where the default is [`Layers::ALL`].
    #[must_use]
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// With `matrix` applied to its shape.
    #[must_use]
    pub fn transformed(self, matrix: Affine2) -> Self {
        Self { placement: matrix * self.placement, ..self }
    }

    fn new(shape: Shape, placement: Affine2) -> Self {
        Self { shape, placement, layers: Layers::DEFAULT, mask: Layers::ALL }
    }
}
