//! The node or object that a property belongs to.

use super::value::Value;
use crate::{
    scene::{NodeId, NodeRef, ObjectId, SceneIn},
    spatial::space::Space,
};

/// A node or an object: the two things that have properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Target {
    Node(NodeId),
    Object(ObjectId),
}

impl Target {
    /// The error message for a target that cannot be reached.
    pub(crate) const ABSENT: &str = "it is gone, or is the object whose hook is running";

    pub(super) fn node(self) -> Option<NodeId> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }

    pub(super) fn object(self) -> Option<ObjectId> {
        if let Self::Object(object) = self { Some(object) } else { None }
    }

    /// Returns the node or object that a value is a handle to.
    pub(crate) fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Node(node) => Some(Self::Node(node)),
            Value::Object(object) => Some(Self::Object(object)),
            _ => None,
        }
    }

    /// Whether the target exists in `scene`.
    pub(crate) fn is_in<S: Space>(self, scene: &SceneIn<S>) -> bool {
        match self {
            Self::Node(node) => scene.node(node).is_some(),
            Self::Object(object) => scene.contains(object),
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Node(node) => node.into(),
            Self::Object(object) => object.into(),
        }
    }
}

impl From<Target> for NodeRef {
    fn from(target: Target) -> Self {
        match target {
            Target::Node(node) => node.into(),
            Target::Object(object) => object.into(),
        }
    }
}
