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

/// Triangles to draw. It needs no GPU, never changes, and its clones are cheap.
///
/// Meshes with the same geometry are equal, share their copy on the GPU, and are drawn in one call where their
/// materials are equal too.
#[derive(Clone)]
pub struct Mesh3d(Arc<Shared>);

struct Shared {
    /// A hash of the geometry.
    key: u64,
    bounds: Aabb,
    geometry: Geometry,
    primitive: Option<Primitive3d>,
    /// Around the vertices that each joint moves.
    joint_bounds: Vec<Option<Aabb>>,
    /// Around what each morph adds.
    morph_bounds: Vec<Aabb>,
}

impl Mesh3d {
    /// Takes over some geometry.
    ///
    /// # Errors
    /// If an index is out of range, a list has the wrong length, a number is not finite, or it is over a limit.
    pub fn new(geometry: Geometry) -> Result<Self, GeometryError> {
        Self::made(geometry, None)
    }

    pub(crate) fn made(
        mut geometry: Geometry,
        primitive: Option<Primitive3d>,
    ) -> Result<Self, GeometryError> {
        geometry.check()?;
        geometry.balance_weights();
        let mut hasher = DefaultHasher::new();
        geometry
            .lists()
            .for_each(|(_, _, numbers)| bytemuck::cast_slice::<_, u32>(numbers).hash(&mut hasher));
        (geometry.triangles.as_flattened(), geometry.joints.as_flattened()).hash(&mut hasher);
        let around = |points: &[_]| Aabb::around(points.iter().copied()).unwrap_or_default();
        Ok(Self(Arc::new(Shared {
            key: hasher.finish(),
            bounds: around(&geometry.positions),
            primitive,
            joint_bounds: joint_bounds(&geometry),
            morph_bounds: geometry.morphs.iter().map(|morph| around(&morph.positions)).collect(),
            geometry,
        })))
    }

    /// What it is made from.
    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// The simple shape that it is, if it was made as one.
    pub fn primitive(&self) -> Option<Primitive3d> {
        self.0.primitive
    }

    /// The box around its vertices, with no pose.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    /// How many joints a pose needs to move it.
    pub fn joints(&self) -> usize {
        self.0.joint_bounds.len()
    }

    /// A number that equal meshes share.
    #[inline]
    #[doc(hidden)]
    pub fn key(&self) -> u64 {
        self.0.key
    }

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

fn joint_bounds(Geometry { positions, joints, weights, .. }: &Geometry) -> Vec<Option<Aabb>> {
    let mut all = vec![None; joints.as_flattened().iter().max().map_or(0, |&last| usize::from(last) + 1)];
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
