//! A 3D collider placed in the world, and parry's tests on it.

use fanlight_render::{
    Layers,
    d3::{Aabb, Transform3d},
    glam::{Affine3A, Vec3},
    internal::HeightMapInternal as _,
};
use parry3d::{
    bounding_volume,
    math::Pose,
    query::{self, PointQuery, Ray, RayCast, ShapeCastOptions},
    shape::{Ball, Capsule, Cuboid, Cylinder, Shape as ParryShape, Triangle},
};

use super::{
    collider::{Built, Collider3d, Shape3d, hull},
    heights,
};
use crate::spatial::collision::{
    placed::{Contact, Hit, Placed},
    reach::is_in_reach,
};

/// The number of sides of the polyhedron that stands in for a round shape under a non-uniform scale.
const SIDES: u32 = 16;
/// The relative tolerance within which axes count as perpendicular, or as equally long.
const ROUNDING: f32 = 1e-5;

/// A 3D collider in world space.
#[derive(Clone, Debug)]
pub struct WorldCollider3d(Collider3d);

impl Placed for WorldCollider3d {
    type Collider = Collider3d;
    type Matrix = Affine3A;
    type Bounds = Aabb;
    type Vector = Vec3;

    fn new(collider: Collider3d, node: &Affine3A) -> Self {
        Self(collider.transformed(*node))
    }

    fn from_bounds(bounds: Aabb) -> Self {
        Self(Collider3d::cuboid(bounds.center(), bounds.size()))
    }

    fn layers(&self) -> Layers {
        self.0.layers
    }

    fn mask(&self) -> Layers {
        self.0.mask
    }

    fn bounds(&self) -> Aabb {
        self.0.bounds()
    }

    fn distance(&self, point: Vec3) -> f32 {
        // Under a non-uniform scale, the nearest point in a mesh's own space is not the nearest in the world. It still
        // gives an upper bound, which limits the triangles to test.
        let mut nearest = match (&self.0.shape, self.to_local()) {
            (Shape3d::Triangles(mesh), Some(to_local)) => {
                let found = mesh.shape.project_local_point(to_local.transform_point3(point), false).point;
                point.distance(self.0.placement.transform_point3(found))
            }
            (Shape3d::Heights(map), _) => return heights::distance(map, &self.0.placement, point),
            _ => f32::INFINITY,
        };

        self.for_pieces(point, Aabb::around_sphere(point, nearest), &mut |pose, shape| {
            nearest = nearest.min(shape.distance_to_point(pose, Vec3::ZERO, true));
        });
        nearest
    }

    fn contact(&self, other: &Self) -> Option<Contact<Vec3>> {
        // Two height maps are ground, and have far too many pairs of triangles to test.
        if let (Shape3d::Heights(_), Shape3d::Heights(_)) = (&self.0.shape, &other.0.shape) {
            return None;
        }
        let mut deepest = None::<Contact<Vec3>>;
        let origin = self.for_pairs(other, Vec3::ZERO, &mut |(pose, shape), (other_pose, other)| {
            let found = query::contact(pose, shape, other_pose, other, 0.0)
                .expect("parry can test any two convex shapes");
            if let Some(found) = found.filter(|it| it.dist <= deepest.map_or(0.0, |deepest| -deepest.depth)) {
                deepest = Some(Contact {
                    normal: found.normal2,
                    depth: -found.dist,
                    point: found.point1.midpoint(found.point2),
                });
            }
        });

        deepest.map(|contact| Contact { point: origin + contact.point, ..contact })
    }

    fn hit_by_ray(&self, from: Vec3, direction: Vec3, length: f32) -> Option<Hit<Vec3>> {
        let mut found = None;

        // An affine map keeps a ray straight and keeps its parameter, so a mesh is tested in its own space.
        let local_ray = |to_local: Affine3A| {
            Ray::new(to_local.transform_point3(from), to_local.transform_vector3(direction))
        };
        if let (Shape3d::Triangles(mesh), Some(to_local)) = (&self.0.shape, self.to_local()) {
            let hit = mesh.shape.cast_local_ray_and_get_normal(&local_ray(to_local), length, false);
            found = hit.map(|it| (it.time_of_impact, to_local.matrix3.transpose() * it.normal));
        } else if let Shape3d::Heights(map) = &self.0.shape {
            let to_local = self.to_local()?;
            let hit = heights::cast_ray(map, &local_ray(to_local), length);
            found = hit.map(|(distance, normal)| (distance, to_local.matrix3.transpose() * normal));
        } else {
            self.for_pieces(from, Aabb::EVERYTHING, &mut |pose, shape| {
                let length = found.map_or(length, |(nearest, _)| nearest);
                let hit = shape.cast_ray_and_get_normal(pose, &Ray::new(Vec3::ZERO, direction), length, true);
                found = hit.map(|it| (it.time_of_impact, it.normal)).or(found);
            });
        }

        // A triangle can be hit from either side, so the normal is turned to face the ray.
        found.map(|(distance, normal)| {
            let normal = if distance > 0.0 {
                (normal * -normal.dot(direction).signum()).normalize_or(-direction)
            } else {
                -direction
            };
            Hit { distance, point: from + direction * distance, normal }
        })
    }

    fn sweep(&self, direction: Vec3, length: f32, other: &Self) -> Option<Hit<Vec3>> {
        // Shapes that overlap at the start hit at once, along the shortest way out.
        if let Some(Contact { normal, point, .. }) = self.contact(other).filter(|contact| contact.depth > 0.0)
        {
            return Some(Hit { distance: 0.0, point, normal });
        }

        let mut first = None::<Hit<Vec3>>;
        let origin = self.for_pairs(other, direction * length, &mut |(pose, shape), (other_pose, other)| {
            let options =
                ShapeCastOptions::with_max_time_of_impact(first.map_or(length, |first| first.distance));
            let found = query::cast_shapes(pose, direction, shape, other_pose, Vec3::ZERO, other, options);
            if let Some(found) = found.expect("parry can cast any two convex shapes") {
                let normal = (other_pose.rotation * found.normal2).normalize_or(-direction);
                first =
                    Some(Hit { distance: found.time_of_impact, point: other_pose * found.witness2, normal });
            }
        });

        first.map(|hit| Hit { point: origin + hit.point, ..hit })
    }
}

/// A convex parry shape and its pose.
type Posed3d<'a> = (&'a Pose, &'a dyn ParryShape);

impl WorldCollider3d {
    /// Converts the collider to a parry shape, and the pose that puts that shape in place.
    #[cfg(feature = "physics-3d")]
    pub(crate) fn to_parry(&self) -> (Pose, parry3d::shape::SharedShape) {
        use parry3d::shape::{SharedShape, TriMeshFlags};

        let placement = self.0.placement;
        let mut found = None;
        let shell = |corners: Vec<Vec3>, triangles| {
            let corners = corners.into_iter().map(|corner| placement.transform_vector3(corner)).collect();
            let flags =
                TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            let mesh = SharedShape::trimesh_with_flags(corners, triangles, flags).ok()?;
            Some((Pose::from_translation(placement.translation.into()), mesh))
        };

        if let Shape3d::Triangles(Built { shape, .. }) = &self.0.shape {
            found = shell(shape.vertices().into(), shape.indices().into());
        } else if let Shape3d::Heights(map) = &self.0.shape {
            // The flags merge the corners that triangles share.
            let mut corners = Vec::new();
            map.for_triangles_in(Aabb::EVERYTHING, &mut |triangle| corners.extend(triangle));
            let triangles =
                (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
            found = shell(corners, triangles);
        } else {
            self.for_pieces(Vec3::ZERO, Aabb::EVERYTHING, &mut |pose, shape| {
                found = Some((*pose, SharedShape(shape.clone_dyn().into())));
            });
        }
        found
            .unwrap_or_else(|| (Pose::from_translation(placement.translation.into()), SharedShape::ball(0.0)))
    }

    /// Visits the world triangles of the collider's surface that may be in `area`. The triangles of a solid face outward.
    #[cfg(feature = "navigation")]
    pub(crate) fn for_triangles_in(&self, area: Aabb, visit: &mut dyn FnMut([Vec3; 3])) {
        use parry3d::shape::TypedShape;

        self.for_pieces(Vec3::ZERO, area, &mut |pose, shape| {
            let (corners, triangles) = match shape.as_typed_shape() {
                TypedShape::Triangle(triangle) => {
                    return visit(triangle.vertices().map(|corner| pose * corner));
                }
                TypedShape::Ball(ball) => ball.to_trimesh(SIDES, SIDES / 2),
                TypedShape::Capsule(capsule) => capsule.to_trimesh(SIDES, SIDES / 2),
                TypedShape::Cylinder(cylinder) => cylinder.to_trimesh(SIDES),
                TypedShape::Cuboid(cuboid) => cuboid.to_trimesh(),
                TypedShape::ConvexPolyhedron(hull) => hull.to_trimesh(),
                _ => return,
            };

            let center = pose * (corners.iter().sum::<Vec3>() / corners.len() as f32);
            for [a, b, c] in triangles.iter().map(|it| it.map(|number| pose * corners[number as usize])) {
                visit(if (b - a).cross(c - a).dot(a - center) < 0.0 { [a, c, b] } else { [a, b, c] });
            }
        });
    }

    /// Whether the collider has an inside, which a mesh and a height map do not.
    #[cfg(feature = "navigation")]
    pub(crate) fn is_solid(&self) -> bool {
        !matches!(self.0.shape, Shape3d::Triangles(_) | Shape3d::Heights(_))
    }

    /// Returns the matrix from world space to the shape's own, or `None` if the placement cannot be inverted.
    fn to_local(&self) -> Option<Affine3A> {
        self.0.placement.matrix3.determinant().is_normal().then(|| self.0.placement.inverse())
    }

    /// Visits each pair of convex pieces that may meet as this collider moves by `motion`.
    ///
    /// Returns the point that the poses are relative to. Working around that point keeps precision far from the world's
    /// origin.
    fn for_pairs(&self, other: &Self, motion: Vec3, visit: &mut dyn FnMut(Posed3d, Posed3d)) -> Vec3 {
        let swept = |it: Aabb, motion: Vec3| it.union(Aabb { min: it.min + motion, max: it.max + motion });
        let origin = self.0.placement.translation.into();

        let Aabb { min, max } = self.bounds().union(other.bounds());
        if !is_in_reach([min, max].into_iter().flat_map(|end| end.to_array())) {
            return origin;
        }

        self.for_pieces(origin, swept(other.bounds(), -motion), &mut |pose, shape| {
            let bounding_volume::Aabb { mins, maxs } = shape.compute_aabb(pose);
            other.for_pieces(
                origin,
                swept(Aabb { min: origin + mins, max: origin + maxs }, motion),
                &mut |other_pose, other| {
                    visit((pose, shape), (other_pose, other));
                },
            );
        });
        origin
    }

    /// Visits the convex pieces that may be in `area`, posed relative to `origin`. Only a mesh and a height map
    /// have more than one piece.
    ///
    /// Parry's poses are rigid, so any scale, skew or mirroring goes into the shape.
    fn for_pieces(&self, origin: Vec3, area: Aabb, visit: &mut dyn FnMut(&Pose, &dyn ParryShape)) {
        let Collider3d { shape, placement, .. } = &self.0;
        let Transform3d { position, rotation, scale, skew } = Transform3d::from_matrix(placement);
        let turned = Pose::from_parts(position - origin, rotation);
        let upright = Pose::from_translation(position - origin);

        let is_square = skew.abs().max_element() <= ROUNDING;
        let size = scale.abs();
        let is_like = |other: Vec3| is_square && size.abs_diff_eq(other, size.x * ROUNDING);
        let is_even = is_like(Vec3::splat(size.x));
        let is_round = is_like(size.with_z(size.x));

        // Parry's primitives are exact, so they are used whenever the placement allows. Any other shape becomes the
        // hull of its transformed corners.
        let corners = match *shape {
            Shape3d::Sphere { radius } if is_even => return visit(&upright, &Ball::new(radius * size.x)),
            Shape3d::Capsule { half_length, radius } if is_even => {
                return visit(&turned, &Capsule::new_y(half_length * size.x, radius * size.x));
            }
            Shape3d::Cylinder { half_length, radius } if is_round => {
                return visit(
                    &turned,
                    &Cylinder { half_height: half_length * size.y, radius: radius * size.x },
                );
            }
            Shape3d::Box { half_size } if is_square => return visit(&turned, &Cuboid::new(half_size * size)),
            Shape3d::Convex(ref hull) if is_like(Vec3::ONE) && scale.z > 0.0 => {
                return visit(&turned, &*hull.shape);
            }
            Shape3d::Triangles(Built { ref shape, bounds, .. }) => {
                let local =
                    self.to_local().filter(|_| area.is_finite()).map_or(bounds, |it| area.transformed(&it));
                let local = local.inflated(ROUNDING * bounds.size().max_element());
                return shape
                    .bvh()
                    .intersect_aabb(&bounding_volume::Aabb::new(local.min, local.max))
                    .for_each(|number| {
                        let [a, b, c] = shape
                            .triangle(number)
                            .vertices()
                            .map(|corner| placement.transform_vector3(corner));
                        visit(&upright, &Triangle::new(a, b, c));
                    });
            }
            Shape3d::Heights(ref map) => {
                let Some(to_local) = self.to_local() else { return };
                let local = if area.is_finite() { area.transformed(&to_local) } else { map.bounds() };

                // A triangle is posed at its own corner, which keeps the precision on a large map.
                return map.for_triangles_in(
                    local.inflated(ROUNDING * local.size().max_element()),
                    &mut |corners| {
                        let [a, b, c] =
                            corners.map(|corner| placement.transform_vector3(corner - corners[0]));
                        let pose = Pose::from_translation(placement.transform_point3(corners[0]) - origin);
                        visit(&pose, &Triangle::new(a, b, c));
                    },
                );
            }
            Shape3d::Sphere { radius } => Ball::new(radius).to_trimesh(SIDES, SIDES / 2).0,
            Shape3d::Capsule { half_length, radius } => {
                Capsule::new_y(half_length, radius).to_trimesh(SIDES, SIDES / 2).0
            }
            Shape3d::Cylinder { half_length, radius } => {
                Cylinder { half_height: half_length, radius }.to_trimesh(SIDES).0
            }
            Shape3d::Box { half_size } => Aabb { min: -half_size, max: half_size }.corners().into(),
            Shape3d::Convex(ref hull) => hull.shape.points().into(),
        };

        let corners = Vec::from_iter(corners.into_iter().map(|corner| placement.transform_vector3(corner)));
        match hull(&corners) {
            Some(hull) => visit(&upright, &hull),
            // A shape that a scale of zero has flattened has no hull, so the box around it stands in.
            None => {
                let flat = Aabb::around(corners.iter().map(|&corner| rotation.inverse() * corner))
                    .unwrap_or_default();
                visit(&(turned * Pose::from_translation(flat.center())), &Cuboid::new(flat.size() * 0.5));
            }
        }
    }
}
