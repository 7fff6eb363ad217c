//! Keeps the child nodes that hold a tile map's collision shapes in step with its tiles.
//!
//! The scene, and not the map, keeps the record of those nodes. The nodes are therefore found again after a game has
//! overwritten the map with another map, or with an older clone of the same one.

use std::mem;

use fanlight_render::{
    Layers, Rect,
    glam::{Affine2, BVec2, IVec2},
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{TileMap, fixture_blocks::FixtureBlocks};
use crate::{
    base::services::Service,
    objects::tiles::fixtures::FixtureProperties,
    scene::{Context, NodeId, ObjectId, SceneIn},
    spatial::space::Space,
};

/// A tile map's own part of the bookkeeping for its fixtures.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FixtureState {
    /// The collision layers of the fixtures, or `None` if the map has no fixtures.
    pub(super) layers: Option<Layers>,
    /// The revision of the record that the map was last in step with, or `None` if all fixtures must be rebuilt.
    revision: Option<u64>,
    /// The cells that have changed since that revision.
    stale: Vec<IVec2>,
    /// A number that tells apart several maps which are fields of one game object. It is 0 for a map that is an object
    /// itself.
    number: u64,
}

/// The scene's records of the fixture nodes of all its tile maps.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FixtureRecords {
    by_map: FxHashMap<(ObjectId, u64), FixtureRecord>,
    /// The last revision or number that was handed out.
    counter: u64,
}

impl Service for FixtureRecords {}

/// The fixture nodes of one tile map.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct FixtureRecord {
    revision: u64,
    /// The node of each cell. Empty if the map has blocks.
    nodes: FxHashMap<IVec2, NodeId>,
    /// The blocks that replace the cells' nodes once the map has had too many.
    blocks: Option<FixtureBlocks>,
}

/// Only the layers count: two maps are not made unequal by how far their nodes have been updated.
impl PartialEq for FixtureState {
    fn eq(&self, other: &Self) -> bool {
        self.layers == other.layers
    }
}

impl FixtureState {
    pub(super) fn set_layers(&mut self, layers: Option<Layers>) {
        self.layers = layers;
        self.note_all_changed();
    }

    pub(super) fn note_changed(&mut self, cell: IVec2) {
        if self.revision.is_some() {
            self.stale.push(cell);
        }
    }

    pub(super) fn note_all_changed(&mut self) {
        self.revision = None;
        self.stale.clear();
    }
}

impl FixtureRecord {
    fn destroy<S: Space>(self, scene: &mut SceneIn<S>) {
        let mut nodes = Vec::from_iter(self.nodes);
        // The order of destruction must not depend on the hash map's order.
        nodes.sort_unstable_by_key(|(cell, _)| cell.to_array());
        for (_, node) in nodes {
            scene.destroy(node);
        }

        if let Some(blocks) = self.blocks {
            blocks.destroy(scene);
        }
    }
}

impl FixtureRecords {
    fn next(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }
}

impl<S: Space> SceneIn<S> {
    /// Destroys the fixtures of the tile maps under `top`, and wakes those maps, which then build the fixtures again.
    /// The records of the fixtures stay with a scene, so this comes before a move to another.
    pub(crate) fn discard_tile_fixtures(&mut self, top: NodeId) {
        let Some(records) = self.services.get::<FixtureRecords>() else { return };
        let is_within = |map: ObjectId| self.node(map).is_some_and(|node| node.is_within(top));
        let mut keys = Vec::from_iter(records.by_map.keys().copied().filter(|&(map, _)| is_within(map)));
        keys.sort_unstable();

        for key in keys {
            self.wake(key.0);
            if let Some(record) = self.services.get_or_default::<FixtureRecords>().by_map.remove(&key) {
                record.destroy(self);
            }
        }
    }
}

impl TileMap {
    pub(super) fn add_fixtures(&mut self, context: &mut Context) {
        // A clone has the number and the revision of its original.
        self.fixtures = FixtureState { layers: self.fixtures.layers, ..FixtureState::default() };
        self.update_fixtures(context);
    }

    /// Rebuilds the fixtures of the cells that have changed, or of all cells if the map does not match the scene's
    /// record.
    pub(super) fn update_fixtures(&mut self, context: &mut Context) {
        let Some(layers) = self.fixtures.layers else { return self.remove_fixtures(context) };

        let key = self.record_key(context);
        let record = context.services.get::<FixtureRecords>().and_then(|records| records.by_map.get(&key));
        let is_in_step = record.is_some_and(|record| Some(record.revision) == self.fixtures.revision);

        if is_in_step && self.fixtures.stale.is_empty() {
            return;
        } else if !is_in_step {
            self.remove_fixtures(context);
            self.fixtures.stale = self.cells_with_shapes();
        }

        let mut record =
            context.services.get_or_default::<FixtureRecords>().by_map.remove(&key).unwrap_or_default();
        let mut stale = mem::take(&mut self.fixtures.stale);

        if record.blocks.is_none() && self.outgrows_nodes(&record, &stale) {
            mem::take(&mut record).destroy(context);
            record.blocks = Some(FixtureBlocks::default());
            stale = self.cells_with_shapes();
        }

        match &mut record.blocks {
            Some(blocks) => blocks.update(self, context, &stale, layers),
            None => {
                for cell in stale {
                    if let Some(node) = record.nodes.remove(&cell) {
                        context.destroy(node);
                    }
                    if let Some(node) = self.spawn_fixtures(context, cell, layers) {
                        record.nodes.insert(cell, node);
                    }
                }
            }
        }

        let records = context.services.get_or_default::<FixtureRecords>();
        record.revision = records.next();
        self.fixtures.revision = Some(record.revision);
        records.by_map.insert(key, record);
    }

    pub(super) fn remove_fixtures(&mut self, context: &mut Context) {
        if context.services.get::<FixtureRecords>().is_none() {
            return;
        }

        let key = self.record_key(context);
        if let Some(record) = context.services.get_or_default::<FixtureRecords>().by_map.remove(&key) {
            record.destroy(context);
        }
    }

    /// Whether too many cells would have nodes once the `stale` cells were updated.
    fn outgrows_nodes(&self, record: &FixtureRecord, stale: &[IVec2]) -> bool {
        if record.nodes.len() + stale.len() <= Self::MAX_CELL_NODES {
            return false;
        }

        // A cell may be listed more than once.
        let replaced = FxHashSet::from_iter(stale.iter().filter(|cell| record.nodes.contains_key(cell)));
        let room = Self::MAX_CELL_NODES - (record.nodes.len() - replaced.len());

        let mut added = FxHashSet::default();
        let mut with_shapes =
            stale.iter().filter(|&&cell| self.kind(cell).is_some_and(|kind| !kind.shapes.is_empty()));
        with_shapes.any(|cell| added.insert(cell) && added.len() > room)
    }

    /// Returns the map's key in the scene's records. A map that is a field of another object is given its number here.
    fn record_key(&mut self, context: &mut Context) -> (ObjectId, u64) {
        let object = context.id();
        if context.is_running::<Self>() {
            self.fixtures.number = 0;
        } else if self.fixtures.number == 0 {
            self.fixtures.number = context.services.get_or_default::<FixtureRecords>().next();
        }
        (object, self.fixtures.number)
    }

    fn cells_with_shapes(&self) -> Vec<IVec2> {
        let mut cells = Vec::new();
        self.cells.visit(self.grid.lattice().places_near(Rect::EVERYTHING), BVec2::FALSE, |place, tile| {
            if self.tileset.get(tile.id()).is_some_and(|kind| !kind.shapes.is_empty()) {
                cells.push(self.grid.cell_of(place));
            }
        });
        cells
    }

    /// Spawns a child node with the fixtures of `cell`. Returns `None` if the cell has no collision shape.
    fn spawn_fixtures(&self, context: &mut Context, cell: IVec2, layers: Layers) -> Option<NodeId> {
        let mut colliders = self.colliders_with_shapes(cell).peekable();
        let kind = colliders.peek().and(self.kind(cell))?;

        let center = self.grid.cell_rect(cell).center();
        let parent = context.this().id();
        let node = context.spawn_node_under(parent, center)?;
        context.node_mut(node)?.set_visible(false).set_saved(false);

        for (collider, shape) in colliders {
            let collider = collider.transformed(Affine2::from_translation(-center));
            FixtureProperties(&[&shape.properties, &kind.properties]).attach(context, node, collider, layers);
        }
        Some(node)
    }
}
