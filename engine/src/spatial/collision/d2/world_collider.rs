//! A collider placed in the world, and parry's tests on it.

use std::f32::consts::{PI, TAU};

use fanlight_render::{
    Layers, Rect,
    glam::{Affine2, Vec2},
};
use parry2d::{
    math::Pose,
    query::{self, Ray, ShapeCastOptions},
    shape::{Ball, Capsule, ConvexPolygon, Cuboid, Segment, Shape as ParryShape},
};

use super::{
    collider::{Collider, Shape},
    compound::Part,
};
use crate::spatial::collision::placed::{Contact, Hit, Placed};

/// The number of sides of the polygon that stands in for a circle under a non-uniform scale. It is accurate to 0.13%.
const ELLIPSE_SIDES: usize = 64;
/// The number of sides of the polygon whose shadow a circle casts.
const SHADOW_SIDES: usize = 32;
/// The relative tolerance within which axes count as perpendicular, or as equally long.
const ROUNDING: f32 = 1e-5;

/// A 2D collider in world space.
#[derive(Clone, Debug)]
pub struct WorldCollider(Collider);

impl Collider {
    /// Returns the axis-aligned box around the collider, in its node's local space.
    pub fn bounds(&self) -> Rect {
        WorldCollider(self.clone()).bounds()
    }
}

impl Placed for WorldCollider {
    type Collider = Collider;
    type Matrix = Affine2;
    type Bounds = Rect;
    type Vector = Vec2;

    fn new(collider: Collider, node: &Affine2) -> Self {
        Self(collider.transformed(*node))
    }

    fn from_bounds(rect: Rect) -> Self {
        Self(Collider::rect(rect))
    }

    fn layers(&self) -> Layers {
        self.0.layers
    }

    fn mask(&self) -> Layers {
        self.0.mask
    }

    fn bounds(&self) -> Rect {
        let Collider { shape, placement, .. } = &self.0;
        let around_origin = |half_size: Vec2| Rect::from_center_size(placement.translation, 2.0 * half_size);
        let unit_circle = || Vec2::from([0, 1].map(|row| placement.matrix2.row(row).length()));

        match shape {
            _ if !placement.is_finite() => Rect::EVERYTHING,
            Shape::Box { half_size } => around_origin(placement.matrix2.abs() * *half_size),
            Shape::Circle { radius } => around_origin(unit_circle() * *radius),
            Shape::Capsule { half_length, radius } => {
                around_origin(unit_circle() * *radius + placement.matrix2.x_axis.abs() * *half_length)
            }
            Shape::Polygon(points) => {
                Rect::around(points.iter().map(|&point| placement.transform_point2(point)))
                    .unwrap_or_default()
            }
            Shape::Compound(compound) => compound.bounds().transformed(placement),
        }
    }

    #[inline]
    fn for_each_shape(&self, test: impl Fn(Rect) -> bool, mut visit: impl FnMut(&Self)) {
        match self.0.as_compound() {
            None => visit(self),
            Some(compound) => compound.visit(&self.0.placement, &test, |part| {
                self.shapes_of(part).filter(|shape| test(shape.bounds())).for_each(|shape| visit(&shape));
            }),
        }
    }

    fn distance(&self, point: Vec2) -> f32 {
        if let Some(compound) = self.0.as_compound() {
            return compound.distance(&self.0.placement, point, |part| {
                self.shapes_of(part).map(|shape| shape.distance(point)).fold(f32::INFINITY, f32::min)
            });
        }

        self.with_parry(point, |Posed { pose, shape }| shape.distance_to_point(&pose, Vec2::ZERO, true))
    }

    fn contact(&self, other: &Self) -> Option<Contact> {
        if self.is_compound() || other.is_compound() {
            return self.deepest_contact(other);
        }

        // Working around one of them keeps precision far from the world's origin.
        let origin = self.0.placement.translation;
        let contact =
            self.with_parry(origin, |first| other.with_parry(origin, |second| first.contact(second)))?;
        Some(Contact { point: origin + contact.point, ..contact })
    }

    fn hit_by_ray(&self, from: Vec2, direction: Vec2, length: f32) -> Option<Hit> {
        if self.is_compound() {
            let path = Rect::from_corners(from, from + direction * length);
            return self.first_hit(path, |shape| shape.hit_by_ray(from, direction, length));
        }

        let ray = Ray::new(Vec2::ZERO, direction);
        let found = self.with_parry(from, |Posed { pose, shape }| {
            shape.cast_ray_and_get_normal(&pose, &ray, length, true)
        })?;

        let distance = found.time_of_impact;
        let normal = if distance > 0.0 { found.normal.normalize_or(-direction) } else { -direction };
        Some(Hit { distance, point: from + direction * distance, normal })
    }

    fn sweep(&self, direction: Vec2, length: f32, other: &Self) -> Option<Hit> {
        let swept = |bounds: Rect, distance: f32| bounds.union(bounds.translated(direction * distance));
        if self.is_compound() {
            return self
                .first_hit(swept(other.bounds(), -length), |shape| shape.sweep(direction, length, other));
        } else if other.is_compound() {
            return other
                .first_hit(swept(self.bounds(), length), |shape| self.sweep(direction, length, shape));
        }

        // Shapes that overlap at the start hit at once, along the shortest way out.
        if let Some(Contact { normal, depth, point }) = self.contact(other)
            && depth > 0.0
        {
            return Some(Hit { distance: 0.0, point, normal });
        }

        let origin = self.0.placement.translation;
        let options = ShapeCastOptions::with_max_time_of_impact(length);
        let cast = |mover: Posed, Posed { pose, shape }: Posed| {
            let found =
                query::cast_shapes(&mover.pose, direction, mover.shape, &pose, Vec2::ZERO, shape, options);
            let found = found.expect("parry can cast any two convex shapes")?;
            let normal = (pose.rotation * found.normal2).normalize_or(-direction);
            Some(Hit { distance: found.time_of_impact, point: origin + pose * found.witness2, normal })
        };
        self.with_parry(origin, |mover| other.with_parry(origin, |other| cast(mover, other)))
    }
}

impl WorldCollider {
    fn is_compound(&self) -> bool {
        self.0.as_compound().is_some()
    }

    /// Returns the shapes of one part of this compound collider, in world space.
    fn shapes_of(&self, part: &Part) -> impl Iterator<Item = Self> {
        part.colliders(&self.0).map(Self)
    }

    /// Returns the deepest overlap between a shape of this collider and a shape of `other`.
    fn deepest_contact(&self, other: &Self) -> Option<Contact> {
        let area = other.bounds();
        let mut contacts = Vec::new();
        self.for_each_shape(
            |bounds| bounds.overlaps(area),
            |own| {
                let area = own.bounds();
                other.for_each_shape(
                    |bounds| bounds.overlaps(area),
                    |theirs| contacts.extend(own.contact(theirs)),
                );
            },
        );
        contacts.into_iter().max_by(|a, b| a.depth.total_cmp(&b.depth))
    }

    /// Applies `test` to this collider's shapes in `area`, and returns the nearest hit.
    fn first_hit(&self, area: Rect, test: impl Fn(&Self) -> Option<Hit>) -> Option<Hit> {
        let mut hits = Vec::new();
        self.for_each_shape(|bounds| bounds.overlaps(area), |shape| hits.extend(test(shape)));
        hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Converts the collider to a parry shape, and the pose that puts that shape in place.
    #[cfg(feature = "physics")]
    pub(crate) fn to_parry(&self) -> (Pose, parry2d::shape::SharedShape) {
        self.with_parry(Vec2::ZERO, |Posed { pose, shape }| {
            (pose, parry2d::shape::SharedShape(shape.clone_dyn().into()))
        })
    }

    /// Returns the collider's edges in world space, clockwise, for casting shadows.
    pub(crate) fn walls(&self) -> impl Iterator<Item = [Vec2; 2]> {
        let corners = self.corners(SHADOW_SIDES);
        let origin = self.0.placement.translation;
        (0..corners.len())
            .map(move |from| [from, (from + 1) % corners.len()].map(|end| origin + corners[end]))
    }

    /// Returns the corners of the outline, clockwise and relative to the placement's origin. A circle gets `sides`
    /// corners.
    fn corners(&self, sides: usize) -> Vec<Vec2> {
        let Collider { shape, placement, .. } = &self.0;
        let mut points: Vec<Vec2> = match *shape {
            Shape::Circle { radius } => {
                (0..sides).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32) * radius).collect()
            }
            Shape::Capsule { half_length, radius } => {
                let end =
                    (0..=sides / 2).map(|side| Vec2::from_angle(TAU * side as f32 / sides as f32 - PI / 2.0));
                let end = end.map(|direction| direction * radius + Vec2::X * half_length);
                end.clone().chain(end.map(|corner| -corner)).collect()
            }
            Shape::Box { half_size: Vec2 { x, y } } => {
                [(x, y), (-x, y), (-x, -y), (x, -y)].map(Vec2::from).into()
            }
            Shape::Polygon(ref points) => points.to_vec(),
            Shape::Compound(_) => unreachable!("a compound's shapes are used one at a time"),
        };

        points.iter_mut().for_each(|point| *point = placement.matrix2 * *point);

        // Mirroring reverses the winding.
        if placement.matrix2.determinant() < 0.0 {
            points.reverse();
        }
        points
    }

    /// Calls `test` with the collider as a parry shape, posed relative to `origin`.
    ///
    /// Parry's poses are rigid, so any scale, skew or mirroring goes into the shape.
    fn with_parry<R>(&self, origin: Vec2, test: impl FnOnce(Posed) -> R) -> R {
        let test = |pose: Pose, shape: &dyn ParryShape| test(Posed { pose, shape });
        let Collider { shape, placement, .. } = &self.0;
        let position = placement.translation - origin;
        let upright = Pose::new(position, 0.0);

        let x = placement.matrix2.x_axis;
        let y = placement.matrix2.y_axis;
        let lengths = Vec2::new(x.length(), y.length());
        let is_square = lengths.x > 0.0 && x.dot(y).abs() <= lengths.element_product() * ROUNDING;
        let is_even = is_square && (lengths.x - lengths.y).abs() <= lengths.x * ROUNDING;

        // Parry's primitives are exact and need no allocation, so they are used whenever the placement allows.
        match *shape {
            Shape::Circle { radius } if is_even => return test(upright, &Ball::new(radius * lengths.x)),
            Shape::Capsule { half_length, radius } if is_even => {
                return test(upright, &Capsule::new(-x * half_length, x * half_length, radius * lengths.x));
            }
            Shape::Box { half_size } if is_square => {
                return test(Pose::new(position, x.to_angle()), &Cuboid::new(half_size * lengths));
            }
            _ => {}
        }

        // Any other shape becomes a polygon.
        let points = self.corners(ELLIPSE_SIDES);
        let area = placement.matrix2.determinant();
        let farthest = |from: Vec2| {
            points
                .iter()
                .copied()
                .fold(from, |best, it| if from.distance(it) > from.distance(best) { it } else { best })
        };

        // A scale of zero flattens the polygon to a segment, or to a point.
        let end = farthest(points[0]);
        let flattened = Segment::new(end, farthest(end));
        match ConvexPolygon::from_convex_polyline_unmodified(points).filter(|_| area != 0.0) {
            Some(polygon) => test(upright, &polygon),
            None if flattened.a == flattened.b => test(Pose::new(position + end, 0.0), &Ball::new(0.0)),
            None => test(upright, &flattened),
        }
    }
}

/// A convex parry shape and its pose.
#[derive(Clone, Copy)]
struct Posed<'a> {
    pose: Pose,
    shape: &'a dyn ParryShape,
}

impl Posed<'_> {
    fn contact(self, other: Self) -> Option<Contact> {
        let found = query::contact(&self.pose, self.shape, &other.pose, other.shape, 0.0);
        let found = found.expect("parry can test any two convex shapes").filter(|found| found.dist <= 0.0)?;

        // Parry's search stops early when two faces are equally deep, as they often are in symmetric shapes. The
        // shortest way out is along a face's normal unless it is around a corner, and parry gets that case right.
        let ways_out =
            other.face_normals().chain(self.face_normals().map(|normal| -normal)).chain([found.normal2]);
        let depths = ways_out.map(|normal| (normal, other.reach(normal) + self.reach(-normal)));
        let (normal, depth) = depths.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Contact { normal, depth: depth.max(0.0), point: found.point1.midpoint(found.point2) })
    }

    /// Returns how far the shape extends along `direction`.
    fn reach(self, direction: Vec2) -> f32 {
        let support = self.shape.as_support_map().expect("the shape is convex");
        support.support_point(&self.pose, direction).dot(direction)
    }

    /// Returns the outward normals of the shape's straight edges, rotated by the pose.
    fn face_normals(self) -> impl Iterator<Item = Vec2> {
        let of_box = self.shape.as_cuboid().map(|_| &[Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][..]);
        let normals =
            of_box.or(self.shape.as_convex_polygon().map(ConvexPolygon::normals)).unwrap_or_default();

        let side = self.shape.as_capsule().and_then(|capsule| capsule.segment.normal());
        let sides = side.into_iter().flat_map(|side| [side, -side]);

        normals.iter().copied().chain(sides).map(move |normal| self.pose.rotation * normal)
    }
}
