use fanlight_render::{d3::Pose, glam::Affine3A, internal::PoseInternal as _};

use super::model::Model;
use crate::{
    data::reflect,
    scene::{Component, Context3d, NodeId, Registration},
    spatial::space::{Coordinates, Space3d},
};

/// A component that skins the [`Model`]s on its node to joint nodes, and blends their morph targets.
///
/// The deformer computes one pose in each tick, after animation and physics. The models and all views share that pose.
///
/// ```
/// # use fanlight::{d3::*, prelude::*};
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// # let face = scene.spawn_node(Vec3::ZERO);
/// // Applies half of the first morph target to the models on the node.
/// scene.attach(face, Deformer::default().with_weights([0.5, 0.0]));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Deformer {
    /// The node for each of the meshes' joints. A joint whose node is destroyed leaves its vertices where the mesh has
    /// them. The default is no joints.
    pub joints: Vec<NodeId>,
    /// The inverse bind matrix of each joint, which maps the meshes' space to the joint's space in the bind pose. A
    /// missing matrix counts as the identity.
    pub inverse_binds: Vec<Affine3A>,
    /// The weight of each morph target, where 0 is no effect and 1 is the full effect. The default is no weights.
    pub weights: Vec<f32>,
    pose: Option<Pose>,
}

reflect!(Deformer { joints, inverse_binds, weights });

impl Deformer {
    /// Creates a deformer with these [`joints`](Self::joints), each paired with its
    /// [inverse bind matrix](Self::inverse_binds).
    pub fn skin(joints: impl IntoIterator<Item = (NodeId, Affine3A)>) -> Self {
        let (joints, inverse_binds) = joints.into_iter().unzip();
        Self { joints, inverse_binds, ..Self::default() }
    }

    /// Returns the deformer with these morph target [`weights`](Self::weights).
    #[must_use]
    pub fn with_weights(self, weights: impl Into<Vec<f32>>) -> Self {
        Self { weights: weights.into(), ..self }
    }

    /// Gives the pose to the node's models. A model that already has the pose is not borrowed mutably, which would wake
    /// it.
    fn share_pose(&self, context: &mut Context3d) {
        for handle in Vec::from_iter(context.this().handles::<Model>()) {
            let is_outdated = context.get(handle).is_some_and(|model| model.pose != self.pose);
            if is_outdated && let Some(model) = context.get_mut(handle) {
                model.pose.clone_from(&self.pose);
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
        // Without this, each joint would walk up the tree to find its own world matrix.
        context.propagate();

        let to_local = Space3d::invert(&context.this().world_matrix());
        let joint = |(number, &node): (usize, &NodeId)| {
            let bind = self.inverse_binds.get(number).copied().unwrap_or_default();
            to_local
                .zip(context.node(node))
                .map_or(Affine3A::IDENTITY, |(to_local, joint)| to_local * joint.world_matrix() * bind)
        };
        let pose = Pose::new(self.joints.iter().enumerate().map(joint).collect(), self.weights.clone());

        // The new pose keeps the last one, so that frames between two ticks can interpolate.
        self.pose = Some(match &self.pose {
            Some(last) => pose.after(last),
            None => pose,
        });
        self.share_pose(context);
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        self.pose = None;
        self.share_pose(context);
    }
}
