use super::dimension::{Space, Spin, Vector};
use crate::{
    data::reflect,
    physics::kinds::{BodyKind, Drive},
    scene::Component,
};

/// Makes its node a rigid body. Its shape and mass are those of the fixtures on the node and below.
///
/// Every field can be changed at any time, and takes effect in the next step. One that is not finite is ignored.
/// A body that stays under 0.02 meters a second falls asleep until something disturbs it, and then costs nothing. A node has one at
/// most: any other does nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// What can move it.
    pub kind: BodyKind,
    /// Whether it drives its node, or the node drives it.
    pub drive: Drive,
    /// In world units a second.
    pub velocity: Vector,
    /// In radians a second: clockwise in 2D, and about the axis that it points along in 3D. It turns by an eighth of a circle in a tick at most: 47 at 60 ticks a second.
    pub spin: Spin,
    /// How quickly it slows down: in about `1 / drag` seconds it loses 63% of its speed.
    pub drag: f32,
    /// The same for its spin.
    pub spin_drag: f32,
    /// Multiplies the scene's gravity.
    pub gravity_scale: f32,
    /// Whether forces can turn it. Its node can be turned regardless.
    pub can_turn: bool,
    /// Whether it is kept from passing through moving bodies, other bullets aside, however fast it goes. That takes more
    /// time. No body passes through what is fixed.
    pub is_bullet: bool,
    pub(super) pushes: Vec<Push>,
    pub(super) mass: f32,
    pub(super) is_asleep: bool,
}

/// What waits for the next step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Push {
    /// At a world point, or else at the center of mass.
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
reflect!(Body { kind, drive, velocity, spin, drag, spin_drag, gravity_scale, can_turn, is_bullet, pushes }, blank: Self::dynamic());

impl Body {
    /// One that falls and is pushed about, and drives its node.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic, Drive::Body)
    }

    /// One that its node drives, such as a lift. With [`Drive::Body`] it keeps to its own velocity instead.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic, Drive::Node)
    }

    /// One that stays where its node is.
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
            pushes: Vec::new(),
            mass: 0.0,
            is_asleep: false,
        }
    }

    /// With this [`drive`](Self::drive).
    #[must_use]
    pub fn with_drive(self, drive: Drive) -> Self {
        Self { drive, ..self }
    }

    /// With this [`velocity`](Self::velocity).
    #[must_use]
    pub fn with_velocity(self, velocity: Vector) -> Self {
        Self { velocity, ..self }
    }

    /// With this [`spin`](Self::spin).
    #[must_use]
    pub fn with_spin(self, spin: Spin) -> Self {
        Self { spin, ..self }
    }

    /// With this [`drag`](Self::drag) and [`spin_drag`](Self::spin_drag).
    #[must_use]
    pub fn with_drag(self, drag: f32, spin_drag: f32) -> Self {
        Self { drag, spin_drag, ..self }
    }

    /// With this [`gravity_scale`](Self::gravity_scale).
    #[must_use]
    pub fn with_gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// One that [forces cannot turn](Self::can_turn).
    #[must_use]
    pub fn without_turning(self) -> Self {
        Self { can_turn: false, ..self }
    }

    /// One that [`is_bullet`](Self::is_bullet).
    #[must_use]
    pub fn bullet(self) -> Self {
        Self { is_bullet: true, ..self }
    }

    /// Strikes it at its center of mass, so that its velocity changes by `impulse / mass` in the next step.
    pub fn apply_impulse(&mut self, impulse: Vector) {
        self.pushes.push(Push::Impulse(impulse, None));
    }

    /// Strikes it at a point of the world, which also sets it spinning.
    pub fn apply_impulse_at(&mut self, impulse: Vector, point: Vector) {
        self.pushes.push(Push::Impulse(impulse, Some(point)));
    }

    /// Pushes it for one tick.
    pub fn apply_force(&mut self, force: Vector) {
        self.pushes.push(Push::Force(force));
    }

    /// Twists it, as [`spin`](Self::spin) turns, for one tick.
    pub fn apply_torque(&mut self, torque: Spin) {
        self.pushes.push(Push::Torque(torque));
    }

    /// Its mass in the last step, or 0 before the first. It is 1 if its fixtures weigh nothing.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// Whether it had come to rest by the last step.
    pub fn is_asleep(&self) -> bool {
        self.is_asleep
    }

    pub(super) fn drives_node(&self) -> bool {
        self.drive == Drive::Body && self.kind != BodyKind::Fixed
    }
}

impl Component<Space> for Body {}
