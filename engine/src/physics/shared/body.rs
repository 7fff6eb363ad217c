//! The methods of [`Body`], whose fields each dimension defines.

use super::{
    Body,
    dimension::{Space, Spin, Vector},
};
use crate::{
    data::reflect,
    physics::kinds::{BodyKind, Drive},
    scene::Component,
};

/// An impulse, force or torque that waits for the next step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::physics) enum Push {
    /// An impulse, and the world point where it acts. With no point, it acts at the center of mass.
    Impulse(Vector, Option<Vector>),
    Force(Vector),
    Torque(Spin),
}

reflect!(
    enum Push {
        Impulse(impulse, point),
        Force(force),
        Torque(torque),
    }
);
reflect!(Body { kind, drive, velocity, spin, drag, spin_drag, gravity_scale, can_turn, is_bullet, extra_substeps, extra_inertia, sleep_speed, pushes }, blank: Self::dynamic());

impl Body {
    /// Creates a dynamic body, which falls, is pushed by collisions, and moves its node.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic, Drive::Body)
    }

    /// Creates a kinematic body that follows its node, such as a lift. With [`Drive::Body`] it moves at its own
    /// velocity instead.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic, Drive::Node)
    }

    /// Creates a fixed body, which stays where its node is.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Fixed, Drive::Node)
    }

    fn new(kind: BodyKind, drive: Drive) -> Self {
        Self {
            kind,
            drive,
            velocity: Vector::ZERO,
            spin: Spin::default(),
            drag: 0.0,
            spin_drag: 0.0,
            gravity_scale: 1.0,
            can_turn: true,
            is_bullet: false,
            extra_substeps: 0,
            extra_inertia: 0.0,
            sleep_speed: 0.02,
            pushes: Vec::new(),
            mass: 0.0,
            is_asleep: false,
        }
    }

    /// Returns the body with this [`drive`](Self::drive).
    #[must_use]
    pub fn with_drive(self, drive: Drive) -> Self {
        Self { drive, ..self }
    }

    /// Returns the body with this [`velocity`](Self::velocity), in world units a second.
    #[must_use]
    pub fn with_velocity(self, velocity: Vector) -> Self {
        Self { velocity, ..self }
    }

    /// Returns the body with this [`spin`](Self::spin), in radians a second.
    #[must_use]
    pub fn with_spin(self, spin: Spin) -> Self {
        Self { spin, ..self }
    }

    /// Returns the body with this [`drag`](Self::drag) and [`spin_drag`](Self::spin_drag).
    #[must_use]
    pub fn with_drag(self, drag: f32, spin_drag: f32) -> Self {
        Self { drag, spin_drag, ..self }
    }

    /// Returns the body with this [`gravity_scale`](Self::gravity_scale).
    #[must_use]
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Returns the body with [`can_turn`](Self::can_turn) off, so that forces cannot rotate it.
    #[must_use]
    pub fn without_turning(self) -> Self {
        Self { can_turn: false, ..self }
    }

    /// Returns the body with [`is_bullet`](Self::is_bullet) on, so that it does not pass through moving bodies.
    #[must_use]
    pub fn bullet(self) -> Self {
        Self { is_bullet: true, ..self }
    }

    /// Applies an impulse at the center of mass, so that the velocity changes by `impulse / mass` in the next step.
    pub fn apply_impulse(&mut self, impulse: Vector) {
        self.pushes.push(Push::Impulse(impulse, None));
    }

    /// Applies an impulse at a point in world space in the next step, which also sets the body spinning.
    pub fn apply_impulse_at(&mut self, impulse: Vector, point: Vector) {
        self.pushes.push(Push::Impulse(impulse, Some(point)));
    }

    /// Applies a force at the center of mass for one tick.
    pub fn apply_force(&mut self, force: Vector) {
        self.pushes.push(Push::Force(force));
    }

    /// Applies a torque for one tick. Its direction is given in the same way as that of [`spin`](Self::spin).
    pub fn apply_torque(&mut self, torque: Spin) {
        self.pushes.push(Push::Torque(torque));
    }

    /// Returns the body's mass in the last step, or 0 before the first. The mass is 1 if the fixtures weigh nothing.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Returns whether the body had come to rest and fallen asleep by the last step.
    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    pub(super) fn drives_node(&self) -> bool {
        self.drive == Drive::Body && self.kind != BodyKind::Fixed
    }
}

impl Component<Space> for Body {}
