//! Saves a level as its differences from the map.
//!
//! The level is built a second time in a scratch scene, and compared with that copy. A node that is the same in both is
//! left out of the file. Any other node is saved as a *stand-in*: an ordinary node, with whatever the game has put on
//! it and under it, whose objects from the map have only their changed properties. A *carrier*, which is a component
//! that exists only in the file, says which of the map's nodes the stand-in stands for.

use std::iter;

use fanlight_render::glam::{IVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Level,
    nodes::{MapNode, Role},
    numbering::TilesetStarts,
};
use crate::{
    data::{
        prefab::{Amendments, SavedSleep},
        reflect,
        reflect::{Address, Target, TypeInfo, TypeRegistry, Types, Value},
    },
    objects::tiles::{sprite::TileSprite, tile::Tile, tile_map::TileMap, tileset::Tileset},
    scene::{Component, Node, NodeId, ObjectId, Scene},
};

/// The carrier that records how one node differs from what the map builds. The level detaches it while building.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedMapChanges {
    /// The [key](MapNode::key) of the map's node that this node stands for. The key is empty on the level's own node.
    pub(super) key: String,
    /// The stand-in for each object that the map puts on the node. An object that the game has detached has the default
    /// id.
    pub(super) objects: Vec<ObjectId>,
    /// The paths of the properties that have the stand-in's value, and not the map's.
    pub(super) changed: Vec<String>,
    /// Rows of changed cells, each with its first cell.
    pub(super) tiles: Vec<(IVec2, Vec<Option<Tile>>)>,
    /// How the map's tilesets were numbered, if any tile of theirs is saved.
    pub(super) tilesets: TilesetStarts,
    /// The keys of the children from the map that have been destroyed or moved away.
    pub(super) removed: Vec<String>,
    /// The keys of the children, if they have been reordered. An empty key stands for the next child that is not the
    /// map's.
    pub(super) order: Vec<String>,
}

reflect!(SavedMapChanges { key, objects, changed, tiles, tilesets, removed, order });

impl Component for SavedMapChanges {}

/// Compares a live level with a copy that is freshly built from its map in a scratch scene.
struct Comparison<'a> {
    scene: &'a Scene,
    scratch: &'a Scene,
    types: &'a Types,
    /// The map's tileset, which most tile objects share. It is checked for edits once, and not for each object.
    map_tileset: &'a Tileset,
    is_map_tileset_edited: bool,
}

impl SavedMapChanges {
    /// Amends a save so that each level in it holds only its differences from its map.
    pub(crate) fn amend(scene: &Scene, amendments: &mut Amendments) -> Result<(), String> {
        for (handle, level) in scene.iter::<Level>() {
            let Some(root) = scene.node(handle).filter(|&root| amendments.covers(root)) else { continue };

            // A level with classes cannot be saved, and their callbacks must not run merely because the level is
            // cloned.
            if !level.classes.0.is_empty() || level.nodes.is_empty() {
                continue;
            }

            // A stale level is about to be rebuilt, and keeps only the nodes that have been added to it.
            if !level.is_stale {
                amend_level(scene, root, level, amendments)?;
            } else if !Level::added_nodes(scene, &level.nodes).is_empty() {
                return Err(
                    "a level's properties have changed, and it has not had a tick to follow them".into()
                );
            }
        }

        Ok(())
    }

    /// Whether the changes include tiles whose ids refer to the map's tilesets.
    fn has_map_tiles(&self) -> bool {
        let is_changed = |paths: &[&str]| self.changed.iter().any(|path| paths.contains(&path.as_str()));
        (!self.tiles.is_empty() || is_changed(&["TileSprite.tile"]))
            && !is_changed(&["TileSprite.tileset", "TileMap.tileset"])
    }

    fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.tiles.is_empty() && self.removed.is_empty() && self.order.is_empty()
    }
}

/// Chooses which of a level's nodes are saved, and gives each of those a carrier.
fn amend_level(scene: &Scene, root: Node, level: &Level, amendments: &mut Amendments) -> Result<(), String> {
    let mut scratch = Scene::new(scene.assets().clone(), scene.problems.clone());
    scratch.services.insert(scene.services.expect::<TypeRegistry>().clone());
    let scratch_root = scratch.spawn_node(Vec2::ZERO);
    let originals = level.make_nodes(&mut scratch, scratch_root).map_err(|error| error.to_string())?;
    let originals: FxHashMap<_, _> = originals.iter().map(|original| (&original.key, original)).collect();

    let types = scene.types();
    let map_tileset = &level.map.tileset;
    let comparison = Comparison {
        scene,
        scratch: &scratch,
        types: &types,
        map_tileset,
        is_map_tileset_edited: map_tileset.has_edited_texture(),
    };

    let (places, mut removed) = find_unmoved(scene, root, &level.nodes, amendments);
    let mut changes_under = |place: Option<usize>, node: Node| SavedMapChanges {
        removed: removed.remove(&place).unwrap_or_default(),
        order: changed_order(node, &level.nodes, &places),
        ..SavedMapChanges::default()
    };

    // Children are visited first, since a saved child needs its parent to be saved too.
    let mut has_stand_ins = false;
    for (place, made) in
        level.nodes.iter().enumerate().rev().filter(|(_, made)| places.contains_key(&made.node))
    {
        let Some(node) = scene.node(made.node).filter(|node| node.is_saved() || made.role == Role::Layer)
        else {
            continue;
        };
        let Some(original) = originals.get(&made.key) else {
            return Err(format!("a level is out of step with its map, which lacks {}", made.key));
        };

        let mut changes = SavedMapChanges { key: made.key.clone(), ..changes_under(Some(place), node) };
        let is_alike = comparison.compare(node, made, original, &mut changes, amendments);

        if changes.has_map_tiles() {
            changes.tilesets.clone_from(&level.map.tileset_starts);
        }

        let is_needed = !is_alike || !changes.is_empty() || made.is_restored;
        amendments.is_saved.insert(made.node, is_needed);
        if is_needed {
            amendments.add_carrier(&types, made.node, &changes);
            has_stand_ins = true;
        }
    }

    let changes = changes_under(None, root);
    if (has_stand_ins || !changes.is_empty()) && root.handles::<Level>().count() > 1 {
        return Err("a level that has been changed needs a node of its own".into());
    } else if !changes.is_empty() {
        amendments.add_carrier(&types, root.id(), &changes);
    }
    Ok(())
}

/// The keys of the nodes that have left their parents, by the parent's index. The level's own node is `None`.
type Removals = FxHashMap<Option<usize>, Vec<String>>;

/// Returns the index in `nodes` of each node that is still under its original parent, and the keys of those that are
/// not.
fn find_unmoved(
    scene: &Scene,
    root: Node,
    nodes: &[MapNode],
    amendments: &mut Amendments,
) -> (FxHashMap<NodeId, usize>, Removals) {
    let mut places = FxHashMap::default();
    let mut removed = Removals::default();

    for (place, made) in nodes.iter().enumerate() {
        let parent = made.parent.map_or(root.id(), |parent| nodes[parent].node);
        let is_parent_in_place = made.parent.is_none() || places.contains_key(&parent);
        let actual_parent = scene.node(made.node).and_then(Node::parent).map(Node::id);

        if is_parent_in_place && actual_parent == Some(parent) {
            places.insert(made.node, place);
            continue;
        }

        if is_parent_in_place {
            removed.entry(made.parent).or_default().push(made.key.clone());
        }
        // A node that has left the level is saved whole, as any other is.
        if made.role == Role::Layer {
            amendments.is_saved.insert(made.node, true);
        }
    }

    (places, removed)
}

/// Returns the keys of the children of `parent` in their present order, as [`SavedMapChanges::order`] holds them. The
/// list is empty if the map's children come first, in the map's order.
fn changed_order(parent: Node, nodes: &[MapNode], places: &FxHashMap<NodeId, usize>) -> Vec<String> {
    let children = parent.children().filter(|child| child.is_saved() || places.contains_key(&child.id()));
    let ranks = Vec::from_iter(children.map(|child| places.get(&child.id()).copied().unwrap_or(usize::MAX)));
    if ranks.is_sorted() {
        return Vec::new();
    }

    ranks.into_iter().map(|rank| nodes.get(rank).map_or_else(String::new, |made| made.key.clone())).collect()
}

impl Comparison<'_> {
    /// Records in `changes` each property that the map sets and the game has changed. Returns whether everything else
    /// about the node matches the map, and nothing else in the save needs the node.
    fn compare(
        &self,
        node: Node,
        made: &MapNode,
        original: &MapNode,
        changes: &mut SavedMapChanges,
        amendments: &mut Amendments,
    ) -> bool {
        let settings =
            self.changed_leaves(&self.types.node, [made.node, original.node].map(Target::Node), |_| None);
        changes.changed.extend(settings.into_iter().map(|leaf| self.types.node.leaves[leaf].path.clone()));

        let is_wanted = |node: Node, amendments: &Amendments| {
            amendments.referenced.contains(&node.id()) || amendments.has_carrier(node.id())
        };

        if let Role::Instance(paths) = &made.role {
            let differs = |path: &&String| {
                self.scene.property(made.node, path).ok() != self.scratch.property(original.node, path).ok()
            };
            changes.changed.extend(paths.iter().filter(differs).cloned());

            // A level within the instance has changes of its own to save.
            let is_wanted =
                subtree(node).any(|node| is_wanted(node, amendments) || node.get::<Level>().is_some());
            return !is_wanted
                && self.scratch.node(original.node).is_some_and(|original| self.are_alike(node, original));
        }

        let mut is_alike = node.objects().eq(made.objects.iter().copied());
        changes.objects = made.objects.to_vec();
        for (object, info, number) in self.scene.registered_on(made.node, self.types) {
            let rank = made.objects.iter().position(|&own| own == object);
            let Some(&twin) = rank.and_then(|rank| original.objects.get(rank)) else { continue };

            let leaves = self.changed_in_object(info, object, twin, changes);
            let address = Address { node: "".into(), object: Some((info.clone(), number)) };
            changes.changed.extend(leaves.iter().map(|&leaf| address.path_to(&info.leaves[leaf].path)));
            amendments.partial.insert(object, leaves);
            is_alike &= !SavedSleep::covers(self.scene, self.types, object) || self.scratch.is_asleep(twin);
        }

        for object in &mut changes.objects {
            if !self.scene.contains(*object) {
                *object = ObjectId::default();
            }
        }

        is_alike && !is_wanted(node, amendments) && !node.children().any(|child| amendments.saves(child))
    }

    /// Returns the leaves of `object` that differ from those of its `twin` in the scratch scene. Tiles and tilesets are
    /// compared directly, since their reflected values are large.
    fn changed_in_object(
        &self,
        info: &TypeInfo,
        object: ObjectId,
        twin: ObjectId,
        changes: &mut SavedMapChanges,
    ) -> Vec<usize> {
        let is_changed = |own: &Tileset, theirs: &Tileset| {
            let is_edited = if own.is_shared_with(self.map_tileset) {
                self.is_map_tileset_edited
            } else {
                own.has_edited_texture()
            };
            is_edited || !own.is_shared_with(theirs)
        };
        let targets = [object, twin].map(Target::Object);

        if let Some((own, theirs)) =
            self.scene.get_as::<TileMap>(object).zip(self.scratch.get_as::<TileMap>(twin))
        {
            let has_same_grid = own.grid() == theirs.grid();
            if has_same_grid {
                changes.tiles = own.edits_since(theirs);
            }

            self.changed_leaves(info, targets, |path| match path {
                "rows" => Some(!has_same_grid),
                "tileset" => Some(is_changed(own.tileset(), theirs.tileset())),
                _ => None,
            })
        } else if let Some((own, theirs)) =
            self.scene.get_as::<TileSprite>(object).zip(self.scratch.get_as::<TileSprite>(twin))
        {
            self.changed_leaves(info, targets, |path| {
                (path == "tileset").then(|| is_changed(&own.tileset, &theirs.tileset))
            })
        } else {
            self.changed_leaves(info, targets, |_| None)
        }
    }

    /// Returns the leaves that differ between two targets. `is_changed` may decide for a leaf by its path, and the
    /// values of the other leaves are compared.
    fn changed_leaves(
        &self,
        info: &TypeInfo,
        [own, twin]: [Target; 2],
        is_changed: impl Fn(&str) -> Option<bool>,
    ) -> Vec<usize> {
        let differs = |leaf: usize| {
            let values =
                info.read_packed(self.scene, own, leaf).zip(info.read_packed(self.scratch, twin, leaf));
            values.is_none_or(|(own, theirs)| own.has_edits() || !own.is_same(&theirs))
        };

        (0..info.leaves.len())
            .filter(|&leaf| is_changed(&info.leaves[leaf].path).unwrap_or_else(|| differs(leaf)))
            .collect()
    }

    /// Whether two subtrees have the same nodes and objects, with the same properties.
    fn are_alike(&self, own: Node, original: Node) -> bool {
        let [own, original] = [own, original].map(|top| Vec::from_iter(subtree(top).flat_map(targets)));
        let counterparts: FxHashMap<_, _> = original.iter().copied().zip(own.iter().copied()).collect();

        let is_alike = |(&own, &twin): (&Target, &Target)| {
            // This is `None` if the two differ in their type, parent or sleep. It is `Some(None)` for objects of an
            // unregistered type, which have no properties to compare.
            let info = match (own, twin) {
                (Target::Node(own), Target::Node(twin)) => {
                    let parent = |scene: &Scene, node: NodeId| {
                        scene.node(node)?.parent().map(|it| Target::Node(it.id()))
                    };
                    let expected =
                        parent(self.scratch, twin).and_then(|parent| counterparts.get(&parent).copied());
                    (expected.is_none() || expected == parent(self.scene, own))
                        .then_some(Some(&self.types.node))
                }
                (Target::Object(own), Target::Object(twin)) => {
                    let id = self.scene.type_of(own).filter(|&it| Some(it) == self.scratch.type_of(twin));
                    id.filter(|_| !SavedSleep::covers(self.scene, self.types, own))
                        .map(|(id, _)| self.types.of(id))
                }
                _ => None,
            };

            let is_same_leaf = |info: &TypeInfo, leaf: usize| {
                let mut expected = info.read_packed(self.scratch, twin, leaf).unwrap_or_default();
                // A handle in the scratch scene should match the handle of its counterpart in the live scene.
                expected.for_each_atom(&mut |atom| {
                    if let Some(handle) = Target::of(atom) {
                        *atom = counterparts.get(&handle).map_or(Value::None, |it| it.to_value());
                    }
                });
                info.read_packed(self.scene, own, leaf)
                    .is_some_and(|value| !value.has_edits() && value.is_same(&expected))
            };
            info.is_some_and(|info| {
                info.is_none_or(|info| (0..info.leaves.len()).all(|leaf| is_same_leaf(info, leaf)))
            })
        };

        own.len() == original.len() && own.iter().zip(&original).all(is_alike)
    }
}

/// Returns `top` and those of its descendants that are saved.
fn subtree(top: Node) -> impl Iterator<Item = Node> {
    let mut left_out = FxHashSet::default();
    iter::once(top).chain(top.descendants().filter(move |node| {
        let is_saved = node.is_saved() && node.parent().is_none_or(|parent| !left_out.contains(&parent.id()));
        if !is_saved {
            left_out.insert(node.id());
        }
        is_saved
    }))
}

/// Returns a node and its objects, as targets for reflection.
fn targets(node: Node) -> impl Iterator<Item = Target> {
    iter::once(Target::Node(node.id())).chain(node.objects().map(Target::Object))
}
