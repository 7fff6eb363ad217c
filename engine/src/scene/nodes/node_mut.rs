//! Changing a node.

use std::{any::Any, fmt};

use fanlight_render::{Layers, glam::Vec2};

use super::{detail::LevelOfDetail, node::NodeIn, node_data::Settings};
use crate::{
    scene::{SceneIn, error::SceneError},
    spatial::space::{Space, Space2d},
};

/// A mutable view of a node in a 2D scene. Its setters can be chained.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let tank = scene.spawn_node(Vec2::ZERO);
/// scene.node_mut(tank).unwrap().set_name("tank").set_z(2).translate(vec2(8.0, 0.0));
///
/// assert_eq!(scene.named("tank").unwrap().position(), vec2(8.0, 0.0));
/// ```
pub type NodeMut<'a> = NodeMutIn<'a, Space2d>;

/// A mutable view of a node, which [`Scene::node_mut`](SceneIn::node_mut) returns. Games name it as [`NodeMut`], which
/// has an example, or as `NodeMut3d`.
pub struct NodeMutIn<'a, S: Space> {
    pub(in crate::scene) scene: &'a mut SceneIn<S>,
    pub(in crate::scene) index: u32,
}

impl<'a, S: Space> NodeMutIn<'a, S> {
    /// Returns a read-only view of the node, which has the getters.
    #[inline]
    pub fn as_ref(&self) -> NodeIn<'_, S> {
        NodeIn { scene: self.scene, index: self.index }
    }

    /// Returns the first `T` on the node mutably, and wakes its object. The `T` is an object of that type, or a trait
    /// or part that an object [offers](crate::scene::Registration::offer).
    pub fn get_mut<T: ?Sized + Any>(self) -> Option<&'a mut T> {
        let object = self.as_ref().objects().find(|&object| self.scene.get_as::<T>(object).is_some())?;
        self.scene.get_as_mut(object)
    }

    /// Sets the node's name, which need not be unique. The empty string removes it.
    pub fn set_name(&mut self, name: &str) -> &mut Self {
        self.scene.nodes[self.index].has_extras = true;
        self.scene.names.set(self.index, name);
        self
    }

    /// Sets the node's tag. The empty string removes it.
    pub fn set_tag(&mut self, tag: &str) -> &mut Self {
        self.scene.nodes[self.index].has_extras = true;
        self.scene.tags.set(self.index, tag);
        self.scene.nearest_trees.forget_tag(tag);
        self
    }

    /// Sets whether the node and its descendants are included in scene files and clones. The default is `true`. Turn it
    /// off for nodes that code creates again anyway.
    pub fn set_saved(&mut self, saved: bool) -> &mut Self {
        self.scene.nodes[self.index].saved = saved;
        self
    }

    /// Sets whether views skip the node's objects when their bounds are out of sight. The default is `true`. Turn it
    /// off for objects that paint in screen space, or have no edge. Children do not inherit this setting.
    pub fn set_culled(&mut self, culled: bool) -> &mut Self {
        self.scene.nodes[self.index].culled = culled;
        self.scene.for_slots_on(self.index, |scene, slot| {
            let row = scene.row_mut(slot);
            row.culled = culled;
            row.is_simple &= culled;
            scene.wake_slot(slot);
        });
        self
    }
}

/// # Transform
///
/// Moving a node wakes the objects on it and on its descendants.
impl<S: Space> NodeMutIn<'_, S> {
    /// Sets the node's local transform, in its parent's space. Frames until the next tick interpolate the move.
    #[inline]
    pub fn set_transform(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.scene.place(self.index, transform.into(), false);
        self
    }

    /// Sets the node's local transform without interpolating the move. A view that follows the node cuts to it.
    pub fn teleport(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.scene.place(self.index, transform.into(), true);
        self
    }

    /// Sets the node's local transform so that its world matrix is `world`.
    ///
    /// # Errors
    /// If the parent's world transform cannot be inverted, because it has a scale of zero or is not finite.
    pub fn set_world_matrix(&mut self, world: S::Matrix) -> Result<&mut Self, SceneError> {
        let local = S::compose(&self.world_to_parent()?, &world);
        Ok(self.set_transform(S::transform(&local, &self.as_ref().transform())))
    }

    pub(in crate::scene) fn world_to_parent(&self) -> Result<S::Matrix, SceneError> {
        S::invert(&self.scene.world_matrix(self.scene.tree.parent(self.index))).ok_or(SceneError::FlatParent)
    }
}

impl NodeMut<'_> {
    /// Moves the node's origin to `position`, in its parent's space.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) -> &mut Self {
        self.scene.move_to(self.index, position);
        self
    }

    /// Moves the node's origin to `position`, in world space.
    ///
    /// # Errors
    /// If the parent's world transform cannot be inverted, because it has a scale of zero or is not finite.
    pub fn set_world_position(&mut self, position: Vec2) -> Result<&mut Self, SceneError> {
        Ok(self.set_position(self.world_to_parent()?.transform_point2(position)))
    }

    /// Moves the node by `offset`, in its parent's space.
    #[inline]
    pub fn translate(&mut self, offset: Vec2) -> &mut Self {
        self.set_position(self.as_ref().position() + offset)
    }

    /// Sets the node's rotation relative to its parent, in clockwise radians.
    pub fn set_rotation(&mut self, rotation: f32) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_rotation(rotation))
    }

    /// Rotates the node clockwise by `angle` radians.
    pub fn rotate(&mut self, angle: f32) -> &mut Self {
        self.set_rotation(self.as_ref().rotation() + angle)
    }

    /// Makes the node's subtree scroll `factor` times as fast as the world in each view: less than 1 for what is far
    /// off, and zero for a sky. The subtree is in its true place for a camera on the world's origin. With `None`, the
    /// default, the node inherits its parent's factor.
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

    /// Sets the node's scale along each of its own axes. A negative factor mirrors.
    pub fn set_scale(&mut self, scale: Vec2) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_scale(scale))
    }
}

/// # Settings that the subtree inherits
impl<S: Space> NodeMutIn<'_, S> {
    /// Sets whether the node's subtree is drawn. The default is `true`. Hidden objects are still updated, and found by
    /// queries.
    pub fn set_visible(&mut self, visible: bool) -> &mut Self {
        self.change(|local| local.visible = visible)
    }

    /// Sets whether the node's subtree is updated, drawn and found by queries. The default is `true`.
    ///
    /// Deactivating takes effect at once. The objects come back awake, at the end of the tick that reactivates them.
    pub fn set_active(&mut self, active: bool) -> &mut Self {
        self.change(|local| local.active = active)
    }

    /// Sets the view layers of the node's subtree: only views that see one of them draw it. With `None`, the default,
    /// the node inherits its parent's layers.
    pub fn set_layers(&mut self, layers: impl Into<Option<Layers>>) -> &mut Self {
        let layers = layers.into();
        self.change(|local| {
            local.has_layers = layers.is_some();
            local.layers = layers.unwrap_or(Layers::DEFAULT);
        })
    }

    /// Sets the node's z order relative to its parent. Higher is painted later, and the default is 0.
    pub fn set_z(&mut self, z: i16) -> &mut Self {
        self.change(|local| local.z = z)
    }

    /// Sets whether the objects of the node's subtree that share a z are painted from the top of the world down, so
    /// that an object that stands lower covers one that stands higher. The default is `false`.
    pub fn set_y_sort(&mut self, y_sort: bool) -> &mut Self {
        self.change(|local| local.y_sort = y_sort)
    }

    /// Makes each view draw only one of the node's children. With `None`, the default, views draw all of them.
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

    /// Edits the node's own settings, and passes the result down to its subtree.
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
