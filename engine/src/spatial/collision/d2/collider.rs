use std::sync::Arc;

use fanlight_render::{
    Layers, Path, Rect,
    glam::{Affine2, Vec2},
};

/// The shape that queries test in place of an object's bounds, and the layers it meets others on.
///
/// It is in the space of the object's node, and follows that node's rotation, scale, skew and mirroring.
/// Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider {
    pub(crate) shape: Shape,
    /// From the shape's own space to the node's.
    pub(crate) placement: Affine2,
    /// The layers it is on. These have nothing to do with the layers that views see.
    pub layers: Layers,
    /// The layers it meets. Two colliders meet only if each is on a layer in the other's mask.
    pub mask: Layers,
}

/// The first three are centered on the origin.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Circle {
        radius: f32,
    },
    /// Along the x axis.
    Capsule {
        half_length: f32,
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
#[non_exhaustive]
pub struct NotAPolygon;

impl Collider {
    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::new(Shape::Circle { radius: radius.abs() }, Affine2::from_translation(center))
    }

    /// All that is within `radius` of the line between two points.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        if from == to {
            return Self::circle(from, radius);
        }
        let (along, length) = (to - from).normalize_and_length();
        let shape = Shape::Capsule { half_length: length * 0.5, radius: radius.abs() };
        Self::new(shape, Affine2::from_cols(along, along.perp(), from.midpoint(to)))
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

    /// Convex pieces that make up the loop through `points`, convex or not. There are none if it has no area.
    pub fn polygon(points: &[Vec2]) -> Vec<Self> {
        // A point that is repeated would hide the turn there.
        let nexts = points.iter().cycle().skip(1);
        let points = &Vec::from_iter(
            points.iter().zip(nexts).filter(|(point, next)| point != next).map(|pair| *pair.0),
        );
        let corner = |index: usize| {
            let [a, b, c] = [0, 1, 2].map(|ahead| points[(index + ahead) % points.len()]);
            (b - a).perp_dot(c - b)
        };
        let turns = (0..points.len()).map(corner);
        if turns.clone().all(|turn| turn >= 0.0) || turns.clone().all(|turn| turn <= 0.0) {
            return Self::convex(points).into_iter().collect();
        }
        let Ok(mesh) = Path::through(points.iter().copied()).even_odd().fill() else { return Vec::new() };
        let corners = |triangle: &[u32; 3]| triangle.map(|index| mesh.vertices()[index as usize].position);
        mesh.triangles().iter().filter_map(|triangle| Self::convex(&corners(triangle)).ok()).collect()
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
