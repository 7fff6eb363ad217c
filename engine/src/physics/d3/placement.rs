//! Converts between nodes' matrices, which may scale, skew and mirror, and rapier's poses, which only rotate and
//! translate.

use fanlight_render::{
    d3::Transform3d,
    glam::{Affine3A, Mat3A, Vec3},
};
use rapier3d::prelude::Pose;

use super::{dimension::linear, shared::lineage::ROUNDING};
use crate::scene::{Node3d, NodeMut3d};

/// Splits a node's world matrix into a pose and a residual, which is the scale, skew and mirroring inside that pose.
pub(super) fn split(node: Node3d) -> (Pose, Mat3A) {
    let world = node.world_matrix();

    // Mirroring a node must not turn its body round.
    let facing: Vec3 = node.lineage().map(|node| node.scale().signum()).product();
    let Transform3d { position, rotation, .. } =
        Transform3d::from_matrix(&(world * Affine3A::from_scale(facing)));
    (Pose::from_parts(position, rotation), Mat3A::from_quat(rotation).transpose() * world.matrix3)
}

/// Puts a node at `pose` in world space. Under a parent that is scaled to nothing, the node stays where it is.
pub(super) fn place(mut node: NodeMut3d, pose: &Pose, residual: Mat3A) {
    let old = node.as_ref().transform();
    let position = pose.translation;
    let rotation = pose.rotation.normalize();

    if node.as_ref().parent().is_none() {
        node.set_transform(Transform3d { position, rotation, ..old });
    } else if node
        .set_world_matrix(Affine3A::from_rotation_translation(rotation, position) * linear(residual))
        .is_ok()
    {
        // Keep the old scale and skew if only rounding has changed them, or they would drift from step to step.
        let new = node.as_ref().transform();
        if new.scale.abs_diff_eq(old.scale, ROUNDING) && new.skew.abs_diff_eq(old.skew, ROUNDING) {
            node.set_transform(Transform3d { scale: old.scale, skew: old.skew, ..new });
        }
    }
}
