//! The 3D collider as games build it, in its node's space.

use std::{fmt, sync::Arc};

use fanlight_render::{
    Layers,
    d3::{Aabb, HeightMap, Mesh3d},
    glam::{Affine3A, Quat, Vec3},
};
use parry3d::shape::{ConvexPolyhedron, TriMesh};

/// A 3D collision shape, which queries test in place of an object's bounds, with its collision layers.
///
/// The shape is in the local space of the object's node, and follows that node's rotation, scale, skew and mirroring.
/// Clones are cheap.
///
/// ```
/// use fanlight::d3::*;
///
/// let body = Collider3d::capsule(vec3(0.0, 0.5, 0.0), vec3(0.0, 1.5, 0.0), 0.5);
/// assert_eq!(body.bounds().size(), vec3(1.0, 2.0, 1.0));
///
/// let scenery = Collider3d::triangles(&Mesh3d::torus(1.0, 0.3))?;
/// # Ok::<(), NotASolid>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Collider3d {
    pub(crate) shape: Shape3d,
    /// The matrix from the shape's own space to the node's.
    pub(crate) placement: Affine3A,
    /// The collision layers that the collider is on, which are unrelated to the layers that views see. The default is
    /// [`Layers::DEFAULT`].
    pub layers: Layers,
    /// The collision layers that the collider can meet. Two colliders meet only if each is on a layer in the other's
    /// mask. The default is [`Layers::ALL`].
    pub mask: Layers,
}

/// The geometry of a 3D collider. Spheres, capsules, cylinders and boxes are centered on the origin, and stand along y.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Shape3d {
    Sphere { radius: f32 },
    Capsule { half_length: f32, radius: f32 },
    Cylinder { half_length: f32, radius: f32 },
    Box { half_size: Vec3 },
    Convex(Built<Arc<[Vec3]>, ConvexPolyhedron>),
    Triangles(Built<Mesh3d, TriMesh>),
    Heights(HeightMap),
}

/// A prebuilt parry shape, with the data that it was built from.
#[derive(Clone)]
pub(crate) struct Built<From, T> {
    pub(crate) source: From,
    pub(in crate::spatial::collision) bounds: Aabb,
    pub(in crate::spatial::collision) shape: Arc<T>,
}

/// The error from [`Collider3d::convex`] when the points are not finite or enclose no volume, and from
/// [`Collider3d::triangles`] when the mesh has no triangles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a collider needs a triangle, or four finite points that are not in a plane")]
#[non_exhaustive]
pub struct NotASolid;

impl Collider3d {
    /// Creates a spherical collider. The sign of `radius` is ignored.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self::new(Shape3d::Sphere { radius: radius.abs() }, Affine3A::from_translation(center))
    }

    /// Creates a capsule: all points within `radius` of the line segment between `from` and `to`.
    pub fn capsule(from: Vec3, to: Vec3, radius: f32) -> Self {
        let (half_length, placement) = between(from, to);
        Self::new(Shape3d::Capsule { half_length, radius: radius.abs() }, placement)
    }

    /// Creates a cylinder whose two ends are centered on `from` and `to`.
    pub fn cylinder(from: Vec3, to: Vec3, radius: f32) -> Self {
        let (half_length, placement) = between(from, to);
        Self::new(Shape3d::Cylinder { half_length, radius: radius.abs() }, placement)
    }

    /// Creates a box collider, which rotates with its node. `size` is the full length of each side.
    pub fn cuboid(center: Vec3, size: Vec3) -> Self {
        Self::new(Shape3d::Box { half_size: size.abs() * 0.5 }, Affine3A::from_translation(center))
    }

    /// Creates a collider from the convex hull of `points`. Computing the hull takes time, so make the collider once
    /// and clone it.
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

    /// Creates a collider from the triangles of a mesh, for ground and scenery. Make the collider once and clone it.
    ///
    /// The collider is a shell with no inside, so moving objects should use convex shapes instead.
    ///
    /// # Errors
    /// If the mesh has no triangles.
    pub fn triangles(mesh: &Mesh3d) -> Result<Self, NotASolid> {
        let geometry = mesh.geometry();
        let shape =
            TriMesh::new(geometry.positions.clone(), geometry.triangles.clone()).map_err(|_| NotASolid)?;

        let built = Built { source: mesh.clone(), bounds: mesh.bounds(), shape: shape.into() };
        Ok(Self::new(Shape3d::Triangles(built), Affine3A::IDENTITY))
    }

    /// Creates a collider from the ground of a height map, which is a shell with no inside. A
    /// [`Terrain`](crate::d3::Terrain) makes its own.
    pub fn heights(map: &HeightMap) -> Self {
        Self::new(Shape3d::Heights(map.clone()), Affine3A::IDENTITY)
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
    pub fn transformed(self, matrix: Affine3A) -> Self {
        Self { placement: matrix * self.placement, ..self }
    }

    /// Returns an axis-aligned box around the collider, in its node's local space.
    pub fn bounds(&self) -> Aabb {
        let axes = self.placement.matrix3;
        let center = self.placement.translation.into();

        // The half size of a transformed unit sphere, or of a unit disk if `keep` zeroes one axis.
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
            Shape3d::Heights(ref map) => return map.bounds().transformed(&self.placement),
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

/// Returns half the length of a line segment, and the matrix that centers the y axis on that segment.
fn between(from: Vec3, to: Vec3) -> (f32, Affine3A) {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize_or(Vec3::Y));
    (from.distance(to) * 0.5, Affine3A::from_rotation_translation(turn, from.midpoint(to)))
}

/// Returns the convex hull of `points`, or `None` unless they are finite and enclose a volume.
pub(in crate::spatial::collision) fn hull(points: &[Vec3]) -> Option<ConvexPolyhedron> {
    let first = *points.first().filter(|_| points.iter().all(|point| point.is_finite()))?;
    let furthest = |measure: &dyn Fn(Vec3) -> f32| {
        points.iter().map(|&point| point - first).max_by(|&a, &b| measure(a).total_cmp(&measure(b)))
    };

    // Find the longest line from the first point, then the widest plane through that line, then the furthest point from
    // that plane.
    let along = furthest(&Vec3::length)?;
    let normal = along.cross(furthest(&|it| along.cross(it).length())?).try_normalize()?;
    let thickness = furthest(&|it| it.dot(normal).abs())?.dot(normal).abs();
    let has_volume = thickness > along.length() * 1e-5;
    if !has_volume {
        return None;
    }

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

#[cfg(feature = "saves")]
mod saved {
    use super::{Arc, Built, Collider3d, ConvexPolyhedron, Mesh3d, Shape3d, TriMesh, Vec3};
    use crate::base::saving::{Shared, decode, encode, saved_once};

    /// Saves a built shape as its source, from which a load builds it again.
    macro_rules! saved_as_source {
        ($source:ty, $shape:ty, $variant:ident, $build:path) => {
            impl Shared for Built<$source, $shape> {
                fn address(&self) -> usize {
                    Arc::as_ptr(&self.shape).addr()
                }

                fn encode_contents(&self) -> Result<Vec<u8>, String> {
                    encode(&self.source)
                }

                fn decode_contents(bytes: &[u8]) -> Result<Self, String> {
                    let collider = $build(&decode::<$source>(bytes)?).map_err(|error| error.to_string())?;
                    let Shape3d::$variant(built) = collider.shape else { unreachable!("that is what was built") };
                    Ok(built)
                }
            }

            saved_once!(Built<$source, $shape>);
        };
    }

    saved_as_source!(Arc<[Vec3]>, ConvexPolyhedron, Convex, Collider3d::convex);
    saved_as_source!(Mesh3d, TriMesh, Triangles, Collider3d::triangles);
}
