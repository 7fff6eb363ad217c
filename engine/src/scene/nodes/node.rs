//! Reading a node.

use std::{any::Any, fmt};

use fanlight_render::{Layers, glam::Vec2};

use super::{detail::LevelOfDetail, node_data::NodeData};
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::NONE,
            handle::{Handle, NodeId, ObjectId},
        },
    },
    spatial::space::{Space, Space2d},
};

/// A read-only view of a node in a 2D scene: its place in the tree, its objects, its transform and its settings.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let tank = scene.spawn_node(vec2(100.0, 50.0));
/// let turret = scene.spawn_node_under(tank, vec2(0.0, -10.0)).unwrap();
///
/// let node = scene.node(turret).unwrap();
/// assert_eq!(node.position(), vec2(0.0, -10.0));
/// assert_eq!(node.world_position(), vec2(100.0, 40.0));
/// assert_eq!(node.parent().unwrap().id(), tank);
/// ```
pub type Node<'a> = NodeIn<'a, Space2d>;

/// A read-only view of a node, which [`Scene::node`](SceneIn::node) returns. Games name it as [`Node`], which has an
/// example, or as `Node3d`.
pub struct NodeIn<'a, S: Space> {
    pub(in crate::scene) scene: &'a SceneIn<S>,
    pub(in crate::scene) index: u32,
}

/// # Place in the tree
impl<'a, S: Space> NodeIn<'a, S> {
    /// Returns the node's handle.
    pub fn id(self) -> NodeId {
        self.scene.node_id(self.index)
    }

    /// Iterates over the node and its ancestors, upward.
    pub(crate) fn lineage(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |node| node.parent())
    }

    /// Whether the node is `top`, or is below it.
    pub(crate) fn is_within(self, top: NodeId) -> bool {
        self.scene.node_index(top.into()).is_some_and(|top| self.scene.tree.is_within(self.index, top))
    }

    /// Returns the node's name, which need not be unique, or the empty string if it has none.
    pub fn name(self) -> &'a str {
        self.scene.names.get(self.index)
    }

    /// Returns the node's tag, or the empty string if it has none.
    pub fn tag(self) -> &'a str {
        self.scene.tags.get(self.index)
    }

    /// Returns the names from the top level down to this node, joined by `/`.
    pub fn path(self) -> String {
        let mut names: Vec<_> =
            self.scene.tree.lineage(self.index).map(|node| self.scene.names.get(node)).collect();
        names.reverse();
        names.join("/")
    }

    /// Returns the node's parent, or `None` at the top level.
    pub fn parent(self) -> Option<Self> {
        self.scene.living_node(self.scene.tree.parent(self.index))
    }

    /// Iterates over the node's children, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.scene.tree.children(self.index).map_while(|child| self.scene.living_node(child))
    }

    /// Iterates over the node's descendants, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.scene.tree.subtree(self.index).skip(1).map_while(|node| self.scene.living_node(node))
    }

    /// Returns the node at a path of names that starts from this node. [`Scene::find`](SceneIn::find) describes paths.
    pub fn find(self, path: &str) -> Option<Self> {
        self.scene.follow_path(self.index, path)
    }

    /// Returns the first descendant that has this name, at any depth, such as a bone of a model.
    pub fn named(self, name: &str) -> Option<Self> {
        Some(Self { index: self.scene.first_named_below(self.index, name)?, ..self })
    }

    /// Returns the first child that holds a `T`, or an object that offers a `T`.
    pub fn child_with<T: ?Sized + Any>(self) -> Option<Self> {
        self.children().find(|child| child.get::<T>().is_some())
    }

    /// Returns the first descendant that holds a `T`, or an object that offers a `T`.
    pub fn descendant_with<T: ?Sized + Any>(self) -> Option<Self> {
        self.descendants().find(|node| node.get::<T>().is_some())
    }

    #[inline]
    fn data(self) -> &'a NodeData {
        &self.scene.nodes[self.index]
    }
}

/// # Objects
///
/// A node's objects come in the order that they were attached, which is the order that they are painted in.
impl<'a, S: Space> NodeIn<'a, S> {
    /// Iterates over the handles of all the node's objects.
    pub fn objects(self) -> impl Iterator<Item = ObjectId> {
        self.scene
            .slots_on(self.index)
            .map(|slot| self.scene.object_id(slot))
            .filter(|&id| self.scene.contains(id))
    }

    /// Iterates over the handles of the node's objects of type `T`.
    pub fn handles<T: Any>(self) -> impl Iterator<Item = Handle<T>> {
        self.objects().filter_map(|object| self.scene.downcast(object))
    }

    /// Returns the first `T` on the node: an object of that type, or a trait or part that an object
    /// [offers](crate::scene::Registration::offer), such as `dyn Damageable`.
    pub fn get<T: ?Sized + Any>(self) -> Option<&'a T> {
        self.get_all().next()
    }

    /// Iterates over every `T` on the node: objects of that type, and traits or parts that objects
    /// [offer](crate::scene::Registration::offer).
    pub fn get_all<T: ?Sized + Any>(self) -> impl Iterator<Item = &'a T> {
        self.objects().filter_map(|object| self.scene.get_as(object))
    }
}

/// # Transform
impl<S: Space> NodeIn<'_, S> {
    /// Returns the node's local transform, which places it in its parent's space.
    #[inline]
    pub fn transform(self) -> S::Transform {
        self.scene.poses.local(self.index)
    }

    /// Returns the matrix from the node's space to world space: the exact product of its ancestors' transforms and its
    /// own, as they are at this moment. Once any node with relatives has moved in a tick, this walks up the tree.
    pub fn world_matrix(self) -> S::Matrix {
        self.scene.world_matrix(self.index)
    }

    /// Returns the world matrix that a frame draws the node with, `fraction` of the way from the previous tick to the
    /// latest. A HUD that marks the node passes its view's fraction.
    pub fn blended_matrix(self, fraction: f32) -> S::Matrix {
        self.scene.blended_matrix(self.index, fraction)
    }

    /// Returns the position of the node's origin, in world space.
    pub fn world_position(self) -> S::Vector {
        S::origin(&self.world_matrix())
    }

    /// Converts a point from the node's space to world space.
    pub fn to_world(self, point: S::Vector) -> S::Vector {
        S::point(&self.world_matrix(), point)
    }

    /// Converts a point from world space to the node's space. Returns `None` if the world matrix cannot be inverted, as
    /// with a scale of zero.
    pub fn to_local(self, point: S::Vector) -> Option<S::Vector> {
        Some(S::point(&S::invert(&self.world_matrix())?, point))
    }

    /// Whether the node has moved without blending in this tick, as it does when teleported.
    pub(crate) fn has_jumped(self) -> bool {
        self.scene.has_jumped(self.index)
    }

    /// Returns a counter that changes when the node or an ancestor teleports, once transforms are propagated.
    #[cfg(any(feature = "physics", feature = "physics-3d"))]
    pub(crate) fn jumps(self) -> u8 {
        self.scene.jumps(self.index)
    }

    /// Returns a key that sorts nodes in hierarchy order, parents before their children.
    pub(crate) fn order(self) -> u64 {
        self.scene.tree.order(self.index)
    }
}

impl Node<'_> {
    /// Returns the position of the node's origin, in its parent's space.
    #[inline]
    pub fn position(self) -> Vec2 {
        self.transform().position
    }

    /// Returns the node's rotation relative to its parent, in clockwise radians.
    pub fn rotation(self) -> f32 {
        self.transform().rotation
    }

    /// Returns the node's scale along each of its own axes.
    pub fn scale(self) -> Vec2 {
        self.transform().scale
    }

    /// Returns the direction of the node's x axis in world space, in clockwise radians.
    pub fn world_rotation(self) -> f32 {
        self.world_matrix().matrix2.x_axis.to_angle()
    }

    /// Returns the parallax factor set on the node itself, if any.
    pub fn parallax(self) -> Option<Vec2> {
        self.scene.parallax.get(&self.index).copied()
    }

    /// Returns the parallax factor of the node or of its nearest ancestor that has one, or else 1.
    pub fn effective_parallax(self) -> Vec2 {
        self.scene.parallax.get(&self.data().effective.parallax).copied().unwrap_or(Vec2::ONE)
    }
}

/// # Inherited settings
///
/// An inherited setting has a value set on the node itself, and an effective value that depends on its ancestors too.
impl<'a, S: Space> NodeIn<'a, S> {
    /// Whether views [cull](crate::scene::NodeMutIn::set_culled) the node's objects when they are out of sight. The
    /// default is `true`.
    pub fn is_culled(self) -> bool {
        self.scene.nodes[self.index].culled
    }

    /// Whether the node itself is set to be [saved](crate::scene::NodeMutIn::set_saved). The default is `true`.
    pub fn is_saved(self) -> bool {
        self.scene.nodes[self.index].saved
    }

    /// Whether the node itself is set to be drawn, whatever its ancestors are. The default is `true`.
    pub fn is_visible(self) -> bool {
        self.data().local.visible
    }

    /// Whether the node and all its ancestors are visible.
    pub fn is_effectively_visible(self) -> bool {
        self.data().effective.visible
    }

    /// Whether the node itself is set to be active, whatever its ancestors are. The default is `true`.
    pub fn is_active(self) -> bool {
        self.data().local.active
    }

    /// Whether the node and all its ancestors are active.
    pub fn is_effectively_active(self) -> bool {
        self.data().effective.active
    }

    /// Returns the view layers set on the node itself, or `None` if it inherits them.
    pub fn layers(self) -> Option<Layers> {
        self.data().local.has_layers.then_some(self.data().local.layers)
    }

    /// Returns the view layers of the node or of its nearest ancestor that has any, or else [`Layers::DEFAULT`].
    pub fn effective_layers(self) -> Layers {
        self.data().effective.layers
    }

    /// Returns the node's z order relative to its parent. Higher is painted later, and the default is 0.
    pub fn z(self) -> i16 {
        self.data().local.z
    }

    /// Returns the sum of the z orders of the node and its ancestors, saturating at the limits of an `i16`.
    pub fn effective_z(self) -> i16 {
        self.data().effective.z
    }

    /// Whether the node itself is set to y-sort its subtree. The default is `false`.
    pub fn is_y_sorted(self) -> bool {
        self.data().local.y_sort
    }

    /// Whether the node or an ancestor is set to y-sort its subtree.
    pub fn is_effectively_y_sorted(self) -> bool {
        self.data().effective.y_group != NONE
    }

    /// Returns the rule by which views choose one of the node's children to draw, if it has one.
    pub fn level_of_detail(self) -> Option<&'a LevelOfDetail> {
        self.scene.detail_of(self.index)
    }
}

impl<S: Space> Clone for NodeIn<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Space> Copy for NodeIn<'_, S> {}

impl<S: Space> fmt::Debug for NodeIn<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("id", &self.id()).field("name", &self.name()).finish_non_exhaustive()
    }
}
