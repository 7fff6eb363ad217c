//! Converts between nodes' matrices, which may scale, skew and mirror, and rapier's poses, which only rotate and
//! translate.

use fanlight_render::{
    Transform,
    glam::{Affine2, Mat2, Vec2},
};
use rapier2d::prelude::{Pose, Rotation};

use super::shared::lineage::ROUNDING;
use crate::scene::{Node, NodeMut};

/// Splits a node's world matrix into a pose and a residual, which is the scale, skew and mirroring inside that pose.
pub(super) fn split(node: Node) -> (Pose, Mat2) {
    let world = node.world_matrix();

    // Mirroring a node from left to right must not turn its body upside down.
    let facing: f32 = node.lineage().map(|node| node.scale().x.signum()).product();
    let along = (world.matrix2.x_axis * facing).normalize_or(Vec2::X);
    let pose = Pose::from_parts(world.translation, Rotation::from_cos_sin_unchecked(along.x, along.y));
    (pose, matrix(&pose).matrix2.transpose() * world.matrix2)
}

pub(super) fn matrix(pose: &Pose) -> Affine2 {
    Affine2::from_cols(pose.rotation * Vec2::X, pose.rotation * Vec2::Y, pose.translation)
}

/// Puts a node at `pose` in world space. Under a parent that is scaled to nothing, the node stays where it is.
pub(super) fn place(mut node: NodeMut, pose: &Pose, residual: Mat2) {
    let old = node.as_ref().transform();
    if node.as_ref().parent().is_none() {
        node.set_transform(Transform { position: pose.translation, rotation: pose.rotation.angle(), ..old });
    } else if node.set_world_matrix(matrix(pose) * Affine2::from_mat2(residual)).is_ok() {
        // Keep the old scale and skew if only rounding has changed them, or they would drift from step to step.
        let new = node.as_ref().transform();
        if new.scale.abs_diff_eq(old.scale, ROUNDING) && (new.skew - old.skew).abs() <= ROUNDING {
            node.set_transform(Transform { scale: old.scale, skew: old.skew, ..new });
        }
    }
}
