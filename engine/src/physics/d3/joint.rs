//! The 3D joint's fields and kinds, and the ball joint. The other constructors and the checks are in
//! `shared/joint.rs`.

use fanlight_render::glam::Vec3;

use crate::{data::reflect, physics::kinds::Motor, scene::NodeRef};

/// The motion that a [`Joint3d`](Joint) allows between its two bodies.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let frame = NodeId::default();
/// let mut joint = Joint3d::fixed(frame);
/// // Unlock a sliding door.
/// joint.kind = JointKind3d::Prismatic(Vec3::X);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum JointKind {
    /// A weld: the bodies cannot move relative to each other.
    Fixed,
    /// A hinge: the body rotates about the z axis of the joint's node.
    Revolute,
    /// A ball and socket: the body rotates freely about the origin of the joint's node, within the joint's cone and
    /// limits.
    Ball,
    /// A slider: the body moves along this axis, which is in the space of the joint's node.
    Prismatic(Vec3),
    /// A rope: the origins of the two nodes stay within this distance, in world units.
    Rope(f32),
    /// A spring that pulls or pushes the origins of the two nodes toward a set distance.
    Spring {
        /// The spring's length at rest, in world units.
        length: f32,
        /// The number of oscillations a second, whatever mass hangs from the spring.
        hertz: f32,
        /// The damping ratio: 0 oscillates forever, and 1 is just enough to stop overshooting.
        damping: f32,
    },
}

/// A component that ties its node's [`Body3d`](super::Body) to another node's body, or to the world if that node has
/// none. A node's body is the nearest one on the node or an ancestor.
///
/// A joint acts at its node's origin, so put it on a child node to anchor it anywhere else. A rope or a spring leads
/// to the other node's origin. The other kinds hold the bodies as they are placed when both first exist, and limits
/// count from that placement. A joint does nothing while either node is destroyed or inactive.
///
/// ```
/// use fanlight::{d3::*, prelude::*};
///
/// # let mut test = fanlight::testing::Headless3d::default();
/// # let scene = &mut test.game_mut().scene;
/// // An arm along x that hangs from a fixed shoulder.
/// let shoulder = scene.spawn_node(Vec3::ZERO);
/// let arm = scene.spawn(Body3d::dynamic());
/// scene.attach(arm, Fixture3d::new(Collider3d::capsule(Vec3::ZERO, Vec3::X, 0.1)));
/// scene.attach(arm, Joint3d::ball(shoulder).with_cone(Vec3::X, 0.8).with_limits(-0.3, 0.3));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Joint {
    /// The motion that the joint allows.
    pub kind: JointKind,
    /// The node at the joint's other end.
    pub other: NodeRef,
    /// The lower and upper limits of the joint's motion: in radians for a revolute joint's angle or a ball joint's
    /// twist, and in world units for a prismatic joint. `None` by default.
    pub limits: Option<[f32; 2]>,
    /// A ball joint's swing limit: an axis in the space of the joint's node, and the angle in radians by which that
    /// axis can swing from where it began. `None` by default.
    pub cone: Option<(Vec3, f32)>,
    /// The motor that turns a revolute joint, twists a ball joint or slides a prismatic joint. `None` by default.
    pub motor: Option<Motor>,
    /// Whether the two bodies collide with each other. By default they do only on a rope or a spring.
    pub collides: bool,
    /// The angle or distance that a joint with limits has moved, so that a saved or cloned joint counts its limits
    /// from the same place.
    pub(super) travel: f32,
    /// The swing of a ball joint so far, as a rotation vector in the joint's frame. It is kept for the same reason as
    /// `travel`.
    pub(super) swing: Vec3,
}

reflect!(enum JointKind { Fixed, Revolute, Ball, Prismatic(axis), Rope(length), Spring { length, hertz, damping } });
reflect!(Joint { kind, other, limits, motor, collides, travel, cone, swing }, blank: Self::fixed(NodeRef::default()));

impl Joint {
    /// Creates a ball-and-socket joint to `other`. Its axis is the z axis of its node, unless
    /// [`with_cone`](Self::with_cone) gives another.
    ///
    /// The joint's [`limits`](Self::limits) bound the twist about its axis, and the motor drives the twist. With
    /// limits and no cone, the axis swings no further than the wider of the two limits.
    pub fn ball(other: impl Into<NodeRef>) -> Self {
        Self::new(JointKind::Ball, other.into())
    }

    /// Returns the ball joint with a [`cone`](Self::cone) that lets `axis` swing by at most `angle` radians.
    #[must_use]
    pub fn with_cone(self, axis: Vec3, angle: f32) -> Self {
        Self { cone: Some((axis, angle)), ..self }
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
            swing: Vec3::ZERO,
        }
    }
}

/// Answers the shared code's questions about ball joints. It cannot name their variant or fields, which 2D lacks.
impl Joint {
    pub(super) fn is_ball(&self) -> bool {
        self.kind == JointKind::Ball
    }

    pub(super) fn ball_cone(&self) -> Option<(Vec3, f32)> {
        self.cone
    }

    pub(super) fn ball_swing(&self) -> Vec3 {
        self.swing
    }

    pub(super) fn set_ball_swing(&mut self, swing: Vec3) {
        self.swing = swing;
    }
}
