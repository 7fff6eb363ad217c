//! Between nodes' matrices, which may scale, skew and mirror, and rapier's poses, which only turn and move.

use fanlight_render::{
    d3::Transform3d,
    glam::{Affine3A, Mat3A, Vec3},
};
use rapier3d::prelude::Pose;

use super::{
    dimension::linear,
    lineage::{ROUNDING, lineage},
};
use crate::scene::{Node3d, NodeMut3d};

/// The pose of a node, and what is left of its world matrix inside that.
pub(super) fn split(node: Node3d) -> (Pose, Mat3A) {
    let world = node.world_matrix();
    // Mirroring a node must not turn its body round.
    let facing: Vec3 = lineage(node).map(|node| node.scale().signum()).product();
    let Transform3d { position, rotation, .. } =
        Transform3d::from_matrix(&(world * Affine3A::from_scale(facing)));
    (Pose::from_parts(position, rotation), Mat3A::from_quat(rotation).transpose() * world.matrix3)
}

/// Puts a node at `pose` in the world. Under a parent that has been flattened, it stays where it is.
pub(super) fn place(mut node: NodeMut3d, pose: &Pose, rest: Mat3A) {
    let (old, position, rotation) = (node.as_ref().transform(), pose.translation, pose.rotation.normalize());
    if node.as_ref().parent().is_none() {
        node.set_transform(Transform3d { position, rotation, ..old });
    } else if node
        .set_world_matrix(Affine3A::from_rotation_translation(rotation, position) * linear(rest))
        .is_ok()
    {
        let new = node.as_ref().transform();
        if new.scale.abs_diff_eq(old.scale, ROUNDING) && new.skew.abs_diff_eq(old.skew, ROUNDING) {
            node.set_transform(Transform3d { scale: old.scale, skew: old.skew, ..new });
        }
    }
}
