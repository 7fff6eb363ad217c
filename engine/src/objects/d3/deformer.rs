use fanlight_render::{d3::Pose, glam::Affine3A};

use super::model::Model;
use crate::{
    data::reflect,
    scene::{Component, Context3d, NodeId, Registration},
    spatial::space::{Coordinates, Space3d},
};

/// Bends the [`Model`]s on its node with other nodes, and blends their morphs. It works out one pose in each tick, after
/// animation and physics, which they and every view share.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformer {
    /// The nodes that the meshes' joints stand for. Vertices stay where the mesh has them for one that is gone.
    pub joints: Vec<NodeId>,
    /// For each of those, the matrix from the meshes' space to that joint's as it was when they were bound to it.
    pub inverse_binds: Vec<Affine3A>,
    /// How much each morph counts.
    pub weights: Vec<f32>,
    pose: Option<Pose>,
}

reflect!(Deformer { joints, inverse_binds, weights });

impl Deformer {
    /// With these [`joints`](Self::joints) and their [`inverse_binds`](Self::inverse_binds).
    pub fn skin(joints: impl IntoIterator<Item = (NodeId, Affine3A)>) -> Self {
        let (joints, inverse_binds) = joints.into_iter().unzip();
        Self { joints, inverse_binds, ..Self::default() }
    }

    /// With these [`weights`](Self::weights).
    #[must_use]
    pub fn with_weights(self, weights: impl Into<Vec<f32>>) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// A model that has the pose already is left to sleep.
    fn share(&self, context: &mut Context3d) {
        for handle in Vec::from_iter(context.this().handles::<Model>()) {
            if context.get(handle).is_some_and(|model| model.pose != self.pose) {
                context.get_mut(handle).into_iter().for_each(|model| model.pose.clone_from(&self.pose));
            }
        }
    }
}

impl Component<Space3d> for Deformer {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn on_add(&mut self, context: &mut Context3d) {
        self.tick(context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        // Otherwise each joint would walk up the tree for itself.
        context.propagate();
        let to_local = Space3d::invert(&context.this().world_matrix());
        let joint = |(number, &node): (usize, &NodeId)| {
            let bind = self.inverse_binds.get(number).copied().unwrap_or_default();
            to_local
                .zip(context.node(node))
                .map_or(Affine3A::IDENTITY, |(to_local, it)| to_local * it.world_matrix() * bind)
        };
        let pose = Pose::new(self.joints.iter().enumerate().map(joint).collect(), self.weights.clone());
        self.pose = Some(self.pose.iter().fold(pose, Pose::after));
        self.share(context);
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        self.pose = None;
        self.share(context);
    }
}
