use super::dimension::{Space, Spin, Vector};
use crate::{
    data::reflect,
    physics::kinds::Motor,
    scene::{Component, NodeRef},
};

/// How a [`Joint`] lets its body move against the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// It turns about the joint's origin. In 3D, that is about the z axis of the joint's node.
    Revolute,
    /// It turns every way about the joint's origin, within the joint's cone and limits. In 2D it is the same as `Revolute`.
    Ball,
    /// It slides along this axis of the joint's node.
    Prismatic(Vector),
    /// The two origins stay within this distance.
    Rope(f32),
    /// The two origins are drawn to a distance.
    Spring {
        /// The distance.
        length: f32,
        /// How many times a second it swings, whatever hangs from it.
        hertz: f32,
        /// From 0, which swings for ever, to 1, which just stops overshooting.
        damping: f32,
    },
}

/// Ties the [`Body`](super::Body) that its node is part of to the one that another node is part of, or else to
/// the world.
///
/// It acts at its node's origin, so give it a child node to put it anywhere else. A rope or a spring leads to the
/// other node's origin. The rest hold the bodies as they are when both are first there, and limits count from that.
/// It does nothing while either node is gone or inactive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Joint {
    /// How it lets its body move.
    pub kind: JointKind,
    /// What it leads to.
    pub other: NodeRef,
    /// The least and the most that a revolute joint turns or a ball joint twists, in radians, or that a prismatic one slides.
    pub limits: Option<[f32; 2]>,
    /// For a ball joint in 3D: an axis of the joint's node, and how far that axis can swing from where it began, in radians.
    pub cone: Option<(Vector, f32)>,
    /// What turns a revolute joint, twists a ball joint or slides a prismatic one.
    pub motor: Option<Motor>,
    /// Whether the two bodies bump into each other. By default they do only on a rope or a spring.
    pub collides: bool,
    /// How far one with limits has turned or slid, so that a saved or cloned one counts them from the same place.
    pub(super) travel: f32,
    /// The same for the swing of a ball joint, as a rotation vector in the joint's frame.
    pub(super) swing: Spin,
}

reflect!(enum JointKind { Fixed, Revolute, Ball, Prismatic(axis), Rope(length), Spring { length, hertz, damping } });
reflect!(Joint { kind, other, limits, motor, collides, travel, cone, swing }, blank: Self::fixed(NodeRef::default()));

impl Joint {
    /// A weld.
    pub fn fixed(other: impl Into<NodeRef>) -> Self {
        Self::new(JointKind::Fixed, other.into())
    }

    /// A hinge or an axle.
    pub fn revolute(other: impl Into<NodeRef>) -> Self {
        Self::new(JointKind::Revolute, other.into())
    }

    /// A rail along `axis`.
    pub fn prismatic(other: impl Into<NodeRef>, axis: Vector) -> Self {
        Self::new(JointKind::Prismatic(axis), other.into())
    }

    /// A rope of this length.
    pub fn rope(other: impl Into<NodeRef>, length: f32) -> Self {
        Self::new(JointKind::Rope(length), other.into())
    }

    /// A [spring](JointKind::Spring).
    pub fn spring(other: impl Into<NodeRef>, length: f32, hertz: f32, damping: f32) -> Self {
        Self::new(JointKind::Spring { length, hertz, damping }, other.into())
    }

    pub(super) fn new(kind: JointKind, other: NodeRef) -> Self {
        Self {
            kind,
            other,
            limits: None,
            cone: None,
            motor: None,
            collides: kind.is_slack(),
            travel: 0.0,
            swing: Spin::default(),
        }
    }

    /// With these [`limits`](Self::limits).
    #[must_use]
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// With a [`Motor`].
    #[must_use]
    pub fn with_motor(self, speed: f32, strength: f32) -> Self {
        Self { motor: Some(Motor { speed, strength }), ..self }
    }
}

impl Joint {
    /// Why it cannot act, if it cannot.
    pub(super) fn fault(&self) -> Option<&'static str> {
        let is_axis = |axis: Vector| (axis.length().recip() + axis.length()).is_finite();
        let is_finite = match self.kind {
            JointKind::Fixed | JointKind::Revolute | JointKind::Ball => true,
            JointKind::Prismatic(axis) => is_axis(axis),
            JointKind::Rope(length) => length.is_finite(),
            JointKind::Spring { length, hertz, damping } => (length + hertz + damping).is_finite(),
        };
        if !is_finite {
            Some("its kind has a number that is not finite, or an axis of no length")
        } else if !self.limits.is_none_or(|[least, most]| least <= most) {
            Some("its first limit must be no greater than its second")
        } else if !self.cone.is_none_or(|(axis, angle)| is_axis(axis) && angle >= 0.0) {
            Some("its cone needs an axis of some length, and an angle that is not negative")
        } else if !self.motor.is_none_or(|motor| motor.speed.is_finite() && motor.strength >= 0.0) {
            Some("its motor needs a finite speed, and a strength that is not negative")
        } else {
            None
        }
    }

    /// Why one of its settings does nothing, if one does.
    pub(super) fn unused_setting(&self) -> Option<&'static str> {
        let has_axis = matches!(self.kind, JointKind::Revolute | JointKind::Ball | JointKind::Prismatic(_));
        if !has_axis && (self.limits.is_some() || self.motor.is_some()) {
            Some("only a revolute, a prismatic or a ball joint takes limits or a motor")
        } else if self.cone.is_some() && !self.can_swing() {
            Some("only a ball joint in 3D takes a cone")
        } else {
            None
        }
    }

    pub(super) fn can_swing(&self) -> bool {
        self.kind == JointKind::Ball && Vector::AXES.len() == 3
    }

    /// Whether its limits are angles.
    pub(super) fn turns(&self) -> bool {
        matches!(self.kind, JointKind::Revolute | JointKind::Ball)
    }

    /// How far the axis of a ball joint can swing, if there is a limit to that.
    pub(super) fn most_swing(&self) -> Option<f32> {
        let from_limits = self.limits.map(|[least, most]| least.abs().max(most.abs()));
        self.cone.map(|(_, angle)| angle).or(from_limits).filter(|_| self.can_swing())
    }
}

impl JointKind {
    /// Whether it leads from one point to another.
    pub(super) fn is_slack(self) -> bool {
        matches!(self, Self::Rope(_) | Self::Spring { .. })
    }
}

impl Component<Space> for Joint {}
