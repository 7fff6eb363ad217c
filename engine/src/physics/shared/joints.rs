//! Keeps rapier's joints as the scene's are. Joints never sleep, since either end may change.

use std::f32::consts::{PI, TAU};

use rustc_hash::FxHashMap;

use super::{
    bodies::Bodies,
    dimension::{self, JointAxesMask, JointAxis, Node, Pose, Scene, Space, Spin, Vector, rapier},
    joint::{Joint, JointKind},
    lineage::{lineage, within},
    placement,
    world::World,
};
use crate::{physics::kinds::Motor, scene::Handle, spatial::space::Coordinates};

/// How hard a motor corrects its speed, for each second. Its strength is what holds it back.
const MOTOR_GAIN: f32 = 1e4;

/// Rapier knows a joint's angle only within one turn. So it is given wider limits as a window, which reaches this far to each side
/// of the present angle and moves along with it.
const WINDOW: f32 = 2.5;

/// One end of a joint.
#[derive(Clone, Copy, PartialEq)]
struct End {
    body: rapier::RigidBodyHandle,
    /// What it is fixed to, in the body's space. In the world that is its node, which may be moved.
    base: Pose,
    /// Its node's origin, in the space of that.
    point: Vector,
}

struct MirroredJoint {
    joint: Joint,
    /// The other end, and then its own.
    ends: [End; 2],
    /// The pose of its own base in the space of the other, when they were joined. It outlasts being inactive.
    rest: Pose,
    handle: Option<rapier::ImpulseJointHandle>,
}

#[derive(Default)]
pub(super) struct Joints(FxHashMap<Handle<Joint>, MirroredJoint>);

impl Joints {
    pub(super) fn read(&mut self, scene: &mut Scene, world: &mut World, bodies: &Bodies) {
        for object in scene.take_changed::<Joint>() {
            let wanted = wanted(scene, world, bodies, object);
            if let Some((_, ends)) = wanted.filter(|(joint, _)| joint.motor.is_some_and(|it| it.speed != 0.0))
            {
                // However slowly it runs.
                ends.iter().for_each(|end| world.rapier.bodies[end.body].wake_up(true));
            }
            let mut old = self.0.get_mut(&object);
            if old.as_ref().filter(|old| old.handle.is_some()).map(|old| (old.joint, old.ends)) == wanted
                && scene.contains(object)
            {
                continue;
            }
            old.as_mut()
                .and_then(|old| old.handle.take())
                .map(|handle| world.rapier.remove_impulse_joint(handle));
            let Some((joint, ends)) = wanted else {
                if !scene.contains(object) {
                    self.0.remove(&object);
                }
                continue;
            };
            let [other, own] = ends.map(|end| *world.rapier.bodies[end.body].position() * end.base);
            let turn = own.inv_mul(&scene.node(object).map_or(own, |node| placement::split(node).0)).rotation;
            let frame = Pose::from_parts(ends[1].point, turn * axis_of(&joint));
            let rest = match old {
                Some(old) if old.joint.other == joint.other => old.rest,
                Some(_) => other.inv_mul(&own),
                None => {
                    other.inv_mul(&own)
                        * frame
                        * scene.get(object).map_or(Pose::IDENTITY, undoing)
                        * frame.inverse()
                }
            };
            let data = build(&joint, ends, rest, frame, scene.get(object).map_or(0.0, |joint| joint.travel));
            let handle = Some(world.rapier.insert_impulse_joint(ends[0].body, ends[1].body, data));
            self.0.insert(object, MirroredJoint { joint, ends, rest, handle });
        }
    }

    /// Notes how far each joint with limits has moved.
    pub(super) fn write(&self, scene: &mut Scene, world: &mut World) {
        let limited =
            scene.iter::<Joint>().filter(|(_, joint)| joint.limits.is_some() || joint.cone.is_some());
        for object in Vec::from_iter(limited.map(|(object, _)| object)) {
            let Some(MirroredJoint { ends, handle: Some(handle), .. }) = self.0.get(&object) else {
                continue;
            };
            let Some((theirs, joint)) = world.rapier.impulse_joints.get(*handle).zip(scene.get_mut(object))
            else {
                continue;
            };
            let [other, own] = ends.map(|end| *world.rapier.bodies[end.body].position());
            let moved = (other * theirs.data.local_frame1).inv_mul(&(own * theirs.data.local_frame2));
            if !joint.turns() {
                joint.travel = moved.translation.x;
                continue;
            }

            let twist = dimension::hinge_angle(moved.rotation);
            if joint.can_swing() {
                joint.swing = dimension::spin_of(moved.rotation * dimension::hinged(-twist));
            }
            // A step turns it by less than half a turn, so whole turns can be counted.
            let turns = ((joint.travel - twist) / TAU).round();
            joint.travel = twist + if turns.is_finite() { turns * TAU } else { 0.0 };

            let window = limits_near(joint, joint.travel).filter(|&window| Some(window) != joint.limits);
            if let Some((window, theirs)) = window.zip(world.rapier.impulse_joints.get_mut(*handle, false)) {
                theirs.data.set_limits(JointAxis::AngX, window);
            }
        }
    }
}

/// The limits that rapier is to have while a joint has moved by `travel`.
fn limits_near(joint: &Joint, travel: f32) -> Option<[f32; 2]> {
    let [least, most] = joint.limits?;
    if !joint.turns() || most - least <= 2.0 * WINDOW {
        return Some([least, most]);
    }
    let travel = if travel.is_finite() { travel } else { 0.0 }.clamp(least, most);
    Some([least.max(travel - WINDOW), most.min(travel + WINDOW)])
}

fn axis_of(joint: &Joint) -> rapier::Rotation {
    match joint.kind {
        JointKind::Prismatic(axis) => dimension::laying_x_along(axis),
        JointKind::Ball if joint.can_swing() => {
            dimension::laying_x_along(joint.cone.map_or(dimension::HINGE, |(axis, _)| axis))
        }
        JointKind::Revolute => dimension::laying_x_along(dimension::HINGE),
        _ => rapier::Rotation::IDENTITY,
    }
}

/// What takes back its travel, in its own frame.
fn undoing(joint: &Joint) -> Pose {
    match joint.kind {
        _ if !(joint.travel.is_finite() && joint.swing.is_finite()) => Pose::IDENTITY,
        JointKind::Revolute | JointKind::Ball => Pose::from_parts(
            Vector::ZERO,
            dimension::turned(dimension::hinged(joint.travel), joint.swing).inverse(),
        ),
        JointKind::Prismatic(_) => Pose::from_translation(Vector::NEG_X * joint.travel),
        _ => Pose::IDENTITY,
    }
}

/// `None` while it cannot act.
fn wanted(scene: &Scene, world: &World, bodies: &Bodies, object: Handle<Joint>) -> Option<(Joint, [End; 2])> {
    let joint = *scene.get(object).filter(|_| scene.is_in_play(object))?;
    if let Some(fault) = joint.fault() {
        scene.warn_once("a Joint does nothing", fault);
        return None;
    } else if let Some(cause) = joint.unused_setting() {
        scene.warn_once("a Joint ignores a setting", cause);
    }
    let end = |node: Node| match bodies.at_or_above(node) {
        Some(body) => Some(End {
            body: body.handle,
            base: Pose::IDENTITY,
            point: Space::origin(&within(node, body.node, body.rest)),
        }),
        // A body that has only just been spawned is not to be taken for the world.
        None if lineage(node).any(|node| node.get::<super::Body>().is_some()) => None,
        None => Some(End { body: world.ground, base: placement::split(node).0, point: Vector::ZERO }),
    };
    let ends = [
        end(scene.node(joint.other).filter(|other| other.is_effectively_active())?)?,
        end(scene.node(object)?)?,
    ];
    let is_finite = ends.iter().all(|end| (end.base * end.point).is_finite());
    (ends[0].body != ends[1].body && is_finite)
        .then_some((Joint { travel: 0.0, swing: Spin::default(), ..joint }, ends))
}

/// `frame` is that of the joint within its own base.
fn build(
    joint: &Joint,
    [other, own]: [End; 2],
    rest: Pose,
    frame: Pose,
    travel: f32,
) -> rapier::GenericJoint {
    let locking = rapier::GenericJoint::new;
    let (mut data, free) = match joint.kind {
        JointKind::Fixed => (locking(JointAxesMask::LOCKED_FIXED_AXES), None),
        JointKind::Revolute => (locking(JointAxesMask::LOCKED_REVOLUTE_AXES), Some(JointAxis::AngX)),
        JointKind::Ball => (locking(JointAxesMask::LIN_AXES), Some(JointAxis::AngX)),
        JointKind::Prismatic(_) => (locking(JointAxesMask::LOCKED_PRISMATIC_AXES), Some(JointAxis::LinX)),
        JointKind::Rope(length) => (rapier::RopeJoint::new(length.max(0.0)).data, None),
        JointKind::Spring { length, hertz, damping } => {
            let pace = TAU * hertz.abs();
            let mut spring =
                rapier::SpringJoint::new(length.max(0.0), pace * pace, 2.0 * damping.max(0.0) * pace);
            (spring.set_spring_model(rapier::MotorModel::AccelerationBased).data, None)
        }
    };
    // Where a slider is makes no difference to its motion, but its motor would be weaker on a lever.
    let frame = if let JointKind::Prismatic(_) = joint.kind {
        Pose { translation: Default::default(), ..frame }
    } else {
        frame
    };
    data.local_frame2 = own.base * frame;
    data.local_frame1 =
        other.base * if joint.kind.is_slack() { Pose::from_translation(other.point) } else { rest * frame };
    data.set_contacts_enabled(joint.collides);
    if let Some((axis, limits)) = free.zip(limits_near(joint, travel)) {
        data.set_limits(axis, limits.map(|limit| limit.clamp(f32::MIN, f32::MAX)));
    }
    if let Some(angle) = joint.most_swing().filter(|&angle| angle < PI) {
        dimension::limit_swing(&mut data, angle);
    }
    if let Some((axis, Motor { speed, strength })) = free.zip(joint.motor) {
        data.set_motor_velocity(axis, speed, MOTOR_GAIN).set_motor_max_force(axis, strength.min(f32::MAX));
    }
    data
}
