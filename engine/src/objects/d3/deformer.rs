use std::ops::BitAnd;

use fanlight_render::{
    d3::Pose,
    glam::{Affine3A, BVec3A},
    internal::PoseInternal as _,
};

use smallvec::SmallVec;

use super::model::Model;
use crate::{
    base::services::Service,
    data::reflect,
    scene::{Component, Context3d, NodeId, ObjectId, Registration},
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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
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

/// A service of the scene that describes the last deformer to compute a pose. A character is often several meshes with
/// one skin, whose deformers follow each other and can share that pose.
#[derive(Clone, Default)]
struct LastDeformer {
    object: ObjectId,
    tick: u32,
    world_matrix: Affine3A,
    /// The pose that the deformer had before.
    earlier: Option<Pose>,
}

impl Service for LastDeformer {}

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

    /// Computes the pose from the joints' current places. `world_matrix` is that of the deformer's node.
    fn compute_pose(&self, context: &Context3d, world_matrix: &Affine3A) -> Pose {
        let mut matrices = vec![Affine3A::IDENTITY; self.joints.len()];
        if let Some(to_local) = Space3d::invert(world_matrix) {
            for (number, &node) in self.joints.iter().enumerate() {
                if let Some(joint) = context.node(node) {
                    let bind = self.inverse_binds.get(number).unwrap_or(&Affine3A::IDENTITY);
                    matrices[number] = to_local * joint.world_matrix() * *bind;
                }
            }
        }

        // The new pose keeps the last one, so that frames between two ticks can interpolate.
        let pose = Pose::new(matrices, self.weights.clone());
        match &self.pose {
            Some(last) => pose.after(last),
            None => pose,
        }
    }

    /// Returns the pose that the last deformer computed in this tick, if [`compute_pose`](Self::compute_pose) would
    /// give the same. Deformers are updated one after another, so no joint can have moved since.
    fn reusable_pose(&self, context: &Context3d, world_matrix: &Affine3A) -> Option<Pose> {
        let last = context.services.get::<LastDeformer>()?;
        let other = context.get(context.downcast::<Self>(last.object)?)?;
        let is_alike = last.tick == context.tick_number()
            && are_equal(&self.joints, &other.joints)
            && last.world_matrix == *world_matrix
            && self.weights == other.weights
            && are_same_matrices(&self.inverse_binds, &other.inverse_binds)
            && self.pose == last.earlier;
        if is_alike { other.pose.clone() } else { None }
    }

    /// Brings the pose up to date without the help of other deformers.
    fn pose_alone(&mut self, context: &mut Context3d) {
        // Without this, each joint would walk up the tree to find its own world matrix.
        context.propagate();

        self.pose = Some(self.compute_pose(context, &context.this().world_matrix()));
        self.share_pose(context);
    }

    /// Gives the pose to the node's models. A model that already has the pose is not borrowed mutably, which would wake
    /// it.
    fn share_pose(&self, context: &mut Context3d) {
        let models: SmallVec<[_; 4]> = context.this().handles::<Model>().collect();
        for handle in models {
            let is_outdated = context.get(handle).is_some_and(|model| model.pose != self.pose);
            if is_outdated && let Some(model) = context.get_mut(handle) {
                model.pose.clone_from(&self.pose);
            }
        }
    }
}

/// Compares two lists like `==`, but without a branch for each item. The lists are nearly always equal.
fn are_equal(first: &[NodeId], second: &[NodeId]) -> bool {
    first.len() == second.len() && first.iter().zip(second).fold(true, |equal, (a, b)| equal & (a == b))
}

/// Compares two lists of matrices in the same way as [`are_equal`].
fn are_same_matrices(first: &[Affine3A], second: &[Affine3A]) -> bool {
    let compare = |(a, b): (&Affine3A, &Affine3A)| {
        a.x_axis.cmpeq(b.x_axis)
            & a.y_axis.cmpeq(b.y_axis)
            & a.z_axis.cmpeq(b.z_axis)
            & a.translation.cmpeq(b.translation)
    };
    first.len() == second.len()
        && first.iter().zip(second).map(compare).fold(BVec3A::TRUE, BitAnd::bitand).all()
}

impl Component<Space3d> for Deformer {
    fn register(this: &mut Registration<Self>) {
        this.update_late();
    }

    fn on_add(&mut self, context: &mut Context3d) {
        self.pose_alone(context);
    }

    fn tick(&mut self, context: &mut Context3d) {
        // A wrapper that passes its hooks on may move joints between two deformers.
        if !context.is_running::<Self>() {
            return self.pose_alone(context);
        }

        context.propagate();
        let world_matrix = context.this().world_matrix();
        if let Some(pose) = self.reusable_pose(context, &world_matrix) {
            self.pose = Some(pose);
        } else {
            let earlier = self.pose.replace(self.compute_pose(context, &world_matrix));
            let this =
                LastDeformer { object: context.id(), tick: context.tick_number(), world_matrix, earlier };
            *context.services.get_or_default() = this;
        }
        self.share_pose(context);
    }

    fn on_destroy(&mut self, context: &mut Context3d) {
        self.pose = None;
        self.share_pose(context);
    }
}
