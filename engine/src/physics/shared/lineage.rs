//! Places a node relative to one of its ancestors.

use super::dimension::{Linear, Matrix, Node, linear};
use crate::scene::NodeId;

/// Scales and skews that differ by less than this are the same but for rounding.
pub(in crate::physics) const ROUNDING: f32 = 1e-4;

/// Returns the matrix from the space of `node` to that of the pose of `top`, which is the node itself or an ancestor.
/// `residual` is the scale, skew and mirroring that the pose of `top` leaves out.
///
/// The matrix is made of local transforms, so it stays exactly the same as `top` moves, however far from the origin.
pub(super) fn within(node: Node, top: NodeId, residual: Linear) -> Matrix {
    let below = node.lineage().take_while(|node| node.id() != top);
    linear(residual) * below.fold(Matrix::IDENTITY, |inner, node| node.transform().matrix() * inner)
}
