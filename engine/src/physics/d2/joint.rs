//! The 2D joint's fields and kinds. The constructors and the checks are in `shared/joint.rs`.

use fanlight_render::glam::Vec2;

use crate::{
    data::{
        reflect,
        reflect::{Reader, Reflect, Value},
    },
    physics::kinds::Motor,
    scene::NodeRef,
};

/// The motion that a [`Joint`] allows between its two bodies.
///
/// ```
/// use fanlight::{JointKind, prelude::*};
///
/// # let frame = NodeId::default();
/// let mut joint = Joint::fixed(frame);
/// // Unlock a sliding door.
/// joint.kind = JointKind::Prismatic(Vec2::X);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum JointKind {
    /// A weld: the bodies cannot move relative to each other.
    Fixed,
    /// A hinge: the body rotates about the origin of the joint's node.
    Revolute,
    /// A slider: the body moves along this axis, which is in the space of the joint's node.
    Prismatic(Vec2),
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

/// A component that ties its node's [`Body`](super::Body) to another node's body, or to the world if that node has
/// none. A node's body is the nearest one on the node or an ancestor.
///
/// A joint acts at its node's origin, so put it on a child node to anchor it anywhere else. A rope or a spring leads
/// to the other node's origin. The other kinds hold the bodies as they are placed when both first exist, and limits
/// count from that placement. A joint does nothing while either node is destroyed or inactive.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// // A wheel that turns clockwise about a fixed axle.
/// let axle = scene.spawn_node(Vec2::ZERO);
/// let wheel = scene.spawn(Body::dynamic());
/// scene.attach(wheel, Fixture::new(Collider::circle(Vec2::ZERO, 16.0)));
/// scene.attach(wheel, Joint::revolute(axle).with_motor(3.0, f32::INFINITY));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Joint {
    /// The motion that the joint allows.
    pub kind: JointKind,
    /// The node at the joint's other end.
    pub other: NodeRef,
    /// The lower and upper limits of the joint's motion: in radians for a revolute joint, and in world units for a
    /// prismatic joint. `None` by default.
    pub limits: Option<[f32; 2]>,
    /// The motor that turns a revolute joint or slides a prismatic joint. `None` by default.
    pub motor: Option<Motor>,
    /// Whether the two bodies collide with each other. By default they do only on a rope or a spring.
    pub collides: bool,
    /// The angle or distance that a joint with limits has moved, so that a saved or cloned joint counts its limits
    /// from the same place.
    pub(super) travel: f32,
}

reflect!(Joint { kind, other, limits, motor, collides, travel }, blank: Self::fixed(NodeRef::default()));

impl Joint {
    pub(super) fn new(kind: JointKind, other: NodeRef) -> Self {
        Self { kind, other, limits: None, motor: None, collides: kind.is_slack(), travel: 0.0 }
    }
}

/// Answers the shared code's questions about ball joints, which a plane does not have.
impl Joint {
    pub(super) fn is_ball(&self) -> bool {
        false
    }

    pub(super) fn ball_cone(&self) -> Option<(Vec2, f32)> {
        None
    }

    pub(super) fn ball_swing(&self) -> f32 {
        0.0
    }

    pub(super) fn set_ball_swing(&mut self, _: f32) {}
}

/// A [`JointKind`] as scene files spell it. Files from version 0.1.0 may also say `Ball`, which in a plane is a hinge.
enum SavedJointKind {
    Fixed,
    Revolute,
    Ball,
    Prismatic(Vec2),
    Rope(f32),
    Spring { length: f32, hertz: f32, damping: f32 },
}

reflect!(enum SavedJointKind { Fixed, Revolute, Ball, Prismatic(axis), Rope(length), Spring { length, hertz, damping } });

impl Reflect for JointKind {
    fn to_value(&self) -> Value {
        let saved = match *self {
            Self::Fixed => SavedJointKind::Fixed,
            Self::Revolute => SavedJointKind::Revolute,
            Self::Prismatic(axis) => SavedJointKind::Prismatic(axis),
            Self::Rope(length) => SavedJointKind::Rope(length),
            Self::Spring { length, hertz, damping } => SavedJointKind::Spring { length, hertz, damping },
        };
        saved.to_value()
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        Ok(match SavedJointKind::from_value(value, reader)? {
            SavedJointKind::Fixed => Self::Fixed,
            SavedJointKind::Revolute | SavedJointKind::Ball => Self::Revolute,
            SavedJointKind::Prismatic(axis) => Self::Prismatic(axis),
            SavedJointKind::Rope(length) => Self::Rope(length),
            SavedJointKind::Spring { length, hertz, damping } => Self::Spring { length, hertz, damping },
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_ball_joint_is_read_as_a_hinge() {
        let saved = Value::Record(vec![("kind".into(), Value::Variant("Ball".into(), None))]);
        assert_eq!(saved.get::<Joint>().map(|joint| joint.kind), Some(JointKind::Revolute));
    }

    #[test]
    fn every_kind_is_read_as_it_was_written() {
        let spring = JointKind::Spring { length: 1.0, hertz: 2.0, damping: 0.5 };
        let slider = JointKind::Prismatic(Vec2::Y);
        for kind in [JointKind::Fixed, JointKind::Revolute, slider, JointKind::Rope(3.0), spring] {
            assert_eq!(kind.to_value().get(), Some(kind));
        }
    }
}
