//! What is the same in any number of dimensions.

use crate::data::reflect;

/// What can move a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Gravity, forces, joints and whatever it meets.
    Dynamic,
    /// Only the game. It shoves dynamic bodies aside, and carries what stands on it.
    Kinematic,
    /// Nothing. If its node is moved, it jumps there.
    Fixed,
}

/// Which of a body and its node follows the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// The body moves the node. It lives in the world, and stays behind when an ancestor moves. If the node itself
    /// is moved, or an ancestor teleports, the body jumps there and keeps its velocity.
    Body,
    /// The node moves the body, which takes whatever velocity gets it there in one tick, unless the node has
    /// teleported. A dynamic body can be held back on the way.
    Node,
}

reflect!(
    enum BodyKind {
        Dynamic,
        Kinematic,
        Fixed,
    }
);
reflect!(
    enum Drive {
        Body,
        Node,
    }
);
/// Drives a revolute or a prismatic joint.
///
/// A revolute one holds its speed best for a body that reaches its hinge, as a wheel or a door does. Whatever its
/// strength, it cannot lift a small body that is several times its own size away.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// In radians a second, or in units a second along the axis.
    pub speed: f32,
    /// The most torque or force that it uses. It may be infinite.
    pub strength: f32,
}

impl Motor {
    /// With this [`speed`](Self::speed) and [`strength`](Self::strength).
    pub const fn new(speed: f32, strength: f32) -> Self {
        Self { speed, strength }
    }
}

reflect!(Motor { speed, strength }, blank: Self { speed: 0.0, strength: f32::INFINITY });

/// How much a simulation holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhysicsCounts {
    /// Bodies.
    pub bodies: usize,
    /// Those of them that are neither fixed nor asleep.
    pub awake: usize,
    /// Fixtures.
    pub fixtures: usize,
    /// Joints.
    pub joints: usize,
}
