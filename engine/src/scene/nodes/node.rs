//! Reading a node.

use std::{any::Any, fmt};

use fanlight_render::{Layers, glam::Vec2};

use super::node_data::NodeData;
use crate::{
    scene::{
        SceneIn,
        storage::{
            arena::NONE,
            handle::{Handle, NodeId, ObjectId},
        },
        visibility::detail::LevelOfDetail,
    },
    spatial::space::{Space, Space2d},
};

/// A node of a 2D scene, to read.
pub type Node<'a> = NodeIn<'a, Space2d>;

/// A node, to read.
pub struct NodeIn<'a, S: Space> {
    pub(in crate::scene) scene: &'a SceneIn<S>,
    pub(in crate::scene) index: u32,
}

/// # Its place in the tree
impl<'a, S: Space> NodeIn<'a, S> {
    /// Its handle.
    pub fn id(self) -> NodeId {
        self.scene.node_id(self.index)
    }

    /// Its name, which need not be unique, or the empty string.
    pub fn name(self) -> &'a str {
        self.scene.names.get(self.index)
    }

    /// Its tag, or the empty string.
    pub fn tag(self) -> &'a str {
        self.scene.tags.get(self.index)
    }

    /// The names from the top level down to its own, with `/` between them.
    pub fn path(self) -> String {
        let mut names: Vec<_> =
            self.scene.tree.lineage(self.index).map(|node| self.scene.names.get(node)).collect();
        names.reverse();
        names.join("/")
    }

    /// Its parent, or `None` at the top level.
    pub fn parent(self) -> Option<Self> {
        self.scene.living(self.scene.tree.parent(self.index))
    }

    /// Its children, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.scene.tree.children(self.index).map_while(|child| self.scene.living(child))
    }

    /// Everything below it, parents first.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        self.scene.tree.subtree(self.index).skip(1).map_while(|node| self.scene.living(node))
    }

    /// The node at a path from this one, as in [`Scene::find`](SceneIn::find).
    pub fn find(self, path: &str) -> Option<Self> {
        self.scene.follow_path(self.index, path)
    }

    /// Its first child that holds a `T`, or something that offers one.
    pub fn child_with<T: ?Sized + Any>(self) -> Option<Self> {
        self.children().find(|child| child.get::<T>().is_some())
    }

    /// Its first descendant that holds a `T`, or something that offers one.
    pub fn descendant_with<T: ?Sized + Any>(self) -> Option<Self> {
        self.descendants().find(|node| node.get::<T>().is_some())
    }

    #[inline]
    fn data(self) -> &'a NodeData {
        &self.scene.nodes[self.index]
    }
}

/// # Its objects
///
/// They come in the order they were attached, which is the order they are painted in.
impl<'a, S: Space> NodeIn<'a, S> {
    /// All of them.
    pub fn objects(self) -> impl Iterator<Item = ObjectId> {
        self.scene
            .slots_on(self.index)
            .map(|slot| self.scene.object_id(slot))
            .filter(|&id| self.scene.contains(id))
    }

    /// Those of type `T`.
    pub fn handles<T: Any>(self) -> impl Iterator<Item = Handle<T>> {
        self.objects().filter_map(|object| self.scene.downcast(object))
    }

    /// The first that is a `T`, or the `T` that it [offers](crate::scene::Registration::offer): a trait such as
    /// `dyn Damageable`, or a part of itself.
    pub fn get<T: ?Sized + Any>(self) -> Option<&'a T> {
        self.get_all().next()
    }

    /// As [`get`](Self::get), from each of them.
    pub fn get_all<T: ?Sized + Any>(self) -> impl Iterator<Item = &'a T> {
        self.objects().filter_map(|object| self.scene.get_as(object))
    }
}

/// # Its transform
impl<S: Space> NodeIn<'_, S> {
    /// Its placement in its parent's space.
    #[inline]
    pub fn transform(self) -> S::Transform {
        self.scene.poses.local(self.index)
    }

    /// The matrix from its space to the world's: the exact product of its ancestors' and its own, as they
    /// are at this moment. Once a node with relatives has moved in a tick, this walks up the tree.
    pub fn world_matrix(self) -> S::Matrix {
        self.scene.world_matrix(self.index)
    }

    /// The world matrix that a frame draws it with, for a HUD that marks it. Pass the view's fraction.
    pub fn blended_matrix(self, fraction: f32) -> S::Matrix {
        self.scene.blended_matrix(self.index, fraction)
    }

    /// Where its origin is in the world.
    pub fn world_position(self) -> S::Vector {
        S::origin(&self.world_matrix())
    }

    /// Where a point of its own space is in the world.
    pub fn to_world(self, point: S::Vector) -> S::Vector {
        S::point(&self.world_matrix(), point)
    }

    /// Where a world point is in its own space, unless a scale of zero has flattened that.
    pub fn to_local(self, point: S::Vector) -> Option<S::Vector> {
        Some(S::point(&S::invert(&self.world_matrix())?, point))
    }

    pub(crate) fn has_jumped(self) -> bool {
        self.scene.has_jumped(self.index)
    }

    /// A number that changes when it or an ancestor teleports, once transforms are propagated.
    #[cfg(any(feature = "physics", feature = "physics-3d"))]
    pub(crate) fn jumps(self) -> u8 {
        self.scene.jumps(self.index)
    }

    /// Sorts parents before their children.
    pub(crate) fn order(self) -> u64 {
        self.scene.tree.order(self.index)
    }
}

impl Node<'_> {
    /// Where its origin is, in its parent's space.
    #[inline]
    pub fn position(self) -> Vec2 {
        self.transform().position
    }

    /// How far it is turned clockwise from its parent, in radians.
    pub fn rotation(self) -> f32 {
        self.transform().rotation
    }

    /// Its scale along each of its own axes.
    pub fn scale(self) -> Vec2 {
        self.transform().scale
    }

    /// The direction of its x axis in the world, in clockwise radians.
    pub fn world_rotation(self) -> f32 {
        self.world_matrix().matrix2.x_axis.to_angle()
    }

    /// The parallax factor set on it, if one is.
    pub fn parallax(self) -> Option<Vec2> {
        self.scene.parallax.get(&self.index).copied()
    }

    /// The factor set on it or on its nearest ancestor that has one, or else 1.
    pub fn effective_parallax(self) -> Vec2 {
        self.scene.parallax.get(&self.data().effective.parallax).copied().unwrap_or(Vec2::ONE)
    }
}

/// # Inherited settings
///
/// Each has the value set on this node, and the effective value that follows from its ancestors' too.
impl<'a, S: Space> NodeIn<'a, S> {
    /// Whether views [leave its objects out](crate::scene::NodeMutIn::set_culled) where they cannot see them.
    pub fn is_culled(self) -> bool {
        self.scene.nodes[self.index].culled
    }

    /// Whether it is itself to be [saved](crate::scene::NodeMutIn::set_saved).
    pub fn is_saved(self) -> bool {
        self.scene.nodes[self.index].saved
    }

    /// Whether it is itself set to be drawn.
    pub fn is_visible(self) -> bool {
        self.data().local.visible
    }

    /// Whether it and all its ancestors are visible.
    pub fn is_effectively_visible(self) -> bool {
        self.data().effective.visible
    }

    /// Whether it is itself set to be active.
    pub fn is_active(self) -> bool {
        self.data().local.active
    }

    /// Whether it and all its ancestors are active.
    pub fn is_effectively_active(self) -> bool {
        self.data().effective.active
    }

    /// The layers set on it, if any are.
    pub fn layers(self) -> Option<Layers> {
        self.data().local.has_layers.then_some(self.data().local.layers)
    }

    /// The layers set on it or on its nearest ancestor that has any, or else [`Layers::DEFAULT`].
    pub fn effective_layers(self) -> Layers {
        self.data().effective.layers
    }

    /// Its depth relative to its parent.
    pub fn z(self) -> i16 {
        self.data().local.z
    }

    /// The sum of its own and its ancestors' depths, which stops at the ends of the range.
    pub fn effective_z(self) -> i16 {
        self.data().effective.z
    }

    /// Whether it itself asks for y-sorting.
    pub fn is_y_sorted(self) -> bool {
        self.data().local.y_sort
    }

    /// Whether it or an ancestor asks for y-sorting.
    pub fn is_effectively_y_sorted(self) -> bool {
        self.data().effective.y_group != NONE
    }

    /// How it chooses among its children, if it does.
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
