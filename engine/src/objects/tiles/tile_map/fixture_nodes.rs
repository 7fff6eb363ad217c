//! Keeps the child nodes that hold a tile map's collision shapes in step with its tiles.
//!
//! The scene has the record of those nodes, and not the map. So they are found again after a game has put another map in
//! the object's place, or an older clone of the same one.

use std::mem;

use fanlight_render::{
    Layers, Rect,
    glam::{Affine2, BVec2, IVec2},
};
use rustc_hash::FxHashMap;

use super::TileMap;
use crate::{
    base::services::Service,
    objects::tiles::fixtures::FixtureProperties,
    scene::{Context, NodeId, ObjectId},
};

/// What a map knows of its fixtures.
#[derive(Clone, Default)]
pub(super) struct FixtureState {
    /// With `None`, the map is to have no fixtures.
    pub(super) layers: Option<Layers>,
    /// The revision of the record that the map was last in step with, unless all must be made anew.
    revision: Option<u64>,
    /// The cells that have changed since then.
    stale: Vec<IVec2>,
    /// Tells apart several maps that one object of the game's holds. It is 0 for a map that is an object itself.
    number: u64,
}

/// A resource of the scene.
#[derive(Default)]
struct Records {
    by_map: FxHashMap<(ObjectId, u64), FixtureRecord>,
    /// The last revision or number that was handed out.
    counter: u64,
}

impl Service for Records {}

#[derive(Default)]
struct FixtureRecord {
    revision: u64,
    nodes: FxHashMap<IVec2, NodeId>,
}

/// How far two maps have got with their nodes makes no difference between them.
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
        self.stale.extend(self.revision.map(|_| cell));
    }

    pub(super) fn note_all_changed(&mut self) {
        self.revision = None;
        self.stale.clear();
    }
}

impl Records {
    fn next(&mut self) -> u64 {
        self.counter += 1;
        self.counter
    }
}

impl TileMap {
    pub(super) fn add_fixtures(&mut self, context: &mut Context) {
        // A clone has the number and the revision of its original.
        self.fixtures = FixtureState { layers: self.fixtures.layers, ..FixtureState::default() };
        self.update_fixtures(context);
    }

    pub(super) fn update_fixtures(&mut self, context: &mut Context) {
        let Some(layers) = self.fixtures.layers else { return self.remove_fixtures(context) };
        let key = self.record_key(context);
        let record = context.services.get::<Records>().and_then(|records| records.by_map.get(&key));
        let is_in_step = record.is_some_and(|record| Some(record.revision) == self.fixtures.revision);
        if is_in_step && self.fixtures.stale.is_empty() {
            return;
        } else if !is_in_step {
            self.remove_fixtures(context);
            self.fixtures.stale = self.solid_cells();
        }

        let mut record = context.services.get_or_default::<Records>().by_map.remove(&key).unwrap_or_default();
        for cell in mem::take(&mut self.fixtures.stale) {
            record.nodes.remove(&cell).map(|node| context.destroy(node));
            record.nodes.extend(self.spawn_fixtures(context, cell, layers).map(|node| (cell, node)));
        }
        let records = context.services.get_or_default::<Records>();
        record.revision = records.next();
        self.fixtures.revision = Some(record.revision);
        records.by_map.insert(key, record);
    }

    pub(super) fn remove_fixtures(&mut self, context: &mut Context) {
        if context.services.get::<Records>().is_none() {
            return;
        }
        let key = self.record_key(context);
        let record = context.services.get_or_default::<Records>().by_map.remove(&key);
        let mut nodes = Vec::from_iter(record.into_iter().flat_map(|record| record.nodes));
        nodes.sort_unstable_by_key(|(cell, _)| cell.to_array());
        nodes.into_iter().for_each(|(_, node)| _ = context.destroy(node));
    }

    fn record_key(&mut self, context: &mut Context) -> (ObjectId, u64) {
        let object = context.id();
        if context.is_running::<Self>() {
            self.fixtures.number = 0;
        } else if self.fixtures.number == 0 {
            self.fixtures.number = context.services.get_or_default::<Records>().next();
        }
        (object, self.fixtures.number)
    }

    fn solid_cells(&self) -> Vec<IVec2> {
        let mut cells = Vec::new();
        self.cells.visit(self.grid.lattice().places_near(Rect::EVERYTHING), BVec2::FALSE, |place, tile| {
            let is_solid = self.tileset.get(tile.id()).is_some_and(|kind| !kind.shapes.is_empty());
            cells.extend(is_solid.then(|| self.grid.cell_of(place)));
        });
        cells
    }

    /// `None` if the cell has no collision shape.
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
