//! Bringing instances up to date after their prefabs' files have changed.

use std::{mem, sync::Arc};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{
    build::{self, Member},
    capture,
    changes::InstanceChanges,
    instance::{Instance, Readout},
    lost::LostTargets,
    part::NodeKey,
    recover::recover,
    template::Template,
};
use crate::{
    base::{services::Service, warning},
    data::reflect::Target,
    scene::{Handle, NodeId, SceneIn},
    spatial::space::Space,
};

/// A service of the scene that counts how many times an instance has been brought up to date.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Reloads(u64);

impl Service for Reloads {}

impl<S: Space> SceneIn<S> {
    /// Returns a counter that changes whenever a reload may have made a path lead somewhere else. Code that caches
    /// resolved paths compares it.
    pub(crate) fn reloads(&self) -> u64 {
        self.services.get().map_or(0, |Reloads(count)| *count)
    }

    pub(crate) fn has_outdated_instances(&self) -> bool {
        self.outdated_instances().next().is_some()
    }

    fn outdated_instances(&self) -> impl Iterator<Item = Handle<Instance>> {
        self.iter::<Instance>()
            .filter(|(_, instance)| instance.prefab.clone().refresh())
            .map(|(handle, _)| handle)
    }

    /// Rebuilds every instance whose prefab has been reloaded, and then repairs references to whatever has come back.
    pub(crate) fn refresh_instances(&mut self) {
        for instance in Vec::from_iter(self.outdated_instances()) {
            refresh(self, instance);
            self.services.get_or_default::<Reloads>().0 += 1;
        }

        recover(self);
    }
}

/// Updates one instance in place. Nodes and objects that the prefab still has are kept, so their handles stay valid and
/// their unreflected fields survive.
///
/// This is a three-way merge: the instance's differences from the old template are applied to the new template, and the
/// live nodes are then changed to match the result.
fn refresh<S: Space>(scene: &mut SceneIn<S>, handle: Handle<Instance>) -> Option<()> {
    let old = scene.get(handle)?;
    let intact = old.intact(scene, |_| true);
    let mut prefab = old.prefab.clone();
    prefab.refresh();
    let template = Arc::clone(&prefab.compiled.template);

    // Find what the game has changed. This must be measured against the old template, or the file's own edits would
    // look like overrides.
    let mut changes = old.differences(scene, &intact, &|info, target, leaf| {
        LostTargets::read(scene, info, target, leaf).map(Readout::Value)
    })?;

    // Match the old members to the new template by key, which survives renaming and moving. Whatever has no match is
    // lost.
    let mut members = vec![Member::default(); template.nodes.len()];
    let mut reordered = FxHashSet::default();
    let mut lost = Vec::new();
    let mut lost_objects = Vec::new();
    let mut lost_addresses = Vec::new();
    for (number, (node, member)) in
        old.template.nodes.iter().zip(old.members.iter()).enumerate().filter(|it| intact[it.0])
    {
        let children = scene.node(member.node)?.children().map(|child| child.id());
        if !old.is_in_order(number, &intact, children) {
            reordered.insert(member.node);
        }

        let Some(kept) = template.number_of(&node.key) else {
            keep_added_objects(scene, member, &node.key, &mut changes);
            lost.push((member.node, node.key.clone()));
            lost_addresses.extend(old.addresses(scene, number));
            continue;
        };

        let (objects, gone): (_, SmallVec<_>) = member
            .objects
            .iter()
            .copied()
            .partition(|(slot, _)| template.nodes[kept].parts.iter().any(|part| part.slot() == *slot));
        members[kept] = Member { node: member.node, objects };
        for (_, object) in gone {
            let addresses = old.addresses(scene, number).into_iter();
            lost_addresses.extend(addresses.filter(|(_, target)| *target == Target::Object(object)));
            lost_objects.push(object);
        }
    }

    // Changes that were already orphaned are not reported again.
    let known_orphans = FxHashSet::from_iter(old.orphans());

    // Apply the game's changes to the new template.
    let mut nodes = template.nodes.clone();
    let outcome = template.apply(&changes, &mut nodes);

    // The prefab may have moved a node under one that this instance has removed.
    lost.extend(
        members
            .iter_mut()
            .zip(&nodes)
            .filter(|(_, node)| node.is_removed)
            .map(|(member, node)| (mem::take(member).node, node.key.clone())),
    );

    // Losses are recorded before building, so that handles to lost targets are kept instead of being read as `None`.
    for (address, target) in lost_addresses {
        LostTargets::note(scene, target, members[0].node, address);
    }

    for object in lost_objects {
        scene.detach(object);
    }

    // Lost nodes are destroyed only after building, which moves their surviving children to new parents.
    build::build(scene, &template, &nodes, &mut members, Some(NodeId::default()));
    remove(scene, &lost, members[0].node);
    put_in_order(scene, &template, &members, &reordered);

    let place = scene.node(handle)?.path();
    for orphan in outcome.orphans.describe().iter().filter(|orphan| !known_orphans.contains(*orphan)) {
        warning!("the prefab of {place} has lost the target of {orphan}. The change is kept");
    }

    let instance = scene.get_mut(handle)?;
    *instance = Instance::new(prefab, template, members, outcome);
    instance.forget_added_objects();
    Some(())
}

/// Records the objects that the game has added to a node which is about to be lost. They become orphaned changes, and
/// are made again if the node comes back.
fn keep_added_objects<S: Space>(
    scene: &SceneIn<S>,
    member: &Member,
    key: &NodeKey,
    changes: &mut InstanceChanges,
) {
    let objects = scene.node(member.node).into_iter().flat_map(|node| node.objects());
    for object in objects.filter(|&object| member.objects.iter().all(|own| own.1 != object)) {
        match capture::part(scene, &scene.types(), object) {
            Ok(part) => changes.added.push((key.clone(), part)),
            Err(cause) => {
                warning!("a prefab has lost the node {key}, and an object goes with it: {cause}")
            }
        }
    }
}

/// Destroys the `lost` nodes. Children that the game has put under them move to the instance's `root`, and stay where
/// they are in the world. Children that are not saved were made by an object of the lost node, and are destroyed with
/// it.
fn remove<S: Space>(scene: &mut SceneIn<S>, lost: &[(NodeId, NodeKey)], root: NodeId) {
    let all: FxHashSet<_> = lost.iter().map(|(node, _)| *node).collect();
    for (node, key) in lost {
        let children = scene.node(*node).into_iter().flat_map(|node| node.children());
        let added = children.filter(|child| child.is_saved() && !all.contains(&child.id()));
        for (child, path) in Vec::from_iter(added.map(|child| (child.id(), child.path()))) {
            warning!("a prefab has lost the parent of {path}, which waits on the instance's root");
            LostTargets::move_to_root(scene, child, root, key.clone());
        }
    }

    lost.iter().for_each(|(node, _)| _ = scene.destroy(*node));
}

/// Puts the prefab's children first and in its order, except where the game has `reordered` them.
fn put_in_order<S: Space>(
    scene: &mut SceneIn<S>,
    template: &Template,
    members: &[Member],
    reordered: &FxHashSet<NodeId>,
) {
    for (node, member) in
        template.nodes.iter().zip(members).filter(|(_, member)| !reordered.contains(&member.node))
    {
        let now = Vec::from_iter(
            scene.node(member.node).into_iter().flat_map(|it| it.children()).map(|it| it.id()),
        );
        let own = Vec::from_iter(
            node.children.iter().map(|&child| members[child].node).filter(|&it| scene.node(it).is_some()),
        );

        if !now.starts_with(&own) {
            // Moving each child to the end in turn leaves them all in this order.
            let theirs: FxHashSet<_> = own.iter().collect();
            own.iter()
                .chain(now.iter().filter(|child| !theirs.contains(child)))
                .for_each(|&child| _ = scene.reorder(child, usize::MAX));
        }
    }
}
