use std::{fmt, sync::Arc};

use fanlight_render::{
    Layers,
    d3::{Aabb, Mesh3d},
    glam::{Affine3A, Quat, Vec3},
};
use parry3d::shape::{ConvexPolyhedron, TriMesh};

/// The shape that queries test in place of a 3D object's bounds, and the layers it meets others on.
///
/// It is in the space of the object's node, and follows that node's rotation, scale, skew and mirroring. Clones are cheap.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Collider3d {
    pub(crate) shape: Shape3d,
    /// From the shape's own space to the node's.
    pub(crate) placement: Affine3A,
    /// The layers it is on. These have nothing to do with the layers that views see.
    pub layers: Layers,
    /// The layers it meets. Two colliders meet only if each is on a layer in the other's mask.
    pub mask: Layers,
}

/// The first four are centered on the origin, and stand along y.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape3d {
    Sphere { radius: f32 },
    Capsule { half_length: f32, radius: f32 },
    Cylinder { half_length: f32, radius: f32 },
    Box { half_size: Vec3 },
    Convex(Built<Arc<[Vec3]>, ConvexPolyhedron>),
    Triangles(Built<Mesh3d, TriMesh>),
}

/// A shape as parry has it, and what it was made from.
#[derive(Clone)]
pub(crate) struct Built<From, T> {
    pub(crate) source: From,
    pub(in crate::spatial::collision) bounds: Aabb,
    pub(in crate::spatial::collision) shape: Arc<T>,
}

/// What was given for a collider encloses nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a collider needs a triangle, or four finite points that are not in a plane")]
#[non_exhaustive]
pub struct NotASolid;

impl Collider3d {
    /// A ball.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self::new(Shape3d::Sphere { radius: radius.abs() }, Affine3A::from_translation(center))
    }

    /// All that is within `radius` of the line between two points.
    pub fn capsule(from: Vec3, to: Vec3, radius: f32) -> Self {
        let (half_length, placement) = between(from, to);
        Self::new(Shape3d::Capsule { half_length, radius: radius.abs() }, placement)
    }

    /// A cylinder, given the middles of its ends.
    pub fn cylinder(from: Vec3, to: Vec3, radius: f32) -> Self {
        let (half_length, placement) = between(from, to);
        Self::new(Shape3d::Cylinder { half_length, radius: radius.abs() }, placement)
    }

    /// A box, which turns with its node.
    pub fn cuboid(center: Vec3, size: Vec3) -> Self {
        Self::new(Shape3d::Box { half_size: size.abs() * 0.5 }, Affine3A::from_translation(center))
    }

    /// The smallest convex shape around `points`. Make it once and clone it, since this takes some work.
    ///
    /// # Errors
    /// If the points are not finite, or enclose no volume.
    pub fn convex(points: &[Vec3]) -> Result<Self, NotASolid> {
        let (shape, bounds) = hull(points).zip(Aabb::around(points.iter().copied())).ok_or(NotASolid)?;
        Ok(Self::new(
            Shape3d::Convex(Built { source: points.into(), bounds, shape: shape.into() }),
            Affine3A::IDENTITY,
        ))
    }

    /// The triangles of a mesh, for ground and scenery. It is a shell with no inside, so what moves should be convex
    /// instead. Make it once and clone it.
    ///
    /// # Errors
    /// If it has none.
    pub fn triangles(mesh: &Mesh3d) -> Result<Self, NotASolid> {
        let geometry = mesh.geometry();
        let shape =
            TriMesh::new(geometry.positions.clone(), geometry.triangles.clone()).map_err(|_| NotASolid)?;
        let built = Built { source: mesh.clone(), bounds: mesh.bounds(), shape: shape.into() };
        Ok(Self::new(Shape3d::Triangles(built), Affine3A::IDENTITY))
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
    pub fn transformed(self, matrix: Affine3A) -> Self {
        Self { placement: matrix * self.placement, ..self }
    }

    /// A box around it, in its node's space.
    pub fn bounds(&self) -> Aabb {
        let (axes, center) = (self.placement.matrix3, self.placement.translation.into());
        let round = |keep: Vec3| Vec3::from([0, 1, 2].map(|row| (Vec3::from(axes.row(row)) * keep).length()));
        let upright = Vec3::from(axes.y_axis.abs());
        let half_size = match self.shape {
            _ if !self.placement.is_finite() => return Aabb::EVERYTHING,
            Shape3d::Sphere { radius } => round(Vec3::ONE) * radius,
            Shape3d::Capsule { half_length, radius } => round(Vec3::ONE) * radius + upright * half_length,
            Shape3d::Cylinder { half_length, radius } => {
                round(Vec3::ONE - Vec3::Y) * radius + upright * half_length
            }
            Shape3d::Box { half_size } => axes.abs() * half_size,
            Shape3d::Convex(Built { bounds, .. }) | Shape3d::Triangles(Built { bounds, .. }) => {
                return bounds.transformed(&self.placement);
            }
        };
        Aabb::from_center_size(center, 2.0 * half_size)
    }

    fn new(shape: Shape3d, placement: Affine3A) -> Self {
        Self { shape, placement, layers: Layers::DEFAULT, mask: Layers::ALL }
    }
}

/// Half the length of a line, and what lays y along it.
fn between(from: Vec3, to: Vec3) -> (f32, Affine3A) {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    (from.distance(to) * 0.5, Affine3A::from_rotation_translation(turn, from.midpoint(to)))
}

/// `None` unless the points are finite and enclose a volume.
pub(in crate::spatial::collision) fn hull(points: &[Vec3]) -> Option<ConvexPolyhedron> {
    let first = *points.first().filter(|_| points.iter().all(|point| point.is_finite()))?;
    let furthest = |measure: &dyn Fn(Vec3) -> f32| {
        points.iter().map(|&point| point - first).max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
    };
    let along = furthest(&Vec3::length)?;
    let normal = along.cross(furthest(&|it| along.cross(it).length())?).try_normalize()?;
    (furthest(&|it| it.dot(normal).abs())?.dot(normal).abs() > along.length() * 1e-5).then_some(())?;
    let (corners, triangles) = parry3d::transformation::try_convex_hull(points).ok()?;
    ConvexPolyhedron::from_convex_mesh(corners, &triangles)
}

impl<From: PartialEq, T> PartialEq for Built<From, T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.shape, &other.shape) || self.source == other.source
    }
}

impl<From, T> fmt::Debug for Built<From, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.bounds.fmt(f)
    }
}
