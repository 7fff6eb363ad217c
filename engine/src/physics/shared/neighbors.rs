//! Finds the colliders that a character may meet in one step.

use super::{
    Character, clearance,
    dimension::{self, Pose, Scene, Vector, rapier},
    gap::Clearance,
    unindexed::Unindexed,
    world::World,
};
use crate::scene::NodeId;

/// A convex shape near a character, placed where it will be when the step ends.
pub(super) struct Neighbor<'a> {
    pub(super) collider: &'a rapier::Collider,
    /// The convex part of the collider that this neighbor stands for, if the collider is not convex itself.
    piece: Option<rapier::SharedShape>,
    pub(super) owner: NodeId,
    pub(super) pose: Pose,
    /// The neighbor's motion in this step, which maps a world point on it to where that point will be.
    pub(super) motion: Pose,
    /// The direction that the neighbor faces, if it is a one-way platform.
    pub(super) up: Option<Vector>,
    pub(super) kind: NeighborKind,
}

/// The kind of a neighbor, which decides whether it or the character gives way.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NeighborKind {
    /// Ground, or a fixed body.
    Still,
    /// A kinematic body. The character gives way, or is crushed.
    Driven,
    /// A dynamic body that the character stands on.
    Support,
    /// Any other dynamic body. It gives way to the character.
    Loose,
    /// A second character. Both give way.
    Character,
}

/// Returns what can block the character's collider `own` within `area`. `ground` is the node that the character stands
/// on, and `unindexed` are the colliders that the broad phase has not indexed yet.
pub(super) fn neighbors<'a>(
    scene: &Scene,
    world: &'a World,
    own: &rapier::Collider,
    ground: Option<NodeId>,
    area: rapier::Aabb,
    unindexed: &Unindexed,
) -> Vec<Neighbor<'a>> {
    let queries = world.rapier.query_pipeline();
    let colliders = &world.rapier.colliders;
    let mut near: Vec<_> = queries.intersect_aabb_conservative(area).map(|(handle, _)| handle).collect();
    near.extend(unindexed.within(&area));

    // Sorting keeps the result from depending on the layout of the broad phase.
    near.sort_unstable_by_key(|handle| handle.into_raw_parts());
    near.dedup();
    near.retain(|&other| {
        let other = &colliders[other];
        !other.is_sensor()
            && other.parent() != own.parent()
            && other.collision_groups().test(own.collision_groups())
    });

    let neighbor = |handle: rapier::ColliderHandle| {
        let collider = &colliders[handle];
        let surface = world.surfaces.get(handle);
        let body =
            collider.parent().map(|body| &world.rapier.bodies[body]).zip(collider.position_wrt_parent());
        let kind = match body.map(|(body, _)| body.body_type()) {
            Some(rapier::RigidBodyType::Dynamic) if Some(surface.owner) == ground => NeighborKind::Support,
            Some(rapier::RigidBodyType::Dynamic) => NeighborKind::Loose,
            None | Some(rapier::RigidBodyType::Fixed) => NeighborKind::Still,
            _ if scene.node(surface.owner).is_some_and(|node| node.get::<Character>().is_some()) => {
                NeighborKind::Character
            }
            _ => NeighborKind::Driven,
        };

        let (pose, motion) = body.map_or((*collider.position(), Pose::IDENTITY), |(body, offset)| {
            let now = *body.position();
            let next = match body.is_dynamic() {
                // A loose body is taken to stay put, since its motion must never push the character.
                true if body.is_sleeping() || kind == NeighborKind::Loose => now,
                true => body.predict_position_using_velocity(world.dt()),
                false => *body.next_position(),
            };
            (next * *offset, if next == now { Pose::IDENTITY } else { next * now.inverse() })
        });

        let up = surface.up.map(|up| pose.rotation * up);
        let pieces = dimension::pieces(collider.shape(), area.transform_by(&pose.inverse())).into_iter();
        pieces.map(move |piece| Neighbor { collider, piece, owner: surface.owner, pose, motion, up, kind })
    };
    near.into_iter().flat_map(neighbor).collect()
}

impl Neighbor<'_> {
    pub(super) fn shape(&self) -> &dyn rapier::Shape {
        self.piece.as_deref().unwrap_or(self.collider.shape())
    }

    /// Measures the gap between this neighbor and a character's `shape` at `pose`.
    pub(super) fn clearance(&self, shape: &dyn rapier::Shape, pose: Pose) -> Clearance {
        // Working around the character keeps precision far from the world's origin.
        let around = |it: Pose| Pose::from_parts(it.translation - pose.translation, it.rotation);
        let gap = clearance::between((shape, &around(pose)), (self.shape(), &around(self.pose)));
        Clearance { point: gap.point + pose.translation, ..gap }
    }

    /// Whether the neighbor can push along `normal`. A one-way platform pushes only within 60 degrees of its up.
    pub(super) fn faces(&self, normal: Vector) -> bool {
        self.up.is_none_or(|up| normal.dot(up) > 0.5)
    }
}
