//! The 2D collider as games build it, in its node's space.

use std::sync::Arc;

use fanlight_render::{
    Layers, Path, Rect,
    glam::{Affine2, Vec2},
};

use super::compound::Compound;

/// A 2D collision shape, which queries test in place of an object's bounds, with its collision layers.
///
/// The shape is in the local space of the object's node, and follows that node's rotation, scale, skew and mirroring.
/// Clones are cheap.
///
/// ```
/// use fanlight::prelude::*;
///
/// let body = Collider::capsule(vec2(0.0, -10.0), vec2(0.0, 10.0), 6.0);
/// assert_eq!(body.bounds().size(), vec2(12.0, 32.0));
///
/// let ramp = Collider::convex(&[vec2(0.0, 0.0), vec2(64.0, 0.0), vec2(64.0, -32.0)])?;
/// # Ok::<(), fanlight::NotAPolygon>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Collider {
    pub(crate) shape: Shape,
    /// The matrix from the shape's own space to the node's.
    pub(crate) placement: Affine2,
    /// The collision layers that the collider is on, which are unrelated to the layers that views see. The default is
    /// [`Layers::DEFAULT`].
    pub layers: Layers,
    /// The collision layers that the collider can meet. Two colliders meet only if each is on a layer in the other's
    /// mask. The default is [`Layers::ALL`].
    pub mask: Layers,
}

/// The geometry of a collider. Circles, capsules and boxes are centered on the origin.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Shape {
    Circle {
        radius: f32,
    },
    /// A capsule along the x axis.
    Capsule {
        half_length: f32,
        radius: f32,
    },
    Box {
        half_size: Vec2,
    },
    /// A convex polygon, wound so that its signed area is positive.
    Polygon(Arc<[Vec2]>),
    /// Many shapes of the other kinds, each of which is tested separately.
    #[cfg_attr(feature = "saves", serde(with = "fanlight_render::internal::saving"))]
    Compound(Arc<Compound>),
}

/// The error from [`Collider::convex`] when the points are not finite, or enclose no area.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a polygon needs finite points, at least three of which are not in a line")]
#[non_exhaustive]
pub struct NotAPolygon;

impl Collider {
    /// Creates a circular collider. The sign of `radius` is ignored.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::new(Shape::Circle { radius: radius.abs() }, Affine2::from_translation(center))
    }

    /// Creates a capsule: all points within `radius` of the line segment between `from` and `to`.
    pub fn capsule(from: Vec2, to: Vec2, radius: f32) -> Self {
        if from == to {
            return Self::circle(from, radius);
        }

        let (along, length) = (to - from).normalize_and_length();
        let shape = Shape::Capsule { half_length: length * 0.5, radius: radius.abs() };
        Self::new(shape, Affine2::from_cols(along, along.perp(), from.midpoint(to)))
    }

    /// Creates a rectangular collider, which rotates with its node.
    pub fn rect(rect: Rect) -> Self {
        Self::rotated_rect(rect, 0.0)
    }

    /// Creates a rectangular collider that is rotated clockwise about its center by `rotation` radians.
    pub fn rotated_rect(rect: Rect, rotation: f32) -> Self {
        let half_size = rect.size().abs() * 0.5;
        Self::new(Shape::Box { half_size }, Affine2::from_angle_translation(rotation, rect.center()))
    }

    /// Creates a collider from the convex hull of `points`. Computing the hull takes time, so make the collider once
    /// and clone it.
    ///
    /// # Errors
    /// If the points are not finite, or enclose no area.
    pub fn convex(points: &[Vec2]) -> Result<Self, NotAPolygon> {
        if !encloses_area(points) {
            return Err(NotAPolygon);
        }

        let hull = parry2d::transformation::convex_hull(points);
        Ok(Self::new(Shape::Polygon(hull.into()), Affine2::IDENTITY))
    }

    /// Splits the closed polygon through `points`, which may be concave, into convex colliders. Returns none if the
    /// polygon has no area.
    pub fn polygon(points: &[Vec2]) -> Vec<Self> {
        // A point that is repeated would hide the turn there.
        let nexts = points.iter().cycle().skip(1);
        let points = &Vec::from_iter(
            points.iter().zip(nexts).filter(|(point, next)| point != next).map(|pair| *pair.0),
        );

        // A polygon that always turns the same way is convex, and needs only one collider.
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

    /// Returns the collider with these collision [`layers`](Self::layers). The default is [`Layers::DEFAULT`].
    #[must_use]
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// Returns the collider with this [`mask`](Self::mask) of layers that it can meet. The default is [`Layers::ALL`].
    #[must_use]
    pub fn with_mask(self, mask: Layers) -> Self {
        Self { mask, ..self }
    }

    /// Returns the collider with its shape transformed by `matrix`.
    #[must_use]
    pub fn transformed(self, matrix: Affine2) -> Self {
        Self { placement: matrix * self.placement, ..self }
    }

    pub(crate) fn compound(compound: Compound) -> Self {
        Self::new(Shape::Compound(Arc::new(compound)), Affine2::IDENTITY)
    }

    /// Returns the collider's parts, or `None` if the collider is one convex shape.
    #[inline]
    pub(crate) fn as_compound(&self) -> Option<&Compound> {
        match &self.shape {
            Shape::Compound(compound) => Some(compound),
            _ => None,
        }
    }

    fn new(shape: Shape, placement: Affine2) -> Self {
        Self { shape, placement, layers: Layers::DEFAULT, mask: Layers::ALL }
    }
}

/// Whether `points` are all finite, and not all on one line.
fn encloses_area(points: &[Vec2]) -> bool {
    if !points.iter().all(|point| point.is_finite()) {
        return false;
    }

    // The longest offset from the first point is the most precise line to test the others against.
    let offsets = || points.iter().map(|&point| point - points[0]);
    let longest = offsets().max_by(|a, b| a.length().total_cmp(&b.length()));
    longest
        .is_some_and(|far| offsets().any(|offset| far.perp_dot(offset).abs() > far.length_squared() * 1e-6))
}
