//! Nodes: where objects are, and in what order they are painted.

use std::fmt;

use fanlight_render::{Transform, glam::Vec2};

use super::{NodeId, ObjectId, SceneIn, arena::NONE, slot::paint_key};
use crate::space::{Space, Space2d};

#[derive(Clone, Copy)]
pub(super) struct NodeData {
    /// Rises in the order of spawning.
    pub(super) order: u64,
    pub(super) first_object: u32,
    pub(super) last_object: u32,
    /// `NONE` at the identity.
    pub(super) pose: u32,
    pub(super) z: i16,
    pub(super) culled: bool,
    /// Spawned during this tick, so there is no earlier transform to blend from.
    pub(super) fresh: bool,
    pub(super) doomed: bool,
}

/// A node of a 2D scene, to read.
pub type Node<'a> = NodeIn<'a, Space2d>;
/// A node of a 2D scene, to change.
pub type NodeMut<'a> = NodeMutIn<'a, Space2d>;

/// A node, to read.
pub struct NodeIn<'a, S: Space> {
    pub(super) scene: &'a SceneIn<S>,
    pub(super) index: u32,
}

impl<'a, S: Space> NodeIn<'a, S> {
    /// Its name.
    pub fn id(&self) -> NodeId {
        self.scene.node_id(self.index)
    }

    /// Its placement.
    #[inline]
    pub fn transform(&self) -> S::Transform {
        match self.data().pose {
            NONE => S::Transform::default(),
            pose => self.scene.poses.all[pose].local,
        }
    }

    /// The matrix from its space to the world's.
    pub fn world_matrix(&self) -> S::Matrix {
        match self.data().pose {
            NONE => S::IDENTITY,
            pose => self.scene.poses.all[pose].world,
        }
    }

    /// The matrix that it is drawn with, `fraction` of the way from the tick before last to the last.
    pub fn blended_matrix(&self, fraction: f32) -> S::Matrix {
        match self.data().pose {
            NONE => S::IDENTITY,
            pose => self.scene.poses.all[pose].blended(fraction),
        }
    }

    /// Its depth. Higher is painted later.
    pub fn z(&self) -> i16 {
        self.data().z
    }

    /// The objects on it, in the order they were attached, which is the order they are painted in.
    pub fn objects(&self) -> impl Iterator<Item = ObjectId> + use<'a, S> {
        let scene = self.scene;
        scene.slots_on(self.index).map(|slot| scene.object_id(slot))
    }

    pub(crate) fn has_jumped(&self) -> bool {
        self.data().pose != NONE && self.scene.poses.all[self.data().pose].jumped
    }

    #[inline]
    fn data(&self) -> &'a NodeData {
        &self.scene.nodes[self.index]
    }
}

impl Node<'_> {
    /// Where its origin is.
    #[inline]
    pub fn position(&self) -> Vec2 {
        self.transform().position
    }

    /// How far it is turned clockwise, in radians.
    pub fn rotation(&self) -> f32 {
        self.transform().rotation
    }

    /// Its scale along each of its own axes.
    pub fn scale(&self) -> Vec2 {
        self.transform().scale
    }
}

/// A node, to change. Moving it wakes its objects.
pub struct NodeMutIn<'a, S: Space> {
    pub(super) scene: &'a mut SceneIn<S>,
    pub(super) index: u32,
}

impl<S: Space> NodeMutIn<'_, S> {
    /// The same node, to read.
    #[inline]
    pub fn as_ref(&self) -> NodeIn<'_, S> {
        NodeIn { scene: self.scene, index: self.index }
    }

    /// Moves it. Frames between this tick and the next show it on its way.
    #[inline]
    pub fn set_transform(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.place(transform.into(), false)
    }

    /// Moves it with no frames in between. A view that follows it cuts to it.
    pub fn teleport(&mut self, transform: impl Into<S::Transform>) -> &mut Self {
        self.place(transform.into(), true)
    }

    /// Sets its depth. Higher is painted later, and nodes of equal depth are painted oldest first.
    pub fn set_z(&mut self, z: i16) -> &mut Self {
        let node = &mut self.scene.nodes[self.index];
        node.z = z;
        let key = paint_key(z, node.order);
        self.scene.for_slots_on(self.index, |scene, slot| scene.slots[slot].paint_key = key);
        self
    }

    /// With `false`, every view draws its objects wherever their bounds are: for what paints in screen
    /// space, or has no edge.
    pub fn set_culled(&mut self, culled: bool) -> &mut Self {
        self.scene.nodes[self.index].culled = culled;
        self.scene.for_slots_on(self.index, |scene, slot| {
            scene.row_mut(slot).culled = culled;
            scene.wake_slot(slot);
        });
        self
    }

    #[inline]
    fn place(&mut self, transform: S::Transform, jump: bool) -> &mut Self {
        let scene = &mut *self.scene;
        let NodeData { mut pose, fresh, .. } = scene.nodes[self.index];
        if pose == NONE {
            pose = scene.poses.insert_identity();
            scene.nodes[self.index].pose = pose;
            scene.for_slots_on(self.index, |scene, slot| {
                (scene.slots[slot].pose, scene.row_mut(slot).pose) = (pose, pose)
            });
        }
        scene.poses.set(pose, transform, jump || fresh);
        scene.for_slots_on(self.index, SceneIn::wake_slot);
        self
    }
}

impl NodeMut<'_> {
    /// Moves its origin to `position`.
    #[inline]
    pub fn set_position(&mut self, position: Vec2) -> &mut Self {
        self.set_transform(Transform { position, ..self.as_ref().transform() })
    }

    /// Moves it by `offset`.
    #[inline]
    pub fn translate(&mut self, offset: Vec2) -> &mut Self {
        self.set_position(self.as_ref().position() + offset)
    }

    /// Turns it to `rotation`, in clockwise radians.
    pub fn set_rotation(&mut self, rotation: f32) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_rotation(rotation))
    }

    /// Scales it along its own axes. A negative factor mirrors.
    pub fn set_scale(&mut self, scale: Vec2) -> &mut Self {
        self.set_transform(self.as_ref().transform().with_scale(scale))
    }
}

impl<S: Space> fmt::Debug for NodeIn<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("id", &self.id()).field("transform", &self.transform()).finish()
    }
}

impl<S: Space> fmt::Debug for NodeMutIn<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}
