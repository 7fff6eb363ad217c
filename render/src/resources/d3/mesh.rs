use std::{
    fmt,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use super::{
    geometry::{Geometry, GeometryError},
    primitives::Primitive3d,
};
use crate::{base::weak::WeakHandle, math::d3::Aabb};

/// A 3D triangle mesh. A mesh needs no GPU and never changes, and its clones are cheap.
///
/// Meshes with the same geometry are equal, share their copy on the GPU, and are drawn in one call where their
/// materials are equal too.
///
/// ```
/// use fanlight_render::{d3::Mesh3d, glam::vec3};
///
/// let wall = Mesh3d::cuboid(vec3(4.0, 2.0, 0.5));
/// assert_eq!(wall.bounds().size(), vec3(4.0, 2.0, 0.5));
/// ```
#[derive(Clone)]
pub struct Mesh3d(Arc<Mesh3dData>);

/// The state that the clones of a [`Mesh3d`] share.
struct Mesh3dData {
    /// A hash of the geometry.
    key: u64,
    bounds: Aabb,
    geometry: Geometry,
    primitive: Option<Primitive3d>,
    /// The box around the vertices that each joint moves, or `None` for a joint that moves none.
    joint_bounds: Vec<Option<Aabb>>,
    /// The box around the offsets that each morph target adds.
    morph_bounds: Vec<Aabb>,
}

impl Mesh3d {
    /// Creates a mesh that owns `geometry`.
    ///
    /// # Errors
    /// If an index is out of range, a list has the wrong length, a number is not finite, or the geometry is over one of
    /// the limits of [`Geometry`].
    pub fn new(geometry: Geometry) -> Result<Self, GeometryError> {
        Self::with_primitive(geometry, None)
    }

    /// Creates a mesh that remembers which primitive, if any, its geometry came from.
    pub(crate) fn with_primitive(
        mut geometry: Geometry,
        primitive: Option<Primitive3d>,
    ) -> Result<Self, GeometryError> {
        geometry.check()?;
        geometry.balance_weights();

        // The numbers are hashed as their bits, since floats have no `Hash`.
        let mut hasher = DefaultHasher::new();
        geometry
            .lists()
            .for_each(|(_, _, numbers)| bytemuck::cast_slice::<_, u32>(numbers).hash(&mut hasher));
        (geometry.triangles.as_flattened(), geometry.joints.as_flattened()).hash(&mut hasher);

        let around = |points: &[_]| Aabb::around(points.iter().copied()).unwrap_or_default();
        Ok(Self(Arc::new(Mesh3dData {
            key: hasher.finish(),
            bounds: around(&geometry.positions),
            primitive,
            joint_bounds: joint_bounds(&geometry),
            morph_bounds: geometry.morphs.iter().map(|morph| around(&morph.positions)).collect(),
            geometry,
        })))
    }

    /// Returns the vertices and triangles that the mesh is made from.
    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// Returns the simple shape that the mesh was made as, or `None` if it was made from other geometry.
    pub fn primitive(&self) -> Option<Primitive3d> {
        self.0.primitive
    }

    /// Returns the box around the mesh's vertices, with no pose applied.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    /// Returns the number of joints that a pose needs to skin the mesh, which is zero if the mesh has no skin.
    pub fn joints(&self) -> usize {
        self.0.joint_bounds.len()
    }

    /// Returns a hash of the geometry, which equal meshes share.
    #[inline]
    pub(crate) fn key(&self) -> u64 {
        self.0.key
    }

    /// Returns a weak handle that tells only whether the mesh is still alive.
    pub(crate) fn downgrade(&self) -> WeakHandle<()> {
        WeakHandle::new(&self.0, drop)
    }

    pub(crate) fn joint_bounds(&self) -> &[Option<Aabb>] {
        &self.0.joint_bounds
    }

    pub(crate) fn morph_bounds(&self) -> &[Aabb] {
        &self.0.morph_bounds
    }
}

/// Returns the box around the vertices that each joint moves.
fn joint_bounds(Geometry { positions, joints, weights, .. }: &Geometry) -> Vec<Option<Aabb>> {
    let joint_count = joints.as_flattened().iter().max().map_or(0, |&last| usize::from(last) + 1);
    let mut all = vec![None; joint_count];

    for ((&position, joints), weights) in positions.iter().zip(joints).zip(weights) {
        let point = Aabb { min: position, max: position };
        for (&joint, _) in joints.iter().zip(weights.to_array()).filter(|(_, weight)| *weight > 0.0) {
            let bounds = &mut all[usize::from(joint)];
            *bounds = Some(bounds.map_or(point, |it| point.union(it)));
        }
    }
    all
}

impl PartialEq for Mesh3d {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl fmt::Debug for Mesh3d {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.primitive() {
            Some(primitive) => write!(f, "Mesh3d({primitive:?})"),
            None => write!(f, "Mesh3d({} triangles)", self.geometry().triangles.len()),
        }
    }
}
