//! Animated properties, and reading and writing them.
//!
//! A skeleton is hundreds of positions, rotations and scales of 3D nodes. Those are reached directly, and every other
//! property through reflection.

use std::sync::Arc;

use fanlight_render::glam::{Quat, Vec3};

use super::mix::TransformValue;
use crate::{
    data::reflect::{Binding, Target, Value, unit_rotation},
    scene::{NodeId, SceneIn},
    spatial::space::Space,
};

/// An animated property.
#[derive(Clone)]
pub(super) struct Channel {
    pub(super) path: Arc<str>,
    pub(super) access: Access,
}

/// The way that a channel reaches its property.
#[derive(Clone)]
pub(super) enum Access {
    Transform(NodeId, TransformPart),
    Reflected(Box<Binding>),
}

/// A part of a 3D node's transform.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TransformPart {
    Position,
    Rotation,
    Scale,
}

/// Writes channels in turn. Consecutive changes to one node's transform are gathered, so that the node moves once.
pub(super) struct ChannelWriter<'a, S: Space> {
    scene: &'a mut SceneIn<S>,
    /// The node whose transform is being gathered, if any.
    node: Option<NodeId>,
    transform: S::Transform,
    is_changed: bool,
}

impl Access {
    pub(super) fn new<S: Space>(binding: Binding) -> Self {
        let part = TransformPart::named::<S>(&binding.info.leaves[binding.leaf].path);
        match (binding.target, part, binding.lane) {
            (Target::Node(node), Some(part), None) => Self::Transform(node, part),
            _ => Self::Reflected(Box::new(binding)),
        }
    }
}

impl TransformPart {
    /// Returns the part that a node's setting of this name is. Always `None` in 2D.
    pub(super) fn named<S: Space>(setting: &str) -> Option<Self> {
        S::transform_parts(&mut S::Transform::default())?;
        match setting {
            "position" => Some(Self::Position),
            "rotation" => Some(Self::Rotation),
            "scale" => Some(Self::Scale),
            _ => None,
        }
    }

    /// Converts `value` to the part's type, or returns `None` if it does not fit.
    pub(super) fn convert(self, value: &Value) -> Option<TransformValue> {
        match self {
            Self::Position | Self::Scale => value.get::<Vec3>().map(TransformValue::Vector),
            Self::Rotation => value.get::<Quat>().map(TransformValue::Rotation),
        }
    }
}

impl<'a, S: Space> ChannelWriter<'a, S> {
    pub(super) fn new(scene: &'a mut SceneIn<S>) -> Self {
        Self { scene, node: None, transform: S::Transform::default(), is_changed: false }
    }

    /// Applies the changes that have been gathered, and returns the scene.
    #[inline]
    pub(super) fn flush(&mut self) -> &mut SceneIn<S> {
        if let Some(node) = self.node.take()
            && self.is_changed
            && let Some(mut node) = self.scene.node_mut(node)
        {
            node.set_transform(self.transform);
        }

        self.is_changed = false;
        self.scene
    }

    /// Returns a part of a node's transform, or `None` if the node is gone.
    pub(super) fn read_transform(&mut self, node: NodeId, part: TransformPart) -> Option<TransformValue> {
        self.gather(node)?;
        let (position, rotation, scale) = S::transform_parts(&mut self.transform)?;
        Some(match part {
            TransformPart::Position => TransformValue::Vector(*position),
            TransformPart::Rotation => TransformValue::Rotation(*rotation),
            TransformPart::Scale => TransformValue::Vector(*scale),
        })
    }

    /// Writes a part of a node's transform, by the same rules as [`write`].
    #[inline(always)]
    pub(super) fn write_transform(&mut self, node: NodeId, part: TransformPart, value: TransformValue) {
        if self.gather(node).is_none() {
            return;
        }

        let Some((position, rotation, scale)) = S::transform_parts(&mut self.transform) else { return };
        match (part, value) {
            (TransformPart::Position, TransformValue::Vector(new)) if new != *position => *position = new,
            (TransformPart::Scale, TransformValue::Vector(new)) if new != *scale => *scale = new,
            (TransformPart::Rotation, TransformValue::Rotation(new)) if new != *rotation => {
                let Some(new) = unit_rotation(new) else { return };
                *rotation = new;
            }
            _ => return,
        }
        self.is_changed = true;
    }

    /// Makes `node` the one whose transform is being gathered. Returns `None` if the node is gone.
    #[inline(always)]
    fn gather(&mut self, node: NodeId) -> Option<()> {
        if self.node != Some(node) {
            self.transform = self.flush().node(node)?.transform();
            self.node = Some(node);
        }
        Some(())
    }
}

impl<S: Space> Drop for ChannelWriter<'_, S> {
    fn drop(&mut self) {
        self.flush();
    }
}

/// Writes a property unless it already has the value, so that its object may sleep. A target that is gone, or a number
/// that overshoots the property's range, is ignored.
pub(super) fn write<S: Space>(scene: &mut SceneIn<S>, binding: &Binding, value: &Value) {
    if binding.read(scene).is_some_and(|now| now != *value) {
        binding.write(scene, value).ok();
    }
}
