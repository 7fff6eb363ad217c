//! The constructors and checks of [`Joint`], whose fields each dimension defines.

use super::{
    Joint, JointKind,
    dimension::{Space, Vector},
};
use crate::{
    physics::kinds::Motor,
    scene::{Component, NodeRef},
};

impl Joint {
    /// Creates a joint that welds its body to `other`.
    pub fn fixed(other: impl Into<NodeRef>) -> Self {
        Self::new(JointKind::Fixed, other.into())
    }

    /// Creates a [hinge or axle](JointKind::Revolute) between its body and `other`.
    pub fn revolute(other: impl Into<NodeRef>) -> Self {
        Self::new(JointKind::Revolute, other.into())
    }

    /// Creates a slider that lets its body move only along `axis` relative to `other`. The axis is in the space of the
    /// joint's node.
    pub fn prismatic(other: impl Into<NodeRef>, axis: Vector) -> Self {
        Self::new(JointKind::Prismatic(axis), other.into())
    }

    /// Creates a rope to `other` that is `length` world units long.
    pub fn rope(other: impl Into<NodeRef>, length: f32) -> Self {
        Self::new(JointKind::Rope(length), other.into())
    }

    /// Creates a [spring](JointKind::Spring) to `other`, with a rest length in world units, a frequency and a damping
    /// ratio.
    pub fn spring(other: impl Into<NodeRef>, length: f32, hertz: f32, damping: f32) -> Self {
        Self::new(JointKind::Spring { length, hertz, damping }, other.into())
    }

    /// Returns the joint with these [`limits`](Self::limits): in radians if it rotates, or in world units if it slides.
    #[must_use]
    pub fn with_limits(self, least: f32, most: f32) -> Self {
        Self { limits: Some([least, most]), ..self }
    }

    /// Returns the joint with a [`Motor`] of this target speed and greatest torque or force.
    #[must_use]
    pub fn with_motor(self, speed: f32, strength: f32) -> Self {
        Self { motor: Some(Motor { speed, strength }), ..self }
    }
}

impl Joint {
    /// Returns the reason why the joint cannot act, if it has an invalid setting.
    pub(super) fn fault(&self) -> Option<&'static str> {
        // The sum is infinite if the length is zero, or too small or too large to normalize.
        let is_axis = |axis: Vector| (axis.length().recip() + axis.length()).is_finite();
        let is_finite = match self.kind {
            JointKind::Prismatic(axis) => is_axis(axis),
            JointKind::Rope(length) => length.is_finite(),
            JointKind::Spring { length, hertz, damping } => (length + hertz + damping).is_finite(),
            _ => true,
        };

        if !is_finite {
            Some("its kind has a number that is not finite, or an axis of no length")
        } else if !self.limits.is_none_or(|[least, most]| least <= most) {
            Some("its first limit must be no greater than its second")
        } else if !self.ball_cone().is_none_or(|(axis, angle)| is_axis(axis) && angle >= 0.0) {
            Some("its cone needs an axis of some length, and an angle that is not negative")
        } else if !self.motor.is_none_or(|motor| motor.speed.is_finite() && motor.strength >= 0.0) {
            Some("its motor needs a finite speed, and a strength that is not negative")
        } else {
            None
        }
    }

    /// Returns the reason why one of the joint's settings has no effect, if one has none.
    pub(super) fn unused_setting(&self) -> Option<&'static str> {
        let has_axis = self.turns() || matches!(self.kind, JointKind::Prismatic(_));
        if !has_axis && (self.limits.is_some() || self.motor.is_some()) {
            Some("only a revolute, a prismatic or a ball joint takes limits or a motor")
        } else if self.ball_cone().is_some() && !self.is_ball() {
            Some("only a ball joint in 3D takes a cone")
        } else {
            None
        }
    }

    /// Whether the joint rotates, so that its limits are angles.
    pub(super) fn turns(&self) -> bool {
        self.kind == JointKind::Revolute || self.is_ball()
    }

    /// Returns the angle by which the axis of a ball joint can swing, if that is limited.
    pub(super) fn most_swing(&self) -> Option<f32> {
        let from_limits = self.limits.map(|[least, most]| least.abs().max(most.abs()));
        self.ball_cone().map(|(_, angle)| angle).or(from_limits).filter(|_| self.is_ball())
    }
}

impl JointKind {
    /// Whether the joint only constrains the distance between two points, as a rope or a spring does.
    pub(in crate::physics) fn is_slack(self) -> bool {
        matches!(self, Self::Rope(_) | Self::Spring { .. })
    }
}

impl Component<Space> for Joint {}
