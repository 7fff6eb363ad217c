//! Changing a node.

use std::{any::Any, fmt};

use fanlight_render::{Layers, glam::Vec2};

use super::{node::NodeIn, node_data::Settings};
use crate::{
    scene::{SceneIn, error::SceneError, visibility::detail::LevelOfDetail},
    spatial::space::{Space, Space2d},
};

/// A node of a 2D scene, to change.
pub type NodeMut<'a> = NodeMutIn<'a, Space2d>;

/// A node, to change.
pub struct NodeMutIn<'a, S: Space> {
    pub(in crate::scene) scene: &'a mut SceneIn<S>,
    pub(in crate::scene) index: u32,
}

impl<'a, S: Space> NodeMutIn<'a, S> {
    /// The same node, to read.
    #[inline]
    pub fn as_ref(&self) -> NodeIn<'_, S> {
        NodeIn { scene: self.scene, index: self.index }
    }

    /// As [`Node::get`](NodeIn::get), to change. This wakes the object.
    pub fn get_mut<T: ?Sized + Any>(self) -> Option<&'a mut T> {
        let object = self.as_ref().objects().find(|&object| self.scene.get_as::<T>(object).is_some())?;
        self.scene.get_as_mut(object)
    }

    /// Names it, or with the empty string takes its name away.
    pub fn set_name(&mut self, name: &str) -> &mut Self {
        self.scene.nodes[self.index].has_extras = true;
        self.scene.names.set(self.index, name);
        self
    }

    /// Tags it, or with the empty string takes its tag away.
    pub fn set_tag(&mut self, tag: &str) -> &mut Self {
        self.scene.nodes[self.index].has_extras = true;
        self.scene.tags.set(self.index, tag);
        self
    }

    /// With `false`, it and all below it are left out of scene files and clones: for what code makes again anyway.
    pub fn set_saved(&mut self, saved: bool) -> &mut Self {
        self.scene.nodes[self.index].saved = saved;
        self
    }

    /// With `false`, every view draws this node's objects wherever their bounds are: for what paints in
    /// screen space, or has no edge. Its children do not inherit this.
    pub fn set_culled(&mut self, culled: bool) -> &mut Self {
        self.scene.nodes[self.index].culled = culled;
        self.scene.for_slots_on(self.index, |scene, slot| {
            scene.row_mut(slot).culled = culled;
            scene.wake_slot(slot);
        });
        self
    }
}

/// # Its transform
///
/// Moving a node wakes the objects on it and below it.
impl<S: Space> NodeMutIn<'_, S> {
    /// Places it in its parent's space. Frames between this tick and the next show it on its way.
    #[inline]
    pub fn set_transform(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.scene.place(self.index, transform.into(), false);
        self
    }

    /// Places it with no frames in between. A view that follows it cuts to it.
    pub fn teleport(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.scene.place(self.index, transform.into(), true);
        self
    }

    /// Gives it whatever local transform makes `world` its world matrix.
    ///
    /// # Errors
    /// If its parent's transform cannot be undone.
    pub fn set_world_matrix(&mut self, world: S::Matrix) -> Result<&mut Self, SceneError> {
        let local = S::compose(&self.world_to_parent()?, &world);
        Ok(self.set_transform(S::transform(&local, &self.as_ref().transform())))
    }

    pub(in crate::scene) fn world_to_parent(&self) -> Result<S::Matrix, SceneError> {
        S::invert(&self.scene.world_matrix(self.scene.tree.parent(self.index))).ok_or(SceneError::FlatParent)
    }
}

impl NodeMut<'_> {
    /// Moves its origin to `position`, in its parent's space.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) -> &mut Self {
        self.scene.move_to(self.index, position);
        self
    }

    /// Moves its origin to a point of the world.
    ///
    /// # Errors
    /// If its parent's transform cannot be undone.
    pub fn set_world_position(&mut self, position: Vec2) -> Result<&mut Self, SceneError> {
        Ok(self.set_position(self.world_to_parent()?.transform_point2(position)))
    }

    /// Moves it by `offset`, in its parent's space.
    #[inline]
    pub fn translate(&mut self, offset: Vec2) -> &mut Self {
        self.set_position(self.as_ref().position() + offset)
    }

    /// Turns it to `rotation`, in clockwise radians from its parent.
    pub fn set_rotation(&mut self, rotation: f32) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_rotation(rotation))
    }

    /// Turns it clockwise by `angle` radians.
    pub fn rotate(&mut self, angle: f32) -> &mut Self {
        self.set_rotation(self.as_ref().rotation() + angle)
    }

    /// Makes its subtree scroll `factor` times as fast as the world in each view: less for what is far
    /// off, and zero for a sky. It is in its true place for a camera on the world's origin. With `None` it
    /// takes its parent's factor.
    ///
    /// This changes only drawing and picking. Each different factor costs every view one more search.
    ///
    /// # Panics
    /// If `factor` is not finite.
    pub fn set_parallax(&mut self, factor: impl Into<Option<Vec2>>) -> &mut Self {
        self.scene.nodes[self.index].has_extras = true;
        match factor.into() {
            Some(factor) => {
                assert!(factor.is_finite(), "a parallax factor of {factor} is not finite");
                // Adding zero makes the two zeros one factor.
                self.scene.parallax.insert(self.index, factor + 0.0)
            }
            None => self.scene.parallax.remove(&self.index),
        };
        self.change(|_| {})
    }

    /// Scales it along its own axes. A negative factor mirrors.
    pub fn set_scale(&mut self, scale: Vec2) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_scale(scale))
    }
}

/// # Settings that its subtree inherits
impl<S: Space> NodeMutIn<'_, S> {
    /// With `false`, it is not drawn. It is still updated, and found by queries.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.change(|local| local.visible = visible)
    }

    /// With `false`, it is at once neither updated, drawn nor found by queries. It comes back awake, at the
    /// end of the tick that makes it active again.
    pub fn set_active(&mut self, active: bool) -> &mut Self {
        self.change(|local| local.active = active)
    }

    /// Only views that see one of these layers draw it. With `None` it takes its parent's.
    pub fn set_layers(&mut self, layers: impl Into<Option<Layers>>) -> &mut Self {
        let layers = layers.into();
        self.change(|local| {
            (local.has_layers, local.layers) = (layers.is_some(), layers.unwrap_or(Layers::DEFAULT))
        })
    }

    /// Sets its depth relative to its parent. Higher is painted later.
    pub fn set_z(&mut self, z: i16) -> &mut Self {
        self.change(|local| local.z = z)
    }

    /// With `true`, the objects of its subtree that share a z are painted from the top of the world down,
    /// so that what stands lower covers what stands higher.
    pub fn set_y_sort(&mut self, y_sort: bool) -> &mut Self {
        self.change(|local| local.y_sort = y_sort)
    }

    /// Makes each view draw one of its children, or with `None` all of them.
    pub fn set_level_of_detail(&mut self, detail: impl Into<Option<LevelOfDetail>>) -> &mut Self {
        let scene = &mut *self.scene;
        scene.nodes[self.index].has_extras = true;
        match detail.into() {
            Some(detail) => scene.details.insert(self.index, detail),
            None => scene.details.remove(&self.index),
        };
        for child in scene.tree.children(self.index).collect::<Vec<_>>() {
            scene.inherit(child);
        }
        self
    }

    fn change(&mut self, edit: impl FnOnce(&mut Settings)) -> &mut Self {
        edit(&mut self.scene.nodes[self.index].local);
        self.scene.inherit(self.index);
        self
    }
}

impl<S: Space> fmt::Debug for NodeMutIn<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}
