//! Applies a saved level's [changes](super::changes) to the nodes that have just been built from its map.
//!
//! Each stand-in takes the place of its fresh node, and not the other way round, since the saved scene may hold handles
//! to it.

use std::mem;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    changes::SavedMapChanges,
    nodes::{MapNode, Role},
    numbering::{TilesetStarts, renumbered},
};
use crate::{
    base::warning,
    data::{prefab::Instance, reflect::Target},
    objects::{
        d2::{backdrop::Backdrop, label::Label},
        fixture::Fixture,
        tiles::{sprite::TileSprite, tile_map::TileMap},
    },
    scene::{GameObject, Keep, Node, NodeId, ObjectId, Scene},
};

/// Merges the stand-ins under `root` into the freshly built `nodes`. `tilesets` is the map's present numbering.
pub(super) fn apply(scene: &mut Scene, root: NodeId, nodes: &mut [MapNode], tilesets: &TilesetStarts) {
    let carriers = take_carriers(scene, root);
    if carriers.is_empty() {
        return;
    }

    let places: FxHashMap<_, _> =
        nodes.iter().enumerate().map(|(place, made)| (made.key.clone(), place)).collect();

    // Parents come first in `nodes`, so a stand-in always moves to a parent that stays.
    let mut matched = Vec::new();
    let mut unmatched = Vec::new();
    let mut taken = FxHashSet::default();
    for (stand_in, changes) in carriers.iter().filter(|(node, _)| *node != root) {
        let is_instance = scene.node(*stand_in).is_some_and(|node| node.get::<Instance>().is_some());
        let fits = |&&place: &&usize| {
            is_instance == matches!(nodes[place].role, Role::Instance(_)) && taken.insert(place)
        };
        match places.get(&changes.key).filter(fits) {
            Some(&place) => matched.push((place, *stand_in, changes)),
            None => unmatched.push((*stand_in, changes)),
        }
    }

    matched.sort_by_key(|(place, ..)| *place);
    for (place, stand_in, changes) in matched {
        take_place(scene, &mut nodes[place], stand_in, changes);
        restore_tiles(scene, &nodes[place], changes, tilesets);
    }
    for (stand_in, changes) in unmatched.into_iter().rev() {
        remove_unmatched(scene, stand_in, changes);
    }

    let removed = carriers.iter().flat_map(|(_, changes)| &changes.removed);
    for &place in removed.filter_map(|key| places.get(key)) {
        scene.destroy(nodes[place].node);
    }
    put_in_order(scene, root, nodes, &places, &carriers);
}

/// Detaches and returns the carriers of the level's node and of its stand-ins, parents first.
fn take_carriers(scene: &mut Scene, root: NodeId) -> Vec<(NodeId, SavedMapChanges)> {
    let mut carriers = Vec::new();
    let mut pending = vec![root];

    while let Some(node) = pending.pop() {
        // A node under a stand-in may have a level of its own, whose carrier has no key.
        let is_own = |scene: &Scene, handle| {
            scene.get::<SavedMapChanges>(handle).is_some_and(|it| it.key.is_empty() == (node == root))
        };
        let handle = scene.node(node).and_then(|it| it.handles().find(|&handle| is_own(scene, handle)));
        if let Some(handle) = handle {
            carriers.extend(scene.get_mut(handle).map(|changes| (node, mem::take(changes))));
            scene.detach(handle);
        }

        if handle.is_some() || node == root {
            pending.extend(scene.node(node).into_iter().flat_map(Node::children).map(Node::id));
        }
    }
    carriers
}

/// Replaces a fresh node with its stand-in. The stand-in gets everything from the map, and then its saved changes
/// again.
fn take_place(scene: &mut Scene, made: &mut MapNode, stand_in: NodeId, changes: &SavedMapChanges) {
    let fresh = made.node;
    // The saved values are read first, because the map's values are about to overwrite them.
    let changed = Vec::from_iter(
        changes.changed.iter().filter_map(|path| Some((path, scene.property(stand_in, path).ok()?))),
    );

    let parent = scene.node(fresh).and_then(Node::parent).map_or_else(NodeId::default, Node::id);
    if scene.node(stand_in).and_then(Node::parent).map(Node::id) != Some(parent) {
        scene.set_parent(stand_in, parent, Keep::Local).ok();
    }

    copy_settings(scene, fresh, stand_in);
    match &made.role {
        Role::Instance(paths) => copy_overrides(scene, fresh, stand_in, paths),
        role => {
            made.objects = copy_objects(scene, &made.objects, stand_in, &changes.objects).into();
            for child in Vec::from_iter(scene.node(fresh).into_iter().flat_map(Node::children).map(Node::id))
            {
                scene.set_parent(child, stand_in, Keep::Local).ok();
            }
            if let Some(mut node) = scene.node_mut(stand_in) {
                node.set_saved(*role != Role::Layer);
            }
        }
    }

    scene.destroy(fresh);
    made.node = stand_in;
    made.is_restored = true;

    for (path, value) in changed {
        if let Err(error) = scene.set_property(stand_in, path, value) {
            warning!("a saved change to {} of a map is left out: {error}", made.key);
        }
    }
}

/// Applies the saved tiles of a tile layer or a tile object, converted to the map's present numbering.
fn restore_tiles(scene: &mut Scene, made: &MapNode, changes: &SavedMapChanges, tilesets: &TilesetStarts) {
    let Some(&object) = made.objects.first() else { return };
    let renumber = |tile| renumbered(tile, &changes.tilesets, tilesets);

    if let Some(tiles) = scene.get_as_mut::<TileMap>(object) {
        let mut rows = changes.tiles.clone();
        rows.iter_mut().flat_map(|(_, row)| row).flatten().for_each(|tile| *tile = renumber(*tile));
        tiles.apply_edits(&rows);
    } else if !changes.tilesets.is_empty()
        && let Some(sprite) = scene.get_as_mut::<TileSprite>(object)
    {
        sprite.tile = renumber(sprite.tile);
    }
}

/// Copies a node's own properties, such as its transform and its name, where they differ.
fn copy_settings(scene: &mut Scene, from: NodeId, to: NodeId) {
    let info = &scene.types().node;
    for leaf in 0..info.leaves.len() {
        let [wanted, present] = [from, to].map(|node| info.read(scene, Target::Node(node), leaf));
        if let Some(value) = wanted.filter(|wanted| Some(wanted) != present.as_ref()) {
            info.write(scene, Target::Node(to), leaf, &value).ok();
        }
    }
}

/// Copies the properties at `paths` between two instances. A value that holds a handle is skipped, since the handle
/// would lead into the fresh instance.
fn copy_overrides(scene: &mut Scene, from: NodeId, to: NodeId, paths: &[String]) {
    for path in paths {
        let value = scene.property(from, path).ok();
        if let Some(value) = value.filter(|value| !value.any_atom(&|atom| Target::of(atom).is_some())) {
            scene.set_property(to, path, value).ok();
        }
    }
}

/// Copies the `fresh` objects over their stand-ins, and returns the objects that `node` then has in their places.
fn copy_objects(
    scene: &mut Scene,
    fresh: &[ObjectId],
    node: NodeId,
    stand_ins: &[ObjectId],
) -> Vec<ObjectId> {
    let copy_one = |(rank, &from): (usize, &ObjectId)| {
        let to = stand_ins.get(rank).copied();
        if to == Some(ObjectId::default()) {
            return ObjectId::default();
        }

        let copies = [copy::<TileMap>, copy::<TileSprite>, copy::<Fixture>, copy::<Backdrop>, copy::<Label>];
        copies.iter().find_map(|copy| copy(scene, from, node, to)).unwrap_or_default()
    };
    let objects = Vec::from_iter(fresh.iter().enumerate().map(copy_one));

    for &unused in stand_ins.iter().filter(|object| !objects.contains(object)) {
        scene.detach(unused);
    }

    // A file does not record that a fixture sleeps.
    for &object in &objects {
        if let Some(fixture) = scene.downcast::<Fixture>(object) {
            scene.sleep(fixture);
        }
    }
    objects
}

/// Copies the object `from` over `to`, or returns `None` if `from` is not a `T`. If `to` is not a `T`, the copy is a
/// new object on `node`.
fn copy<T: GameObject + Clone>(
    scene: &mut Scene,
    from: ObjectId,
    node: NodeId,
    to: Option<ObjectId>,
) -> Option<ObjectId> {
    let object = scene.get(scene.downcast::<T>(from)?)?.clone();
    let Some(stand_in) = to.and_then(|to| scene.downcast::<T>(to)) else {
        return scene.attach(node, object).map(Into::into);
    };

    *scene.get_mut(stand_in)? = object;
    Some(stand_in.into())
}

/// Removes a stand-in whose original is no longer in the map. Whatever the game has put on it or under it stays.
fn remove_unmatched(scene: &mut Scene, stand_in: NodeId, changes: &SavedMapChanges) {
    warning!("a saved level has changes to {}, which its map no longer has", changes.key);
    for &object in &changes.objects {
        scene.detach(object);
    }

    if scene
        .node(stand_in)
        .is_some_and(|node| node.objects().next().is_none() && node.children().next().is_none())
    {
        scene.destroy(stand_in);
    }
}

/// Sorts each node's children: first those that its carrier lists, then the map's others in the map's order, and then
/// the game's others.
fn put_in_order(
    scene: &mut Scene,
    root: NodeId,
    nodes: &[MapNode],
    places: &FxHashMap<String, usize>,
    carriers: &[(NodeId, SavedMapChanges)],
) {
    let ranks: FxHashMap<_, _> = nodes.iter().enumerate().map(|(place, made)| (made.node, place)).collect();
    let orders: FxHashMap<_, _> = carriers.iter().map(|(node, changes)| (*node, &changes.order)).collect();
    let has_children = |made: &&MapNode| !matches!(made.role, Role::Instance(_));

    for parent in nodes.iter().filter(has_children).map(|made| made.node).chain([root]) {
        let present = Vec::from_iter(scene.node(parent).into_iter().flat_map(Node::children).map(Node::id));
        let mut added = present.iter().filter(|child| !ranks.contains_key(child));
        let named = |key: &String| {
            if key.is_empty() { added.next().copied() } else { Some(nodes[*places.get(key)?].node) }
        };
        let listed: FxHashMap<_, _> =
            orders.get(&parent).copied().into_iter().flatten().filter_map(named).zip(0_usize..).collect();

        let mut wanted = present.clone();
        wanted.sort_by_key(|child| [&listed, &ranks].map(|it| it.get(child).copied().unwrap_or(usize::MAX)));
        if wanted != present {
            for child in wanted {
                _ = scene.reorder(child, usize::MAX);
            }
        }
    }
}
