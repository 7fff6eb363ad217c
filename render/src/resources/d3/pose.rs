use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::mesh::Mesh3d;
use crate::math::d3::Aabb;

/// Where a skin's joints are and how much each morph counts, in this tick and the one before.
///
/// Make one in each tick and clone it for every mesh that it moves. However many views and shadows draw them, it is
/// blended and uploaded once a frame. A mesh that needs more joints than it has is only morphed.
#[derive(Clone, Debug, PartialEq)]
pub struct Pose(Arc<[Arc<Instant>; 2]>);

#[derive(Debug, PartialEq)]
struct Instant {
    joints: Vec<Affine3A>,
    weights: Vec<f32>,
}

impl Pose {
    /// One that holds still. Each of `joints` takes a vertex from where the mesh has it to where it is to be.
    pub fn new(joints: Vec<Affine3A>, weights: Vec<f32>) -> Self {
        let now = Arc::new(Instant { joints, weights });
        Self(Arc::new([Arc::clone(&now), now]))
    }

    /// The same pose, which frames between two ticks reach from where `last` ended.
    #[must_use]
    #[doc(hidden)]
    pub fn after(self, last: &Self) -> Self {
        let ([_, before], [_, now]) = (&*last.0, &*self.0);
        let is_alike = (before.joints.len(), before.weights.len()) == (now.joints.len(), now.weights.len());
        if is_alike && last.is_finite() { Self(Arc::new([before, now].map(Arc::clone))) } else { self }
    }

    /// A box that holds `mesh` at this tick, at the one before, and all the way between them.
    pub fn bounds(&self, mesh: &Mesh3d) -> Aabb {
        let added = self.0.each_ref().map(|instant| {
            mesh.morph_bounds().iter().zip(&instant.weights).fold(Aabb::default(), |sum, (morph, &weight)| {
                let Aabb { min, max } = Aabb::from_corners(morph.min * weight, morph.max * weight);
                Aabb { min: sum.min + min, max: sum.max + max }
            })
        });
        let added = added[0].union(added[1]);
        let morphed = |bounds: Aabb| Aabb { min: bounds.min + added.min, max: bounds.max + added.max };
        let joints = self
            .0
            .iter()
            .filter(|_| self.skins(mesh))
            .flat_map(|it| it.joints.iter().zip(mesh.joint_bounds()));
        let moved = joints.filter_map(|(joint, bounds)| Some(morphed((*bounds)?).transformed(joint)));
        moved.reduce(Aabb::union).unwrap_or(morphed(mesh.bounds()))
    }

    /// Where each vertex of `mesh` is, `fraction` of the way from the tick before.
    pub fn positions(&self, mesh: &Mesh3d, fraction: f32) -> Vec<Vec3> {
        let (geometry, matrices) = (mesh.geometry(), Vec::from_iter(self.joints(fraction)));
        let mut positions = geometry.positions.clone();
        for (morph, weight) in geometry.morphs.iter().zip(self.weights(fraction)) {
            positions
                .iter_mut()
                .zip(&morph.positions)
                .for_each(|(position, added)| *position += added * weight);
        }
        let skinned = positions.iter_mut().zip(&geometry.joints).zip(&geometry.weights);
        for ((position, joints), weights) in skinned.filter(|_| self.skins(mesh)) {
            let part =
                |it: usize| matrices[usize::from(joints[it])].transform_point3(*position) * weights[it];
            *position = (0..4).map(part).sum();
        }
        positions
    }

    /// Whether no number is NaN or infinite.
    #[doc(hidden)]
    pub fn is_finite(&self) -> bool {
        self.0[1].joints.iter().all(Affine3A::is_finite) && self.0[1].weights.iter().all(|it| it.is_finite())
    }

    pub(crate) fn skins(&self, mesh: &Mesh3d) -> bool {
        (1..=self.0[1].joints.len()).contains(&mesh.joints())
    }

    /// Whether it turns `mesh` inside out, going by the first joint that moves any of it.
    pub(crate) fn mirrors(&self, mesh: &Mesh3d) -> bool {
        let first = self.0[1].joints.iter().zip(mesh.joint_bounds()).find(|(_, moved)| moved.is_some());
        self.skins(mesh) && first.is_some_and(|(joint, _)| joint.matrix3.determinant() < 0.0)
    }

    /// The same for each clone, for as long as one lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(crate) fn joints(&self, fraction: f32) -> impl ExactSizeIterator<Item = Affine3A> {
        let back = 1.0 - fraction;
        self.0[0].joints.iter().zip(&self.0[1].joints).map(move |(from, to)| Affine3A {
            matrix3: to.matrix3 - (to.matrix3 - from.matrix3) * back,
            translation: to.translation - (to.translation - from.translation) * back,
        })
    }

    pub(crate) fn weights(&self, fraction: f32) -> impl Iterator<Item = f32> + Clone {
        self.0[0]
            .weights
            .iter()
            .zip(&self.0[1].weights)
            .map(move |(from, to)| to - (to - from) * (1.0 - fraction))
    }
}
