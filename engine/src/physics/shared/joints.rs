//! Keeps rapier's joints in step with the scene's. Joints never sleep, since either end may change.

use std::f32::consts::{PI, TAU};

use rustc_hash::FxHashMap;

use super::{
    Body, Joint, JointKind,
    bodies::Bodies,
    dimension::{self, JointAxesMask, JointAxis, Node, Pose, Scene, Space, Spin, Vector, rapier},
    lineage::within,
    placement,
    world::World,
};
use crate::{physics::kinds::Motor, scene::Handle, spatial::space::Coordinates};

/// The rate at which a motor corrects its speed, per second. It is so high that only the motor's strength limits it.
const MOTOR_GAIN: f32 = 1e4;

/// Half the width of a moving window of limits, in radians.
///
/// Rapier knows a joint's angle only within one turn. So limits that are further apart are given to it as a window,
/// which reaches this far to each side of the present angle and moves along with it.
const WINDOW: f32 = 2.5;

/// The place where a joint is attached to one of its two bodies.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct JointEnd {
    body: rapier::RigidBodyHandle,
    /// The pose that the end is fixed to, in the body's space. For an end that is fixed to the world, this is the pose
    /// of the end's node, which may be moved.
    base: Pose,
    /// The origin of the end's node, in the space of `base`.
    point: Vector,
}

/// A joint as it was last given to rapier.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct MirroredJoint {
    joint: Joint,
    /// The end at the other node, and then the end at the joint's own node.
    ends: [JointEnd; 2],
    /// The pose of the joint's own base in the space of the other base, when they were joined. It is kept while the
    /// joint is inactive.
    rest: Pose,
    /// `None` while the joint cannot act.
    handle: Option<rapier::ImpulseJointHandle>,
    /// The second joint that a ball joint with limits has. See [`twist_limiter`].
    limiter: Option<rapier::ImpulseJointHandle>,
}

#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Joints(FxHashMap<Handle<Joint>, MirroredJoint>);

impl Joints {
    /// Returns the number of the scene's joints that can act.
    pub(super) fn count(&self) -> usize {
        self.0.values().filter(|joint| joint.handle.is_some()).count()
    }
    /// Adds, rebuilds or removes rapier's joint for each of the scene's joints that has changed.
    pub(super) fn read(&mut self, scene: &mut Scene, world: &mut World, bodies: &Bodies) {
        for object in scene.take_changed::<Joint>() {
            let wanted = resolve(scene, world, bodies, object);
            if let Some((_, ends)) = wanted.filter(|(joint, _)| joint.motor.is_some_and(|it| it.speed != 0.0))
            {
                // A running motor keeps its bodies awake, however slowly it runs.
                for end in ends {
                    world.rapier.bodies[end.body].wake_up(true);
                }
            }

            let mut old = self.0.get_mut(&object);
            if old.as_ref().filter(|old| old.handle.is_some()).map(|old| (old.joint, old.ends)) == wanted
                && scene.contains(object)
            {
                continue;
            }

            // Any change replaces rapier's joint. The record stays while the object exists, to keep its rest pose.
            let handles = old.as_mut().map(|old| [old.handle.take(), old.limiter.take()]);
            for handle in handles.into_iter().flatten().flatten() {
                world.rapier.remove_impulse_joint(handle);
            }
            let Some((joint, ends)) = wanted else {
                if !scene.contains(object) {
                    self.0.remove(&object);
                }
                continue;
            };

            let [other, own] = ends.map(|end| *world.rapier.bodies[end.body].position() * end.base);
            let turn = own.inv_mul(&scene.node(object).map_or(own, |node| placement::split(node).0)).rotation;
            let frame = Pose::from_parts(ends[1].point, turn * axis_rotation(&joint));

            // A joint that is new to rapier may have been saved or cloned part of the way through its travel. Taking
            // that travel back gives the rest pose that its limits count from.
            let rest = match old {
                Some(old) if old.joint.other == joint.other => old.rest,
                Some(_) => other.inv_mul(&own),
                None => {
                    other.inv_mul(&own)
                        * frame
                        * scene.get(object).map_or(Pose::IDENTITY, inverse_travel)
                        * frame.inverse()
                }
            };

            let travel = scene.get(object).map_or(0.0, |joint| joint.travel);
            let data = build(&joint, ends, rest, frame, travel);
            let limiter = limits_near(&joint, travel)
                .filter(|_| joint.is_ball())
                .map(|limits| twist_limiter(&data, frames_apart(world, ends, &data).rotation, limits));

            let mut insert = |data| world.rapier.insert_impulse_joint(ends[0].body, ends[1].body, data);
            let handle = Some(insert(data));
            let limiter = limiter.map(insert);
            self.0.insert(object, MirroredJoint { joint, ends, rest, handle, limiter });
        }
    }

    /// Records how far each joint with limits has moved, and moves its window of limits along.
    pub(super) fn write(&self, scene: &mut Scene, world: &mut World) {
        let limited =
            scene.iter::<Joint>().filter(|(_, joint)| joint.limits.is_some() || joint.ball_cone().is_some());
        for object in Vec::from_iter(limited.map(|(object, _)| object)) {
            let Some(MirroredJoint { ends, handle: Some(handle), limiter, .. }) = self.0.get(&object) else {
                continue;
            };
            let Some((simulated, joint)) =
                world.rapier.impulse_joints.get(*handle).zip(scene.get_mut(object))
            else {
                continue;
            };

            let moved = frames_apart(world, *ends, &simulated.data);
            if !joint.turns() {
                joint.travel = moved.translation.x;
                continue;
            }

            let twist = dimension::hinge_angle(moved.rotation);
            if joint.is_ball() {
                joint.set_ball_swing(dimension::spin_of(moved.rotation * dimension::hinge_rotation(-twist)));
            }

            // A step turns a joint by less than half a turn, so whole turns can be counted.
            let turns = ((joint.travel - twist) / TAU).round();
            joint.travel = twist + if turns.is_finite() { turns * TAU } else { 0.0 };

            let Some(window) = limits_near(joint, joint.travel) else { continue };
            if let Some(limiter) = *limiter {
                let data = twist_limiter(&simulated.data, moved.rotation, window);
                if let Some(limiter) = world.rapier.impulse_joints.get_mut(limiter, false) {
                    limiter.data = data;
                }
            } else if Some(window) != joint.limits
                && let Some(simulated) = world.rapier.impulse_joints.get_mut(*handle, false)
            {
                simulated.data.set_limits(JointAxis::AngX, window);
            }
        }
    }
}

/// Returns the pose of a joint's own frame within the frame at its other end.
fn frames_apart(world: &World, ends: [JointEnd; 2], data: &rapier::GenericJoint) -> Pose {
    let [other, own] = ends.map(|end| *world.rapier.bodies[end.body].position());
    (other * data.local_frame1).inv_mul(&(own * data.local_frame2))
}

/// Returns a joint that holds the twist of `ball` within `limits` for one step, now that its frames differ by `turn`.
///
/// Rapier resists a twist about the axis of the first frame, which fails as the swing nears a right angle. The true axis is
/// halfway between those of the two frames, so this joint's frames are both swung to there.
fn twist_limiter(
    ball: &rapier::GenericJoint,
    turn: rapier::Rotation,
    limits: [f32; 2],
) -> rapier::GenericJoint {
    let twist = dimension::hinge_rotation(dimension::hinge_angle(turn));
    let half_swing =
        dimension::turned(rapier::Rotation::IDENTITY, dimension::spin_of(turn * twist.inverse()) / 2.0);

    let mut data = rapier::GenericJoint::new(JointAxesMask::empty());
    data.local_frame1 = ball.local_frame1 * Pose::from_parts(Vector::ZERO, half_swing);
    data.local_frame2 =
        ball.local_frame2 * Pose::from_parts(Vector::ZERO, turn.inverse() * half_swing * twist);
    data.set_limits(JointAxis::AngX, limits);
    data
}

/// Returns the limits to give to rapier while a joint has moved by `travel`. See [`WINDOW`].
fn limits_near(joint: &Joint, travel: f32) -> Option<[f32; 2]> {
    let [least, most] = joint.limits?;
    if !joint.turns() || most - least <= 2.0 * WINDOW {
        return Some([least, most]);
    }

    let travel = if travel.is_finite() { travel } else { 0.0 }.clamp(least, most);
    Some([least.max(travel - WINDOW), most.min(travel + WINDOW)])
}

/// Returns the rotation from x, which is the free axis of rapier's joints, to the joint's axis in its node.
fn axis_rotation(joint: &Joint) -> rapier::Rotation {
    match joint.kind {
        JointKind::Prismatic(axis) => dimension::rotation_from_x_to(axis),
        _ if joint.is_ball() => {
            dimension::rotation_from_x_to(joint.ball_cone().map_or(dimension::HINGE, |(axis, _)| axis))
        }
        JointKind::Revolute => dimension::rotation_from_x_to(dimension::HINGE),
        _ => rapier::Rotation::IDENTITY,
    }
}

/// Returns the pose that takes back a joint's travel and swing, in the joint's own frame.
fn inverse_travel(joint: &Joint) -> Pose {
    match joint.kind {
        _ if !(joint.travel.is_finite() && joint.ball_swing().is_finite()) => Pose::IDENTITY,
        _ if joint.turns() => Pose::from_parts(
            Vector::ZERO,
            dimension::turned(dimension::hinge_rotation(joint.travel), joint.ball_swing()).inverse(),
        ),
        JointKind::Prismatic(_) => Pose::from_translation(Vector::NEG_X * joint.travel),
        _ => Pose::IDENTITY,
    }
}

/// Returns a joint's settings and its two ends, or `None` while the joint cannot act.
fn resolve(
    scene: &Scene,
    world: &World,
    bodies: &Bodies,
    object: Handle<Joint>,
) -> Option<(Joint, [JointEnd; 2])> {
    let joint = *scene.get(object).filter(|_| scene.is_in_play(object))?;
    if let Some(fault) = joint.fault() {
        scene.warn_once("a Joint does nothing", fault);
        return None;
    } else if let Some(cause) = joint.unused_setting() {
        scene.warn_once("a Joint ignores a setting", cause);
    }

    let end = |node: Node| match bodies.at_or_above(node) {
        Some(body) => Some(JointEnd {
            body: body.handle,
            base: Pose::IDENTITY,
            point: Space::origin(&within(node, body.node, body.residual)),
        }),
        // A body that has only just been spawned is not to be taken for the world.
        None if node.lineage().any(|node| node.get::<Body>().is_some()) => None,
        None => Some(JointEnd { body: world.ground, base: placement::split(node).0, point: Vector::ZERO }),
    };
    let ends = [
        end(scene.node(joint.other).filter(|other| other.is_effectively_active())?)?,
        end(scene.node(object)?)?,
    ];

    let is_finite = ends.iter().all(|end| (end.base * end.point).is_finite());

    // Travel and swing change as the joint moves, which must not count as a change of its settings.
    let mut settings = Joint { travel: 0.0, ..joint };
    settings.set_ball_swing(Spin::default());
    (ends[0].body != ends[1].body && is_finite).then_some((settings, ends))
}

/// Builds rapier's joint. `frame` is the joint's frame within its own base.
fn build(
    joint: &Joint,
    [other, own]: [JointEnd; 2],
    rest: Pose,
    frame: Pose,
    travel: f32,
) -> rapier::GenericJoint {
    let locking = rapier::GenericJoint::new;
    let (mut data, free_axis) = match joint.kind {
        JointKind::Revolute => (locking(JointAxesMask::LOCKED_REVOLUTE_AXES), Some(JointAxis::AngX)),
        JointKind::Prismatic(_) => (locking(JointAxesMask::LOCKED_PRISMATIC_AXES), Some(JointAxis::LinX)),
        JointKind::Rope(length) => (rapier::RopeJoint::new(length.max(0.0)).data, None),
        JointKind::Spring { length, hertz, damping } => {
            // A spring that works on acceleration has the same frequency whatever the mass.
            let angular_frequency = TAU * hertz.abs();
            let stiffness = angular_frequency * angular_frequency;
            let damping = 2.0 * damping.max(0.0) * angular_frequency;
            let mut spring = rapier::SpringJoint::new(length.max(0.0), stiffness, damping);
            (spring.set_spring_model(rapier::MotorModel::AccelerationBased).data, None)
        }
        _ if joint.is_ball() => (locking(JointAxesMask::LIN_AXES), Some(JointAxis::AngX)),
        // Only `Fixed` is left.
        _ => (locking(JointAxesMask::LOCKED_FIXED_AXES), None),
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
    if let Some((axis, limits)) = free_axis.zip(limits_near(joint, travel)).filter(|_| !joint.is_ball()) {
        data.set_limits(axis, limits.map(|limit| limit.clamp(f32::MIN, f32::MAX)));
    }
    if let Some(angle) = joint.most_swing().filter(|&angle| angle < PI) {
        dimension::limit_swing(&mut data, angle);
    }
    if let Some((axis, Motor { speed, strength })) = free_axis.zip(joint.motor) {
        data.set_motor_velocity(axis, speed, MOTOR_GAIN).set_motor_max_force(axis, strength.min(f32::MAX));
    }
    data
}
