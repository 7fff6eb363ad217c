//! Bringing instances up to date with their files.

use std::{mem, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    build::{self, Member},
    capture,
    document::{InstanceChanges, NodeKey},
    instance::{Instance, Readout},
    lost::Lost,
    template::Template,
};
use crate::{
    base::services::Service,
    data::reflect::Target,
    scene::{Handle, NodeId, SceneIn},
    spatial::space::Space,
};

/// A resource of the scene: how many times one of its instances has been brought up to date.
#[derive(Default)]
struct Reloads(u64);

impl Service for Reloads {}

impl<S: Space> SceneIn<S> {
    /// It changes whenever a path may have come to lead somewhere else, through no doing of the game's.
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

    pub(crate) fn refresh_instances(&mut self) {
        for instance in Vec::from_iter(self.outdated_instances()) {
            refresh(self, instance);
            self.services.get_or_default::<Reloads>().0 += 1;
        }
        Lost::recover(self);
    }
}

/// Nodes and objects that the prefab still has stay the same ones, with their handles and all that they do not reflect.
fn refresh<S: Space>(scene: &mut SceneIn<S>, handle: Handle<Instance>) -> Option<()> {
    let old = scene.get(handle)?;
    let (intact, mut prefab) = (old.intact(scene, |_| true), old.prefab.clone());
    prefab.refresh();
    let template = Arc::clone(&prefab.compiled.template);
    let mut changes = old.differences(scene, &intact, &|info, target, leaf| {
        Lost::read(scene, info, target, leaf).map(Readout::Value)
    })?;
    let (mut members, mut lost, mut shuffled) =
        (vec![Member::default(); template.nodes.len()], Vec::new(), FxHashSet::default());
    let mut lost_objects = Vec::new();
    let mut lost_addresses = Vec::new();
    for (number, (node, member)) in
        old.template.nodes.iter().zip(&old.members).enumerate().filter(|it| intact[it.0])
    {
        let children = scene.node(member.node)?.children().map(|child| child.id());
        shuffled.extend((!old.is_in_order(number, &intact, children)).then_some(member.node));
        let Some(kept) = template.number_of(&node.key) else {
            keep_added_objects(scene, member, &node.key, &mut changes);
            lost.push((member.node, node.key.clone()));
            lost_addresses.extend(old.addresses(scene, number));
            continue;
        };
        let (objects, gone): (_, smallvec::SmallVec<_>) = member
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
    let known_orphans = old.orphans();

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
    for (address, target) in lost_addresses {
        Lost::note(scene, target, members[0].node, address);
    }
    lost_objects.into_iter().for_each(|object| _ = scene.detach(object));
    build::build(scene, &template, &nodes, &mut members, Some(NodeId::default()));
    remove(scene, &lost, members[0].node);
    put_in_order(scene, &template, &members, &shuffled);

    let place = scene.node(handle)?.path();
    for orphan in outcome.orphans.describe().iter().filter(|orphan| !known_orphans.contains(orphan)) {
        crate::base::warning!("the prefab of {place} has lost the target of {orphan}. The change is kept");
    }
    let instance = scene.get_mut(handle)?;
    *instance = Instance { prefab, template, members, outcome };
    instance.forget_added_objects();
    Some(())
}

fn keep_added_objects<S: Space>(
    scene: &SceneIn<S>,
    member: &Member,
    key: &Arc<str>,
    changes: &mut InstanceChanges,
) {
    let objects = scene.node(member.node).into_iter().flat_map(|node| node.objects());
    for object in objects.filter(|&object| member.objects.iter().all(|own| own.1 != object)) {
        match capture::part(scene, &scene.types(), object) {
            Ok(part) => changes.added.push((key.clone(), part)),
            Err(cause) => {
                crate::base::warning!("a prefab has lost the node {key}, and an object goes with it: {cause}")
            }
        }
    }
}

/// Children that the game has put under them go to the instance's `root`, and stay where they are in the world.
/// Those that are not saved have been made by an object there, and go with it.
fn remove<S: Space>(scene: &mut SceneIn<S>, lost: &[(NodeId, NodeKey)], root: NodeId) {
    let all: FxHashSet<_> = lost.iter().map(|(node, _)| *node).collect();
    for (node, key) in lost {
        let children = scene.node(*node).into_iter().flat_map(|node| node.children());
        let added = children.filter(|child| child.is_saved() && !all.contains(&child.id()));
        for (child, path) in Vec::from_iter(added.map(|child| (child.id(), child.path()))) {
            crate::base::warning!(
                "a prefab has lost the parent of {path}, which waits on the instance's root"
            );
            Lost::rescue(scene, child, root, key.clone());
        }
    }
    lost.iter().for_each(|(node, _)| _ = scene.destroy(*node));
}

/// Puts the prefab's children first and in its order, except where the game has `shuffled` them.
fn put_in_order<S: Space>(
    scene: &mut SceneIn<S>,
    template: &Template,
    members: &[Member],
    shuffled: &FxHashSet<NodeId>,
) {
    for (node, member) in
        template.nodes.iter().zip(members).filter(|(_, member)| !shuffled.contains(&member.node))
    {
        let now = Vec::from_iter(
            scene.node(member.node).into_iter().flat_map(|it| it.children()).map(|it| it.id()),
        );
        let own = Vec::from_iter(
            node.children.iter().map(|&child| members[child].node).filter(|&it| scene.node(it).is_some()),
        );
        if !now.starts_with(&own) {
            let theirs: FxHashSet<_> = own.iter().collect();
            own.iter()
                .chain(now.iter().filter(|child| !theirs.contains(child)))
                .for_each(|&child| _ = scene.reorder(child, usize::MAX));
        }
    }
}
