//! Bringing instances up to date with their files.

use std::{mem, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    Instance,
    build::{self, Member},
    capture,
    document::Changes,
    template::Template,
};
use crate::{Handle, Keep, NodeId, scene::SceneIn, space::Space};

/// A resource of the scene: how many times one of its instances has been brought up to date.
#[derive(Default)]
struct Reloads(u64);

impl<S: Space> SceneIn<S> {
    /// It changes whenever a path may have come to lead somewhere else, through no doing of the game's.
    pub(crate) fn reloads(&self) -> u64 {
        self.resources.get().map_or(0, |Reloads(count)| *count)
    }

    pub(crate) fn refresh_instances(&mut self) {
        let behind = self.iter::<Instance>().filter(|(_, instance)| instance.prefab.clone().refresh());
        for instance in Vec::from_iter(behind.map(|(handle, _)| handle)) {
            refresh(self, instance);
            self.resources.get_or_default::<Reloads>().0 += 1;
        }
    }
}

/// Nodes and objects that the prefab still has stay the same ones, with their handles and all that they do not reflect.
fn refresh<S: Space>(scene: &mut SceneIn<S>, handle: Handle<Instance>) -> Option<()> {
    let old = scene.get(handle)?;
    let (intact, mut prefab) = (old.intact(scene, |_| true), old.prefab.clone());
    prefab.refresh();
    let (template, mut changes) = (Arc::clone(&prefab.compiled.template), old.differences(scene, &intact)?);
    let (mut members, mut lost, mut shuffled) =
        (vec![Member::default(); template.nodes.len()], Vec::new(), FxHashSet::default());
    let mut lost_objects = Vec::new();
    for (number, (node, member)) in
        old.template.nodes.iter().zip(&old.members).enumerate().filter(|it| intact[it.0])
    {
        let children = scene.node(member.node)?.children().map(|child| child.id());
        shuffled.extend((!old.is_in_order(number, &intact, children)).then_some(member.node));
        let Some(kept) = template.number_of(&node.key) else {
            keep_added_objects(scene, member, &node.key, &mut changes);
            lost.push(member.node);
            continue;
        };
        let (objects, gone) = member
            .objects
            .iter()
            .copied()
            .partition(|(slot, _)| template.nodes[kept].parts.iter().any(|part| part.slot() == *slot));
        members[kept] = Member { node: member.node, objects };
        lost_objects.extend(gone);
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
            .map(|(member, _)| mem::take(member).node),
    );
    lost_objects.into_iter().for_each(|(_, object)| _ = scene.detach(object));
    build::build(scene, &template, &nodes, &mut members, Some(NodeId::default()));
    remove(scene, &lost, members[0].node);
    put_in_order(scene, &template, &members, &shuffled);

    let place = scene.node(handle)?.path();
    for orphan in outcome.orphans.describe().iter().filter(|orphan| !known_orphans.contains(orphan)) {
        log::warn!("the prefab of {place} has lost the target of {orphan}. The change is kept");
    }
    let instance = scene.get_mut(handle)?;
    *instance = Instance { prefab, template, members, outcome };
    instance.forget_added_objects();
    Some(())
}

fn keep_added_objects<S: Space>(scene: &SceneIn<S>, member: &Member, key: &Arc<str>, changes: &mut Changes) {
    let objects = scene.node(member.node).into_iter().flat_map(|node| node.objects());
    for object in objects.filter(|&object| member.objects.iter().all(|own| own.1 != object)) {
        match capture::part(scene, &scene.types(), object) {
            Ok(part) => changes.added.push((key.clone(), part)),
            Err(cause) => log::warn!("a prefab has lost the node {key}, and an object goes with it: {cause}"),
        }
    }
}

/// Children that the game has put under them go to the instance's `root`, and stay where they are in the world.
/// Those that are not saved have been made by an object there, and go with it.
fn remove<S: Space>(scene: &mut SceneIn<S>, lost: &[NodeId], root: NodeId) {
    let all: FxHashSet<_> = lost.iter().collect();
    let children = lost
        .iter()
        .filter_map(|&node| scene.node(node))
        .flat_map(|node| node.children())
        .filter(|child| child.is_saved());
    for child in Vec::from_iter(children.map(|child| child.id()).filter(|child| !all.contains(child))) {
        if scene
            .set_parent(child, root, Keep::World)
            .or_else(|_| scene.set_parent(child, root, Keep::Local))
            .is_ok()
        {
            log::warn!(
                "a prefab has lost the parent of {}, which is now on its root",
                scene.node(child).map_or_else(String::new, |it| it.path())
            );
        }
    }
    lost.iter().for_each(|&node| _ = scene.destroy(node));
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
