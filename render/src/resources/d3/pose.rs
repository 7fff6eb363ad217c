use std::sync::Arc;

use glam::{Affine3A, Vec3, Vec3A};

use super::mesh::Mesh3d;
use crate::math::d3::Aabb;

/// The joint matrices and morph target weights that deform a mesh, at this tick and at the one before.
///
/// Make one pose in each tick, and clone it for every mesh that it moves. However many views and shadow maps draw those
/// meshes, the pose is blended and uploaded once a frame. A mesh that needs more joints than the pose has is morphed,
/// but not skinned.
///
/// ```
/// use fanlight_render::{d3::Pose, glam::{Affine3A, Vec3}};
///
/// // The second joint rises by a meter, and the one morph target is half applied.
/// let pose = Pose::new(vec![Affine3A::IDENTITY, Affine3A::from_translation(Vec3::Y)], vec![0.5]);
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose(Arc<[Arc<TickPose>; 2]>);

impl PartialEq for Pose {
    fn eq(&self, other: &Self) -> bool {
        // Clones are compared in every tick, and need no look at their matrices.
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

/// The joint matrices and morph target weights at one tick. A [`Pose`] holds the last tick's and then this tick's.
#[derive(Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct TickPose {
    joints: Vec<Affine3A>,
    weights: Vec<f32>,
    /// Whether every matrix and weight is finite. It is worked out while they are still in the CPU's cache.
    is_finite: bool,
}

impl PartialEq for TickPose {
    fn eq(&self, other: &Self) -> bool {
        self.joints == other.joints && self.weights == other.weights
    }
}

impl TickPose {
    /// Returns the box around a skinned mesh whose morph targets add offsets within `added`.
    fn bounds_with(&self, mesh: &Mesh3d, added: Aabb) -> Option<Aabb> {
        let joints = self.joints.iter().zip(mesh.joint_bounds());
        joints
            .filter_map(|(joint, bounds)| Some(morphed((*bounds)?, added).transformed(joint)))
            .reduce(Aabb::union)
    }
}

fn morphed(bounds: Aabb, added: Aabb) -> Aabb {
    Aabb { min: bounds.min + added.min, max: bounds.max + added.max }
}

impl Pose {
    /// Creates a pose that is the same at both ticks. Each matrix of `joints` takes a vertex from its place in the mesh
    /// to its posed place. `weights` has the weight of each morph target.
    pub fn new(joints: Vec<Affine3A>, weights: Vec<f32>) -> Self {
        // Multiplying by zero gives zero for a finite number and NaN for any other, so one test covers all the joints.
        let mut zeros = Vec3A::ZERO;
        for joint in &joints {
            zeros += joint.x_axis * 0.0 + joint.y_axis * 0.0 + joint.z_axis * 0.0 + joint.translation * 0.0;
        }

        let is_finite = zeros.is_finite() && weights.iter().all(|it| it.is_finite());
        let now = Arc::new(TickPose { joints, weights, is_finite });
        Self(Arc::new([Arc::clone(&now), now]))
    }

    /// Returns the pose with `last` as its tick before, so that frames between the two ticks blend from where `last`
    /// ended. The pose is unchanged if `last` has other numbers of joints or weights, or is not finite.
    #[must_use]
    pub(crate) fn after(self, last: &Self) -> Self {
        let [_, before] = &*last.0;
        let [_, now] = &*self.0;

        let is_alike = before.joints.len() == now.joints.len() && before.weights.len() == now.weights.len();
        if is_alike && last.is_finite() { Self(Arc::new([before, now].map(Arc::clone))) } else { self }
    }

    /// Returns a box that holds the posed `mesh` at this tick, at the one before, and all the way between them.
    pub fn bounds(&self, mesh: &Mesh3d) -> Aabb {
        // The range of offsets that the morph targets can add to a vertex, at either tick.
        let added = self.0.each_ref().map(|tick| {
            mesh.morph_bounds().iter().zip(&tick.weights).fold(Aabb::default(), |sum, (morph, &weight)| {
                let Aabb { min, max } = Aabb::from_corners(morph.min * weight, morph.max * weight);
                Aabb { min: sum.min + min, max: sum.max + max }
            })
        });
        let added = added[0].union(added[1]);

        // A skinned vertex is a weighted average of where its joints put it, and a frame is an average of two ticks.
        // An average stays inside any box that holds all of its terms.
        let moved =
            self.0.iter().filter(|_| self.skins(mesh)).filter_map(|tick| tick.bounds_with(mesh, added));
        moved.reduce(Aabb::union).unwrap_or(morphed(mesh.bounds(), added))
    }

    /// Returns the posed position of each vertex of `mesh`, `fraction` of the way from the tick before to this one.
    pub fn positions(&self, mesh: &Mesh3d, fraction: f32) -> Vec<Vec3> {
        let geometry = mesh.geometry();
        let mut positions = geometry.positions.clone();

        // Morph targets apply before skinning, as in glTF.
        for (morph, weight) in geometry.morphs.iter().zip(self.weights(fraction)) {
            for (position, added) in positions.iter_mut().zip(&morph.positions) {
                *position += added * weight;
            }
        }

        let matrices = Vec::from_iter(self.joints(fraction));
        let skinned = positions.iter_mut().zip(&geometry.joints).zip(&geometry.weights);
        for ((position, joints), weights) in skinned.filter(|_| self.skins(mesh)) {
            let part =
                |it: usize| matrices[usize::from(joints[it])].transform_point3(*position) * weights[it];
            *position = (0..4).map(part).sum();
        }
        positions
    }

    /// Returns whether every joint matrix and weight of this tick is finite.
    pub(crate) fn is_finite(&self) -> bool {
        self.0[1].is_finite
    }

    /// Returns whether `mesh` has joints, and the pose has enough matrices for them.
    pub(crate) fn skins(&self, mesh: &Mesh3d) -> bool {
        (1..=self.0[1].joints.len()).contains(&mesh.joints())
    }

    /// Returns whether the pose turns `mesh` inside out, judging by the first joint that moves any of it.
    pub(crate) fn mirrors(&self, mesh: &Mesh3d) -> bool {
        let first = self.0[1].joints.iter().zip(mesh.joint_bounds()).find(|(_, moved)| moved.is_some());
        self.skins(mesh) && first.is_some_and(|(joint, _)| joint.matrix3.determinant() < 0.0)
    }

    /// Returns a key that the pose's clones share, and that no other pose has while one of them lives.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns the joint matrices, `fraction` of the way from the tick before to this one.
    pub(crate) fn joints(&self, fraction: f32) -> impl ExactSizeIterator<Item = Affine3A> {
        // Measuring back from this tick makes a fraction of 1, and a pose at rest, exact.
        let back = 1.0 - fraction;
        self.0[0].joints.iter().zip(&self.0[1].joints).map(move |(from, to)| Affine3A {
            matrix3: to.matrix3 - (to.matrix3 - from.matrix3) * back,
            translation: to.translation - (to.translation - from.translation) * back,
        })
    }

    /// Returns the morph target weights, `fraction` of the way from the tick before to this one.
    pub(crate) fn weights(&self, fraction: f32) -> impl Iterator<Item = f32> + Clone {
        self.0[0]
            .weights
            .iter()
            .zip(&self.0[1].weights)
            .map(move |(from, to)| to - (to - from) * (1.0 - fraction))
    }
}
