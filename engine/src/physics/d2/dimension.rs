//! The 2D meanings of the types, constants and functions that `shared` is written against.

use fanlight_render::Rect;
pub(super) use fanlight_render::{
    Transform,
    glam::{Affine2 as Matrix, Mat2 as Linear, Vec2 as Vector},
};
use rapier2d::prelude::Rotation;
pub(super) use rapier2d::{
    parry::bounding_volume::BoundingVolume,
    prelude::{self as rapier, JointAxesMask, JointAxis, Pose},
};

use super::shared::surfaces::Surfaces;
pub(super) use crate::{
    game::Game,
    objects::Fixture,
    scene::{Context, Node, Scene},
    spatial::{collision::WorldCollider, space::Space2d as Space},
};

/// An angular velocity, in radians a second clockwise.
pub(super) type Spin = f32;

pub(super) const UP: Vector = Vector::NEG_Y;
pub(super) const METER: f32 = 100.0;
pub(super) const GRAVITY: Vector = Vector::new(0.0, 980.0);
pub(super) const STEP_HEIGHT: f32 = 8.0;
/// The direction of the x axis of a revolute joint's frame, in the joint's node.
pub(super) const HINGE: Vector = Vector::X;

/// Returns the angular velocity that makes `turn` in a second.
pub(super) fn spin_of(turn: Rotation) -> Spin {
    turn.angle()
}

/// Returns `rotation` after a second of `spin`.
pub(super) fn turned(rotation: Rotation, spin: Spin) -> Rotation {
    Rotation::new(rotation.angle() + spin)
}

/// Returns the rotation that takes the x axis to `axis`.
pub(super) fn rotation_from_x_to(axis: Vector) -> Rotation {
    Rotation::new(axis.to_angle())
}

/// Returns the rotation of a revolute joint's frame by this angle.
pub(super) fn hinge_rotation(angle: f32) -> Rotation {
    Rotation::new(angle)
}

pub(super) fn hinge_angle(turn: Rotation) -> f32 {
    turn.angle()
}

/// Does nothing, since a 2D joint has no swing to limit.
pub(super) fn limit_swing(_: &mut rapier::GenericJoint, _: f32) {}

/// Takes one of rapier's steps. Its continuous collision detection covers every 2D shape, so nothing is added.
pub(super) fn step(world: &mut rapier::PhysicsWorld, surfaces: &Surfaces, events: &dyn rapier::EventHandler) {
    world.step_with_events(surfaces, events);
}

/// Returns each flat face's normal in world space, with points that are spread over the face.
pub(super) fn faces(collider: &rapier::Collider) -> Vec<(Vector, [Vector; 5])> {
    let of_box = collider.shape().as_cuboid().map(|shape| shape.to_polyline());
    let corners =
        of_box.or_else(|| Some(collider.shape().as_convex_polygon()?.points().to_vec())).unwrap_or_default();

    let face = |index: usize| {
        let [from, to] = [index, index + 1].map(|end| collider.position() * corners[end % corners.len()]);
        (
            (from - to).perp().normalize_or_zero(),
            [0.01, 0.25, 0.5, 0.75, 0.99].map(|share| from.lerp(to, share)),
        )
    };
    (0..corners.len()).map(face).collect()
}

/// Returns the convex pieces of a shape, where `None` stands for the whole shape. Every 2D shape is convex.
pub(super) fn pieces(_: &dyn rapier::Shape, _: rapier::Aabb) -> [Option<rapier::SharedShape>; 1] {
    [None]
}

/// Whether a fixture's collider is made of parts, as that of a block of a large tile map is.
pub(super) fn is_compound(fixture: &Fixture) -> bool {
    fixture.collider.as_compound().is_some()
}

/// Calls `visit` with the key of each part of a compound fixture that is in `area` once `placement` has moved it.
pub(super) fn parts_in(fixture: &Fixture, placement: Matrix, area: rapier::Aabb, visit: &mut dyn FnMut(u32)) {
    let Some(compound) = fixture.collider.as_compound() else { return };
    let area = Rect { min: area.mins, max: area.maxs };
    let placement = placement * fixture.collider.placement;
    compound.visit(&placement, |bounds| area.overlaps(bounds), |part| visit(part.key));
}

/// Returns the center of a compound fixture's part in the space of the fixture's node, and a fixture for each shape of
/// the part. Returns `None` if no part has this key.
pub(super) fn part(fixture: &Fixture, key: u32) -> Option<(Option<Vector>, Vec<Fixture>)> {
    let whole = &fixture.collider;
    let part = whole.as_compound()?.part(key)?;
    let shapes = part.colliders(whole).map(|collider| Fixture { collider, ..fixture.clone() });
    Some((Some(whole.placement.transform_point2(part.center)), shapes.collect()))
}

pub(super) fn linear(matrix: Linear) -> Matrix {
    Matrix::from_mat2(matrix)
}

/// Does nothing, since rapier's own queries serve in 2D.
pub(super) fn install_dispatcher(_: &mut rapier::NarrowPhase) {}
