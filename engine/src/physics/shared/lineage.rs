//! A node within its ancestors.

use std::iter;

use super::dimension::{Linear, Matrix, Node, linear};
use crate::scene::NodeId;

/// Scales and skews that differ by less than this are the same but for rounding.
pub(super) const ROUNDING: f32 = 1e-4;

/// The node and its ancestors, from itself up.
pub(super) fn lineage(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    iter::successors(Some(node), |node| node.parent())
}

/// From the space of `node` to that of the pose of `top`, which is the node itself or an ancestor.
///
/// It is made of local transforms, so it stays the same as `top` moves, however far from the origin.
pub(super) fn within(node: Node, top: NodeId, rest: Linear) -> Matrix {
    let below = lineage(node).take_while(|node| node.id() != top);
    linear(rest) * below.fold(Matrix::IDENTITY, |inner, node| node.transform().matrix() * inner)
}
