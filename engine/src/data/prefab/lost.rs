//! Remembers what led to the nodes and objects that a prefab has lost, in case they come back.
//!
//! A reference to such a node stays in its object as a dead handle. The scene knows what each of those handles stood for, so the
//! reference can be saved, and the handle replaced once the prefab has the node again.

use rustc_hash::FxHashMap;

use super::{document::NodeKey, instance::Instance, sleep::SavedSleep};
use crate::{
    base::services::Service,
    data::reflect::{Address, Target, TypeInfo, Value},
    scene::{Keep, NodeId, SceneIn},
    spatial::space::Space,
};

/// A resource of the scene.
#[derive(Default)]
pub(super) struct Lost {
    /// For each dead handle, the root of its instance and its address in that.
    handles: FxHashMap<Target, (NodeId, Address)>,
    children: FxHashMap<NodeId, Stray>,
}

impl Service for Lost {}

/// A node that was added under a lost one, and waits on the instance's root.
struct Stray {
    root: NodeId,
    under: NodeKey,
    /// Each setting that was changed to keep the node in place: its leaf, its value since, and its value before.
    adjusted: Vec<(usize, Value, Value)>,
}

impl Lost {
    pub(super) fn note<S: Space>(scene: &mut SceneIn<S>, handle: Target, root: NodeId, address: Address) {
        scene.services.get_or_default::<Self>().handles.insert(handle, (root, address));
    }

    /// A dead handle for something that the instance at `root` has never had in this scene.
    pub(super) fn placeholder<S: Space>(scene: &mut SceneIn<S>, root: NodeId, address: Address) -> Target {
        let object = scene.spawn(SavedSleep::default());
        let node = scene.node(object).expect("it is new").id();
        scene.destroy(node);

        let handle =
            if address.object.is_some() { Target::Object(object.into()) } else { Target::Node(node) };
        Self::note(scene, handle, root, address);
        handle
    }

    /// For a `child` of the instance's `root` that belongs `under` a node which the prefab lacks.
    pub(super) fn note_stray<S: Space>(scene: &mut SceneIn<S>, child: NodeId, root: NodeId, under: NodeKey) {
        scene
            .services
            .get_or_default::<Self>()
            .children
            .insert(child, Stray { root, under, adjusted: Vec::new() });
    }

    /// Moves `child` from `under` a lost node to the instance's `root`, and leaves it where it is in the world.
    pub(super) fn rescue<S: Space>(scene: &mut SceneIn<S>, child: NodeId, root: NodeId, under: NodeKey) {
        let info = &scene.types().node;
        let settings = |scene: &SceneIn<S>| {
            Vec::from_iter(
                (0..info.leaves.len()).filter_map(|leaf| info.read(scene, Target::Node(child), leaf)),
            )
        };
        let before = settings(scene);
        if scene
            .set_parent(child, root, Keep::World)
            .or_else(|_| scene.set_parent(child, root, Keep::Local))
            .is_err()
        {
            return;
        }

        let pairs = settings(scene).into_iter().zip(before).enumerate();
        let adjusted =
            pairs.filter(|(_, (now, before))| now != before).map(|(leaf, (now, before))| (leaf, now, before));
        let stray = Stray { root, under, adjusted: adjusted.collect() };
        scene.services.get_or_default::<Self>().children.insert(child, stray);
    }

    /// The root of the instance that a dead handle led into, and its address in that.
    pub(super) fn origin<S: Space>(scene: &SceneIn<S>, handle: Target) -> Option<&(NodeId, Address)> {
        scene.services.get::<Self>()?.handles.get(&handle)
    }

    /// The key of the lost node that `child` belongs under.
    pub(super) fn parent_of<S: Space>(scene: &SceneIn<S>, child: NodeId) -> Option<&NodeKey> {
        Self::stray(scene, child).map(|stray| &stray.under)
    }

    /// A property with its dead handles, if they may come back.
    pub(super) fn read<S: Space>(
        scene: &SceneIn<S>,
        info: &TypeInfo,
        target: Target,
        leaf: usize,
    ) -> Option<Value> {
        info.read_keeping(scene, target, leaf, |handle| Self::origin(scene, handle).is_some())
    }

    /// As [`read`](Self::read), and for a stray as it would be under its own parent.
    pub(super) fn read_for_file<S: Space>(
        scene: &SceneIn<S>,
        info: &TypeInfo,
        target: Target,
        leaf: usize,
    ) -> Option<Value> {
        let value = Self::read(scene, info, target, leaf)?;
        let Target::Node(node) = target else { return Some(value) };
        let mut adjusted = Self::stray(scene, node).into_iter().flat_map(|stray| &stray.adjusted);
        let untouched = adjusted.find(|(other, since, _)| *other == leaf && *since == value);
        Some(untouched.map_or(value, |(.., before)| before.clone()))
    }

    /// Mends whatever led to something that is back.
    pub(super) fn recover<S: Space>(scene: &mut SceneIn<S>) {
        let Some(mut this) = scene.services.remove::<Self>() else { return };
        let find = |scene: &SceneIn<S>, root: NodeId, address: &Address| {
            scene.node(root)?.get::<Instance>()?.find(scene, address)
        };

        let mut successors = FxHashMap::default();
        this.handles.retain(|&handle, (root, address)| {
            let successor = find(scene, *root, address);
            successors.extend(successor.map(|successor| (handle, successor)));
            successor.is_none() && scene.node(*root).is_some()
        });

        let mut strays =
            Vec::from_iter(this.children.drain().filter(|(child, stray)| stray.waits(scene, *child)));
        strays.sort_by_key(|(child, _)| scene.node(*child).map(|node| node.order()));
        for (child, stray) in strays {
            match find(scene, stray.root, &Address { node: stray.under.clone(), object: None }) {
                Some(parent) => stray.go_back(scene, child, parent),
                None => _ = this.children.insert(child, stray),
            }
        }

        scene.services.insert(this);
        if !successors.is_empty() {
            replace_handles(scene, &successors);
        }
    }

    fn stray<S: Space>(scene: &SceneIn<S>, child: NodeId) -> Option<&Stray> {
        scene.services.get::<Self>()?.children.get(&child).filter(|stray| stray.waits(scene, child))
    }
}

impl Stray {
    /// False once the game has destroyed the node or given it another parent.
    fn waits<S: Space>(&self, scene: &SceneIn<S>, child: NodeId) -> bool {
        scene.node(child).and_then(|node| node.parent()).is_some_and(|parent| parent.id() == self.root)
    }

    fn go_back<S: Space>(&self, scene: &mut SceneIn<S>, child: NodeId, parent: Target) {
        let info = &scene.types().node;
        let target = Target::Node(child);
        scene.set_parent(child, parent, Keep::Local).ok();
        for (leaf, since, before) in &self.adjusted {
            if info.read(scene, target, *leaf).as_ref() == Some(since) {
                info.write(scene, target, *leaf, before).ok();
            }
        }
    }
}

/// In every property of every registered object.
fn replace_handles<S: Space>(scene: &mut SceneIn<S>, successors: &FxHashMap<Target, Target>) {
    let types = scene.types();
    let nodes = scene.roots().flat_map(|root| [root].into_iter().chain(root.descendants()));
    let objects = nodes.flat_map(|node| node.objects());
    let objects = Vec::from_iter(
        objects.filter_map(|object| Some((Target::Object(object), types.of(scene.type_of(object)?.0)?))),
    );

    let successor_of = |atom: &Value| successors.get(&Target::of(atom)?);
    for (target, info) in objects {
        for leaf in 0..info.leaves.len() {
            let value = info.read_keeping(scene, target, leaf, |_| true);
            let Some(mut value) = value.filter(|value| value.any_atom(&|atom| successor_of(atom).is_some()))
            else {
                continue;
            };
            value.for_each_atom(&mut |atom| {
                if let Some(successor) = successor_of(atom) {
                    *atom = successor.to_value();
                }
            });
            super::build::write(scene, info, target, leaf, &value);
        }
    }
}
