//! Reading and moving a node of a 3D scene.

use fanlight_render::{
    glam::{Quat, Vec3},
    internal::looking,
};

use super::{node::NodeIn, node_mut::NodeMutIn};
use crate::{
    scene::error::SceneError,
    spatial::space::{Coordinates, Space3d},
};

/// A read-only view of a node in a 3D scene.
pub type Node3d<'a> = NodeIn<'a, Space3d>;
/// A mutable view of a node in a 3D scene.
pub type NodeMut3d<'a> = NodeMutIn<'a, Space3d>;

impl Node3d<'_> {
    /// Returns the position of the node's origin, in its parent's space.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.transform().position
    }

    /// Returns the node's rotation relative to its parent.
    pub fn rotation(self) -> Quat {
        self.transform().rotation
    }

    /// Returns the node's scale along each of its own axes.
    pub fn scale(self) -> Vec3 {
        self.transform().scale
    }

    /// Returns the node's rotation in world space.
    pub fn world_rotation(self) -> Quat {
        Space3d::transform(&self.world_matrix(), &self.transform()).rotation
    }

    /// Returns the direction of the node's negative z axis in world space, as a unit vector.
    pub fn forward(self) -> Vec3 {
        self.world_matrix().transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z)
    }
}

impl NodeMut3d<'_> {
    /// Moves the node's origin to `position`, in its parent's space.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) -> &mut Self {
        self.scene.move_to(self.index, position);
        self
    }

    /// Moves the node's origin to `position`, in world space.
    ///
    /// # Errors
    /// If the parent's world transform cannot be inverted, because it has a scale of zero or is not finite.
    pub fn set_world_position(&mut self, position: Vec3) -> Result<&mut Self, SceneError> {
        Ok(self.set_position(self.world_to_parent()?.transform_point3(position)))
    }

    /// Moves the node by `offset`, in its parent's space.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) -> &mut Self {
        self.set_position(self.as_ref().position() + offset)
    }

    /// Sets the node's rotation relative to its parent.
    pub fn set_rotation(&mut self, rotation: Quat) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_rotation(rotation))
    }

    /// Rotates the node further by `turn`, about the axes of its parent's space.
    pub fn rotate(&mut self, turn: Quat) -> &mut Self {
        self.set_rotation((turn * self.as_ref().rotation()).normalize())
    }

    /// Turns the node so that its negative z axis points at `target`, in its parent's space, with y up.
    pub fn look_at(&mut self, target: Vec3) -> &mut Self {
        self.set_rotation(looking(target - self.as_ref().position(), Vec3::Y))
    }

    /// Sets the node's scale along each of its own axes. A negative factor mirrors.
    pub fn set_scale(&mut self, scale: Vec3) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_scale(scale))
    }
}
