//! The 3D meanings of the types, constants and functions that `shared` is written against.

use fanlight_render::{d3::Aabb, glam::Quat};
pub(super) use fanlight_render::{
    d3::Transform3d as Transform,
    glam::{Affine3A as Matrix, Mat3A as Linear, Vec3 as Vector},
};
pub(super) use rapier3d::{
    parry::bounding_volume::BoundingVolume,
    prelude::{self as rapier, JointAxesMask, JointAxis, Pose},
};

pub(super) use super::{mesh_sweeps::step, sweeps::install_dispatcher};
pub(super) use crate::{
    game::Game3d as Game,
    objects::Fixture3d as Fixture,
    scene::{Context3d as Context, Node3d as Node, Scene3d as Scene},
    spatial::{collision::WorldCollider3d as WorldCollider, space::Space3d as Space},
};

use crate::spatial::collision::{ColliderShape3d, block_of_heights, blocks_of_heights_in};

/// An angular velocity: a vector along the axis of rotation, whose length is in radians a second.
pub(super) type Spin = Vector;

pub(super) const UP: Vector = Vector::Y;
pub(super) const METER: f32 = 1.0;
pub(super) const GRAVITY: Vector = Vector::new(0.0, -9.8, 0.0);
pub(super) const STEP_HEIGHT: f32 = 0.3;
/// The direction of the x axis of a revolute joint's frame, in the joint's node.
pub(super) const HINGE: Vector = Vector::Z;

/// Returns the angular velocity that makes `turn` in a second, the short way round.
pub(super) fn spin_of(turn: Quat) -> Spin {
    (turn * turn.w.signum()).to_scaled_axis()
}

/// Returns `rotation` after a second of `spin`.
pub(super) fn turned(rotation: Quat, spin: Spin) -> Quat {
    (Quat::from_scaled_axis(spin) * rotation).normalize()
}

/// Returns the rotation that takes the x axis to `axis`.
pub(super) fn rotation_from_x_to(axis: Vector) -> Quat {
    Quat::from_rotation_arc(Vector::X, axis.normalize())
}

/// Returns the rotation of a revolute joint's frame by this angle.
pub(super) fn hinge_rotation(angle: f32) -> Quat {
    Quat::from_rotation_x(angle)
}

/// Returns the twist of `turn` about x, in radians, whatever its swing.
pub(super) fn hinge_angle(turn: Quat) -> f32 {
    2.0 * (turn.x * turn.w.signum()).atan2(turn.w.abs())
}

/// Keeps the x axes of a joint's two frames within `angle` of each other.
pub(super) fn limit_swing(joint: &mut rapier::GenericJoint, angle: f32) {
    joint.coupled_axes = JointAxesMask::ANG_Y | JointAxesMask::ANG_Z;
    // The angle between the axes is never negative, so the lower limit is never reached.
    joint.set_limits(JointAxis::AngY, [-1.0, angle]);
}

/// Returns the normal of each face of a box in world space, with points that are spread over the face. Other shapes
/// give none.
pub(super) fn faces(collider: &rapier::Collider) -> Vec<(Vector, [Vector; 5])> {
    let Some(half) = collider.shape().as_cuboid().map(|cuboid| cuboid.half_extents) else {
        return Vec::new();
    };

    let face = |(axis, sign): (usize, f32)| {
        let [outward, across, along] = [0, 1, 2].map(|next| Vector::AXES[(axis + next) % 3]);
        let spots = [(0.0, 0.0), (-0.98, -0.98), (-0.98, 0.98), (0.98, -0.98), (0.98, 0.98)];
        let point =
            |(x, y): (f32, f32)| collider.position() * ((outward * sign + across * x + along * y) * half);
        (collider.position().rotation * outward * sign, spots.map(point))
    };
    (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]).map(face).collect()
}

/// Returns the convex pieces of a shape: a mesh's triangles within `area`, which is in the mesh's own space. Any other
/// shape is convex, and gives one `None`, which stands for the whole shape.
pub(super) fn pieces(shape: &dyn rapier::Shape, area: rapier::Aabb) -> Vec<Option<rapier::SharedShape>> {
    let Some(mesh) = shape.as_trimesh() else { return vec![None] };
    mesh.bvh()
        .intersect_aabb(&area)
        .map(|number| Some(rapier::SharedShape::new(mesh.triangle(number))))
        .collect()
}

/// Whether a fixture is simulated in parts, as a height map is.
pub(super) fn is_compound(fixture: &Fixture) -> bool {
    matches!(fixture.collider.shape, ColliderShape3d::Heights(_))
}

/// Visits the key of each part of a compound fixture that may be in `area`, when the fixture has this `placement`.
pub(super) fn parts_in(fixture: &Fixture, placement: Matrix, area: rapier::Aabb, visit: &mut dyn FnMut(u32)) {
    blocks_of_heights_in(&fixture.collider, placement, Aabb { min: area.mins, max: area.maxs }, visit);
}

/// Returns the fixtures of one part of a compound fixture. A part has no center, since its touches name the whole.
pub(super) fn part(fixture: &Fixture, key: u32) -> Option<(Option<Vector>, Vec<Fixture>)> {
    Some((None, vec![Fixture { collider: block_of_heights(&fixture.collider, key)?, ..*fixture }]))
}

pub(super) fn linear(matrix: Linear) -> Matrix {
    Matrix::from_mat3(matrix.into())
}
