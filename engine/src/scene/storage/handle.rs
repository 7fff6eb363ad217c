//! Small `Copy` names for nodes and objects. One that is stale, or is from another scene, finds nothing.
//!
//! Within a scene they sort the same way in every run, so they can key a `BTreeMap`.

use std::{
    any::type_name,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::scene) struct GenerationalIndex {
    pub(in crate::scene) index: u32,
    pub(in crate::scene) generation: u32,
    pub(in crate::scene) scene: u32,
}

impl GenerationalIndex {
    /// No scene has this id.
    const STAND_IN: u32 = u32::MAX;
}

impl Default for GenerationalIndex {
    fn default() -> Self {
        Self { index: u32::MAX, generation: u32::MAX, scene: Self::STAND_IN }
    }
}

impl fmt::Debug for GenerationalIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.index, self.generation)
    }
}

/// Names a node. The default finds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(in crate::scene) GenerationalIndex);

/// Names an object of any type. [`Scene::downcast`](crate::scene::SceneIn::downcast) recovers the type. The default finds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectId(pub(in crate::scene) GenerationalIndex);

macro_rules! stand_ins {
    ($($id:ty),*) => {$(
        impl $id {
            /// One that finds nothing, and holds the place of something that is yet to be looked up.
            pub(crate) fn stand_in(number: u32) -> Self {
                Self(GenerationalIndex { index: number, ..GenerationalIndex::default() })
            }

            pub(crate) fn stand_in_number(self) -> Option<u32> {
                (self.0.scene == GenerationalIndex::STAND_IN).then_some(self.0.index)
            }
        }
    )*};
}

stand_ins!(NodeId, ObjectId);

/// Names an object of type `T`. The default finds nothing.
pub struct Handle<T> {
    id: ObjectId,
    object: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn new(id: ObjectId) -> Self {
        Self { id, object: PhantomData }
    }

    /// The same name without the type.
    pub fn id(self) -> ObjectId {
        self.id
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::new(ObjectId::default())
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.id.cmp(&other.id)
    }
}

impl<T> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Handle<{}>({:?})", type_name::<T>(), self.id.0)
    }
}

impl<T> From<Handle<T>> for ObjectId {
    fn from(handle: Handle<T>) -> Self {
        handle.id
    }
}

/// A node, named directly or through an object on it.
///
/// Methods that want a node take anything that converts to this: a [`NodeId`], a [`Handle`] or an
/// [`ObjectId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NodeRef {
    /// This node.
    Node(NodeId),
    /// The node that holds this object.
    Of(ObjectId),
}

impl Default for NodeRef {
    fn default() -> Self {
        NodeId::default().into()
    }
}

impl From<NodeId> for NodeRef {
    fn from(node: NodeId) -> Self {
        Self::Node(node)
    }
}

impl From<ObjectId> for NodeRef {
    fn from(object: ObjectId) -> Self {
        Self::Of(object)
    }
}

impl<T> From<Handle<T>> for NodeRef {
    fn from(handle: Handle<T>) -> Self {
        Self::Of(handle.id)
    }
}

const _: () = assert!(size_of::<Handle<String>>() == 12);
