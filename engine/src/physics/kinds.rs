//! The public types that are the same in 2D and 3D.

use crate::data::reflect;

/// The kind of a rigid body, which decides what can move it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum BodyKind {
    /// A body that is moved by gravity, forces, joints and collisions.
    Dynamic,
    /// A body that only the game moves. It pushes dynamic bodies aside, and carries what stands on it.
    Kinematic,
    /// A body that nothing pushes. If its node is moved, the body jumps there.
    Fixed,
}

/// The choice of whether a body moves its node, or the node moves the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum Drive {
    /// The body moves the node. The body lives in world space, and stays behind when an ancestor moves. If the node
    /// itself is moved, or an ancestor teleports, the body jumps there and keeps its velocity.
    Body,
    /// The node moves the body, which takes whatever velocity brings it to the node in one tick, unless the node has
    /// teleported. Obstacles can hold a dynamic body back on the way.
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

/// A motor that turns or slides a joint at a set speed.
///
/// On a revolute joint, a motor holds its speed best for a body that reaches its hinge, as a wheel or a door does.
/// Whatever its strength, it cannot lift a small body that is several times its own size away from the hinge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Motor {
    /// The target speed: in radians a second for a joint that rotates, or in world units a second along the axis of a
    /// prismatic joint.
    pub speed: f32,
    /// The greatest torque or force that the motor applies. It may be infinite.
    pub strength: f32,
}

impl Motor {
    /// Creates a motor with this [`speed`](Self::speed) and [`strength`](Self::strength).
    pub const fn new(speed: f32, strength: f32) -> Self {
        Self { speed, strength }
    }
}

reflect!(Motor { speed, strength }, blank: Self { speed: 0.0, strength: f32::INFINITY });

/// The numbers of bodies, fixtures and joints in a scene's physics simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PhysicsCounts {
    /// The number of bodies.
    pub bodies: usize,
    /// The number of bodies that are neither fixed nor asleep.
    pub awake: usize,
    /// The number of fixtures, with a body or without.
    pub fixtures: usize,
    /// The number of joints that are acting.
    pub joints: usize,
}
