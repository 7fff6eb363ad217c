//! Remembers the nodes and objects that a reloaded prefab has lost, in case they come back.
//!
//! A reference to such a node stays in its object as a dead handle. The scene knows what each of those handles stood
//! for, so the reference can be saved, and the handle replaced once the prefab has the node again.

use rustc_hash::FxHashMap;

use super::{part::NodeKey, sleep::SavedSleep};
use crate::{
    base::services::Service,
    data::reflect::{Address, Target, TypeInfo, Value},
    scene::{Keep, NodeId, SceneIn},
    spatial::space::Space,
};

/// A service of the scene that records what depended on the nodes and objects that prefabs have lost. Deleting a node
/// from a prefab and undoing that must leave its instances as they were.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LostTargets {
    /// For each dead handle, the root of its instance and its address within that instance.
    pub(super) handles: FxHashMap<Target, (NodeId, Address)>,
    /// The children that are waiting for their parents to come back.
    pub(super) children: FxHashMap<NodeId, StrayChild>,
}

impl Service for LostTargets {}

/// A node that was added under a node that is now lost, and that waits under the instance's root.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct StrayChild {
    pub(super) root: NodeId,
    /// The key of the lost parent in the prefab.
    pub(super) under: NodeKey,
    /// Each setting that was changed to keep the node in place: its leaf, its value since, and its value before.
    pub(super) adjusted: Vec<(usize, Value, Value)>,
}

impl LostTargets {
    /// Records that `handle` led to `address` in the instance at `root`.
    pub(super) fn note<S: Space>(scene: &mut SceneIn<S>, handle: Target, root: NodeId, address: Address) {
        scene.services.get_or_default::<Self>().handles.insert(handle, (root, address));
    }

    /// Returns a new dead handle for an address that the instance at `root` has never had in this scene. A file that
    /// was saved while the target was lost needs one.
    pub(super) fn placeholder<S: Space>(scene: &mut SceneIn<S>, root: NodeId, address: Address) -> Target {
        // Spawning and destroying an object gives a node id and an object id that nothing else will have. An empty
        // `SavedSleep` serves because it does nothing.
        let object = scene.spawn(SavedSleep::default());
        let node = scene.node(object).expect("it is new").id();
        scene.destroy(node);

        let handle =
            if address.object.is_some() { Target::Object(object.into()) } else { Target::Node(node) };
        Self::note(scene, handle, root, address);
        handle
    }

    /// Records that `child`, a child of the instance's `root`, belongs `under` a node which the prefab lacks.
    pub(super) fn note_stray<S: Space>(scene: &mut SceneIn<S>, child: NodeId, root: NodeId, under: NodeKey) {
        scene
            .services
            .get_or_default::<Self>()
            .children
            .insert(child, StrayChild { root, under, adjusted: Vec::new() });
    }

    /// Moves `child` from `under` a lost node to the instance's `root`, and leaves it where it is in the world.
    pub(super) fn move_to_root<S: Space>(
        scene: &mut SceneIn<S>,
        child: NodeId,
        root: NodeId,
        under: NodeKey,
    ) {
        let info = &scene.types().node;
        let settings = |scene: &SceneIn<S>| {
            Vec::from_iter(
                (0..info.leaves.len()).filter_map(|leaf| info.read(scene, Target::Node(child), leaf)),
            )
        };

        let before = settings(scene);
        // Keeping the world transform can fail, and then the child is moved with its local transform instead.
        if scene
            .set_parent(child, root, Keep::World)
            .or_else(|_| scene.set_parent(child, root, Keep::Local))
            .is_err()
        {
            return;
        }

        // The move has changed the child's local transform. The old values are recorded for saving and for moving back.
        let pairs = settings(scene).into_iter().zip(before).enumerate();
        let adjusted =
            pairs.filter(|(_, (now, before))| now != before).map(|(leaf, (now, before))| (leaf, now, before));
        let stray = StrayChild { root, under, adjusted: adjusted.collect() };
        scene.services.get_or_default::<Self>().children.insert(child, stray);
    }

    /// Returns the root of the instance that a dead handle led into, and the handle's address within that instance.
    pub(super) fn origin<S: Space>(scene: &SceneIn<S>, handle: Target) -> Option<&(NodeId, Address)> {
        scene.services.get::<Self>()?.handles.get(&handle)
    }

    /// Returns the key of the lost node that `child` belongs under.
    pub(super) fn parent_of<S: Space>(scene: &SceneIn<S>, child: NodeId) -> Option<&NodeKey> {
        Self::stray(scene, child).map(|stray| &stray.under)
    }

    /// Reads a property, keeping the dead handles whose targets may come back. A plain read would turn them into
    /// `None`.
    pub(super) fn read<S: Space>(
        scene: &SceneIn<S>,
        info: &TypeInfo,
        target: Target,
        leaf: usize,
    ) -> Option<Value> {
        info.read_keeping(scene, target, leaf, |handle| Self::origin(scene, handle).is_some())
    }

    /// Reads a property as [`read`](Self::read) does, but gives a stray's settings as they would be under its own
    /// parent, because the file saves the stray as that parent's child.
    pub(super) fn read_for_file<S: Space>(
        scene: &SceneIn<S>,
        info: &TypeInfo,
        target: Target,
        leaf: usize,
    ) -> Option<Value> {
        let value = Self::read(scene, info, target, leaf)?;
        let Target::Node(node) = target else { return Some(value) };

        // A setting that the game has changed since the move is saved as it is now.
        let mut adjusted = Self::stray(scene, node).into_iter().flat_map(|stray| &stray.adjusted);
        let untouched = adjusted.find(|(other, since, _)| *other == leaf && *since == value);
        Some(untouched.map_or(value, |(.., before)| before.clone()))
    }

    fn stray<S: Space>(scene: &SceneIn<S>, child: NodeId) -> Option<&StrayChild> {
        scene.services.get::<Self>()?.children.get(&child).filter(|stray| stray.waits(scene, child))
    }
}

impl StrayChild {
    /// Whether the node is still under the instance's root. False once the game has destroyed it or given it another
    /// parent.
    pub(super) fn waits<S: Space>(&self, scene: &SceneIn<S>, child: NodeId) -> bool {
        scene.node(child).and_then(|node| node.parent()).is_some_and(|parent| parent.id() == self.root)
    }
}
