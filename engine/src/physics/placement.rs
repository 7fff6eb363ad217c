//! Between nodes' matrices, which may scale, skew and mirror, and rapier's poses, which only turn and move.

use std::iter;

use fanlight_render::{
    Transform,
    glam::{Affine2, Mat2, Vec2},
};
use rapier2d::prelude::{Pose, Rotation};

use crate::{Node, NodeId, NodeMut};

/// Scales and skews that differ by less than this are the same but for rounding.
pub(super) const ROUNDING: f32 = 1e-4;

/// The pose of a node, and what is left of its world matrix inside that.
pub(super) fn split(node: Node) -> (Pose, Mat2) {
    let world = node.world_matrix();
    // Mirroring a node from left to right must not turn its body upside down.
    let facing: f32 = lineage(node).map(|node| node.scale().x.signum()).product();
    let along = (world.matrix2.x_axis * facing).normalize_or(Vec2::X);
    let pose = Pose::from_parts(world.translation, Rotation::from_cos_sin_unchecked(along.x, along.y));
    (pose, matrix(&pose).matrix2.transpose() * world.matrix2)
}

pub(super) fn matrix(pose: &Pose) -> Affine2 {
    Affine2::from_cols(pose.rotation * Vec2::X, pose.rotation * Vec2::Y, pose.translation)
}

/// The node and its ancestors, from itself up.
pub(super) fn lineage(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    iter::successors(Some(node), |node| node.parent())
}

/// From the space of `node` to that of the pose of `top`, which is the node itself or an ancestor.
///
/// It is made of local transforms, so it stays the same as `top` moves, however far from the origin.
pub(super) fn within(node: Node, top: NodeId, rest: Mat2) -> Affine2 {
    let below = lineage(node).take_while(|node| node.id() != top);
    Affine2::from_mat2(rest) * below.fold(Affine2::IDENTITY, |inner, node| node.transform().matrix() * inner)
}

/// Puts a node at `pose` in the world. Under a parent that has been flattened, it stays where it is.
pub(super) fn place(mut node: NodeMut, pose: &Pose, rest: Mat2) {
    let old = node.as_ref().transform();
    if node.as_ref().parent().is_none() {
        node.set_transform(Transform { position: pose.translation, rotation: pose.rotation.angle(), ..old });
    } else if node.set_world_matrix(matrix(pose) * Affine2::from_mat2(rest)).is_ok() {
        let new = node.as_ref().transform();
        if new.scale.abs_diff_eq(old.scale, ROUNDING) && (new.skew - old.skew).abs() <= ROUNDING {
            node.set_transform(Transform { scale: old.scale, skew: old.skew, ..new });
        }
    }
}
