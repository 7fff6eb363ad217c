//! The 3D rigid body's fields. Its methods are in `shared/body.rs`.

use fanlight_render::glam::Vec3;

use super::shared::body::Push;
use crate::physics::kinds::{BodyKind, Drive};

/// A component that makes its node a 3D rigid body. The fixtures on the node and its descendants give the body its
/// shape and mass.
///
/// Every field can be changed at any time, and takes effect in the next physics step. A value that is not finite is
/// ignored. A body that stays under its [`sleep_speed`](Self::sleep_speed) falls asleep until something disturbs it, and then costs
/// nothing. A node has at most one body: any further one does nothing.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// let ball = scene.spawn_at(vec3(0.0, 3.0, 0.0), Body3d::dynamic().with_velocity(vec3(2.0, 0.0, 0.0)));
/// scene.attach(ball, Fixture3d::new(Collider3d::sphere(Vec3::ZERO, 0.5)).with_bounce(0.4));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    /// The kind of body, which decides what can move it.
    pub kind: BodyKind,
    /// Whether the body moves its node, or the node moves the body.
    pub drive: Drive,
    /// The linear velocity, in world units a second. Zero by default.
    pub velocity: Vec3,
    /// The angular velocity, as a vector along the axis of rotation whose length is in radians a second. Zero by
    /// default.
    ///
    /// A body turns by at most an eighth of a circle in a tick, which is 47 radians a second at 60 ticks a second.
    pub spin: Vec3,
    /// The linear damping: the body loses 63% of its speed in about `1 / drag` seconds. 0 by default.
    pub drag: f32,
    /// The angular damping: the body loses 63% of its spin in about `1 / spin_drag` seconds. 0 by default.
    pub spin_drag: f32,
    /// A factor on the scene's gravity for this body. 1 by default.
    pub gravity_scale: f32,
    /// Whether forces can rotate the body. The game can rotate its node either way. `true` by default.
    pub can_turn: bool,
    /// Whether continuous collision detection keeps the body from passing through moving bodies, however fast it goes.
    /// `false` by default, since it takes more time.
    ///
    /// Bullets can still pass through each other. No body, bullet or not, passes through what is fixed.
    pub is_bullet: bool,
    /// The number of substeps that are added to the usual four, for this body and all that it touches or is joined to.
    /// They make a long chain of joints stiffer. 0 by default.
    pub extra_substeps: u8,
    /// The moment of inertia that is added about every axis for each unit of mass, in world units squared. It steadies a
    /// thin body on a joint. 0 by default.
    pub extra_inertia: f32,
    /// The speed in meters a second under which the body counts as resting, and can fall asleep. 0.02 by default.
    pub sleep_speed: f32,
    /// The impulses, forces and torques that wait for the next step.
    pub(super) pushes: Vec<Push>,
    pub(super) mass: f32,
    pub(super) is_asleep: bool,
}
