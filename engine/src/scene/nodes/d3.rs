//! Reading and moving a node of a 3D scene.

use fanlight_render::{
    d3::looking,
    glam::{Quat, Vec3},
};

use super::{node::NodeIn, node_mut::NodeMutIn};
use crate::spatial::space::{Coordinates, Space3d};

/// A node of a 3D scene, to read.
pub type Node3d<'a> = NodeIn<'a, Space3d>;
/// A node of a 3D scene, to change.
pub type NodeMut3d<'a> = NodeMutIn<'a, Space3d>;

impl Node3d<'_> {
    /// Where its origin is, in its parent's space.
    #[inline]
    pub fn position(self) -> Vec3 {
        self.transform().position
    }

    /// How it is turned from its parent.
    pub fn rotation(self) -> Quat {
        self.transform().rotation
    }

    /// Its scale along each of its own axes.
    pub fn scale(self) -> Vec3 {
        self.transform().scale
    }

    /// How it is turned in the world.
    pub fn world_rotation(self) -> Quat {
        Space3d::transform(&self.world_matrix(), &self.transform()).rotation
    }

    /// The way that its negative z axis points in the world, of length 1.
    pub fn forward(self) -> Vec3 {
        self.world_matrix().transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Z)
    }
}

impl NodeMut3d<'_> {
    /// Moves its origin to `position`, in its parent's space.
    #[inline]
    pub fn set_position(&mut self, position: Vec3) -> &mut Self {
        self.scene.move_to(self.index, position);
        self
    }

    /// Moves its origin to a point of the world.
    ///
    /// # Errors
    /// If its parent's transform cannot be undone.
    pub fn set_world_position(
        &mut self,
        position: Vec3,
    ) -> Result<&mut Self, crate::scene::error::SceneError> {
        Ok(self.set_position(self.world_to_parent()?.transform_point3(position)))
    }

    /// Moves it by `offset`, in its parent's space.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) -> &mut Self {
        self.set_position(self.as_ref().position() + offset)
    }

    /// Turns it to `rotation` from its parent.
    pub fn set_rotation(&mut self, rotation: Quat) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_rotation(rotation))
    }

    /// Turns it further, about axes of its parent's space.
    pub fn rotate(&mut self, turn: Quat) -> &mut Self {
        self.set_rotation((turn * self.as_ref().rotation()).normalize())
    }

    /// Stands it upright, with its negative z axis toward a point of its parent's space.
    pub fn look_at(&mut self, target: Vec3) -> &mut Self {
        self.set_rotation(looking(target - self.as_ref().position(), Vec3::Y))
    }

    /// Sets its scale along each of its own axes. A negative factor mirrors.
    pub fn set_scale(&mut self, scale: Vec3) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_scale(scale))
    }
}
