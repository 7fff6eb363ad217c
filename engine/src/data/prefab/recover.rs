//! Restoring references and children once a reloaded prefab has regained the nodes or objects that it had lost.

use rustc_hash::FxHashMap;

use super::{
    build,
    instance::Instance,
    lost::{LostTargets, StrayChild},
};
use crate::{
    data::reflect::{Address, Target, Value},
    scene::{Keep, NodeId, SceneIn},
    spatial::space::Space,
};

/// Repairs every dead handle, and moves back every stray child, whose target exists again.
pub(super) fn recover<S: Space>(scene: &mut SceneIn<S>) {
    // The records are taken out of the scene so that both can be changed at once.
    let Some(mut lost) = scene.services.remove::<LostTargets>() else { return };
    let find = |scene: &SceneIn<S>, root: NodeId, address: &Address| {
        scene.node(root)?.get::<Instance>()?.find(scene, address)
    };

    // A record is kept only while its target is still missing and its instance still exists.
    let mut successors = FxHashMap::default();
    lost.handles.retain(|&handle, (root, address)| {
        let successor = find(scene, *root, address);
        successors.extend(successor.map(|successor| (handle, successor)));
        successor.is_none() && scene.node(*root).is_some()
    });

    // Strays go back in the scene's order, so that their order as siblings does not depend on the hash map's.
    let mut strays =
        Vec::from_iter(lost.children.drain().filter(|(child, stray)| stray.waits(scene, *child)));
    strays.sort_by_key(|(child, _)| scene.node(*child).map(|node| node.order()));
    for (child, stray) in strays {
        match find(scene, stray.root, &Address { node: stray.under.clone(), object: None }) {
            Some(parent) => move_back(scene, &stray, child, parent),
            None => _ = lost.children.insert(child, stray),
        }
    }

    scene.services.insert(lost);
    if !successors.is_empty() {
        replace_handles(scene, &successors);
    }
}

/// Puts a stray `child` under its own `parent` again, and undoes the adjustments that kept it in place meanwhile.
fn move_back<S: Space>(scene: &mut SceneIn<S>, stray: &StrayChild, child: NodeId, parent: Target) {
    let info = &scene.types().node;
    let target = Target::Node(child);
    scene.set_parent(child, parent, Keep::Local).ok();

    for (leaf, since, before) in &stray.adjusted {
        // A setting that the game has changed since keeps the game's value.
        if info.read(scene, target, *leaf).as_ref() == Some(since) {
            info.write(scene, target, *leaf, before).ok();
        }
    }
}

/// Replaces dead handles with their successors, in every property of every registered object. Any object may hold one,
/// so the whole scene is searched.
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
            build::write(scene, info, target, leaf, &value);
        }
    }
}
