use super::dimension::{Space, Vector};
use crate::{Component, NodeRef, physics::Motor, reflect};

/// How a [`Joint`] lets its body move against the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum JointKind {
    /// Not at all.
    Fixed,
    /// It turns about the joint's origin. In 3D, that is about the z axis of the joint's node.
    Revolute,
    /// It turns every way about the joint's origin, with no limits and no motor.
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
    /// The least and the most that a revolute joint turns, in radians, or that a prismatic one slides. A revolute one's
    /// hold only if they are less than a whole turn apart.
    pub limits: Option<[f32; 2]>,
    /// What drives a revolute or a prismatic joint.
    pub motor: Option<Motor>,
    /// Whether the two bodies bump into each other. By default they do only on a rope or a spring.
    pub collides: bool,
    /// How far one with limits has turned or slid, so that a saved or cloned one counts them from the same place.
    pub(super) travel: f32,
}

reflect!(enum JointKind { Fixed, Revolute, Ball, Prismatic(axis), Rope(length), Spring { length, hertz, damping } });
reflect!(Joint { kind, other, limits, motor, collides, travel }, blank: Self::fixed(NodeRef::default()));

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
        Self { kind, other, limits: None, motor: None, collides: kind.is_slack(), travel: 0.0 }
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

impl JointKind {
    /// Whether it leads from one point to another.
    pub(super) fn is_slack(self) -> bool {
        matches!(self, Self::Rope(_) | Self::Spring { .. })
    }
}

impl Component<Space> for Joint {}
