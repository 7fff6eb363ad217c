//! Handles: small `Copy` references to nodes and objects. A handle that is stale, or from another scene, finds nothing.
//!
//! Within a scene, handles sort the same way in every run, so they can key a `BTreeMap`.

use std::{
    any::type_name,
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    marker::PhantomData,
};

/// An index into one of a scene's arenas, with the generation of its item and the id of the scene.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::scene) struct GenerationalIndex {
    pub(in crate::scene) index: u32,
    pub(in crate::scene) generation: u32,
    pub(in crate::scene) scene: u32,
}

impl GenerationalIndex {
    /// The scene id of default and placeholder handles. No real scene has it.
    pub(in crate::scene) const STAND_IN: u32 = u32::MAX;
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

/// A handle to a node. It finds nothing once the node is destroyed. The default value never finds anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct NodeId(pub(in crate::scene) GenerationalIndex);

/// A handle to an object of any type. It finds nothing once the object is destroyed. The default value never finds
/// anything.
///
/// [`Scene::downcast`](crate::scene::SceneIn::downcast) recovers the type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct ObjectId(pub(in crate::scene) GenerationalIndex);

macro_rules! stand_ins {
    ($($id:ty),*) => {$(
        impl $id {
            /// Returns a numbered placeholder for a handle that is yet to be looked up. It finds nothing.
            pub(crate) fn stand_in(number: u32) -> Self {
                Self(GenerationalIndex { index: number, ..GenerationalIndex::default() })
            }

            /// Returns the number of a placeholder, or `None` for a real handle.
            pub(crate) fn stand_in_number(self) -> Option<u32> {
                (self.0.scene == GenerationalIndex::STAND_IN).then_some(self.0.index)
            }
        }
    )*};
}

stand_ins!(NodeId, ObjectId);

/// A small `Copy` reference to an object of type `T`. It finds nothing once the object is destroyed, or in another
/// scene. The default value never finds anything.
///
/// ```
/// use fanlight::prelude::*;
///
/// struct Door {
///     is_open: bool,
/// }
///
/// impl Component for Door {}
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// let door: Handle<Door> = scene.spawn(Door { is_open: false });
/// if let Some(door) = scene.get_mut(door) {
///     door.is_open = true;
/// }
///
/// // A handle also stands for the node that its object is on.
/// scene.destroy(door);
/// assert!(!scene.contains(door));
/// ```
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(transparent, bound = ""))]
pub struct Handle<T> {
    id: ObjectId,
    #[cfg_attr(feature = "saves", serde(skip))]
    object: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    pub(crate) fn new(id: ObjectId) -> Self {
        Self { id, object: PhantomData }
    }

    /// Returns an untyped handle to the same object.
    #[inline]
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
    #[inline]
    fn from(handle: Handle<T>) -> Self {
        handle.id
    }
}

/// A reference to a node, either direct or through an object on the node.
///
/// Methods that want a node take anything that converts to this: a [`NodeId`], a [`Handle`] or an
/// [`ObjectId`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum NodeRef {
    /// The node with this id.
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
