//! The fixtures of a large tile map, each of which holds the collision shapes of a square block of cells.
//!
//! A node and a fixture take about a kilobyte. A cell of a block takes about 32 bytes, because all cells with the same
//! tile share their shapes. Blocks are squares of the lattice, and not of cells, so that they are compact on any grid.

use std::{collections::BTreeMap, mem, sync::Arc};

use fanlight_render::{
    Layers,
    glam::{Affine2, BVec2, IVec2, Vec2},
};
use rustc_hash::FxHashMap;

use super::TileMap;
use crate::{
    objects::{
        fixture::Fixture,
        tiles::{fixtures::FixtureProperties, tile::Tile},
    },
    scene::{Context, Handle, NodeId, SceneIn},
    spatial::collision::{Collider, Compound, Part, PartShapes},
    spatial::space::Space,
};

/// The width and height of a block, in cells. A change to one cell rebuilds its block, so blocks are small.
const SIDE: i32 = 16;

/// The blocks of one map.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct FixtureBlocks {
    /// The blocks that have shapes, by row and then by column.
    blocks: BTreeMap<[i32; 2], Block>,
    palette: Palette,
}

/// A block's node, and the fixtures on it.
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Block {
    node: NodeId,
    /// A fixture for each of the settings that the block's shapes have, by the index of those in the palette.
    fixtures: BTreeMap<usize, Handle<Fixture>>,
}

/// The shapes and settings of the tiles that the map has used.
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct Palette {
    /// Each distinct combination of settings, as a fixture whose shape means nothing.
    settings: Vec<Fixture>,
    /// The shapes of each tile around the center of its cell, grouped by the index of their settings.
    tiles: FxHashMap<Tile, Vec<(usize, Arc<PartShapes>)>>,
}

impl FixtureBlocks {
    /// Rebuilds the blocks that hold `cells`.
    pub(super) fn update(&mut self, map: &TileMap, context: &mut Context, cells: &[IVec2], layers: Layers) {
        let key_of = |&cell: &IVec2| {
            let block = map.grid.place_of(cell).div_euclid(IVec2::splat(SIDE));
            [block.y, block.x]
        };
        let mut keys = Vec::from_iter(cells.iter().map(key_of));
        keys.sort_unstable();
        keys.dedup();

        for key in keys {
            self.rebuild(map, context, key, layers);
        }
    }

    pub(super) fn destroy<S: Space>(self, scene: &mut SceneIn<S>) {
        for block in self.blocks.into_values() {
            scene.destroy(block.node);
        }
    }

    fn rebuild(
        &mut self,
        map: &TileMap,
        context: &mut Context,
        key @ [row, column]: [i32; 2],
        layers: Layers,
    ) {
        let first = IVec2::new(column, row) * SIDE;
        let lattice = map.grid.lattice();
        let middle = lattice.corner(first + SIDE / 2);

        let mut parts = BTreeMap::<usize, Vec<Part>>::new();
        map.cells.visit([first, first + SIDE - 1], BVec2::FALSE, |place, tile| {
            let key = z_order(place - first);
            let center = lattice.corner(place) + map.grid.cell_size() * 0.5 - middle;
            for (settings, shapes) in self.palette.shapes(map, tile, layers) {
                parts.entry(*settings).or_default().push(Part { key, center, shapes: shapes.clone() });
            }
        });

        // The game may have destroyed the node.
        let old = self.blocks.remove(&key).filter(|block| context.node(block.node).is_some());
        if parts.is_empty() {
            if let Some(block) = old {
                context.destroy(block.node);
            }
        } else if let Some(mut block) = old.or_else(|| Block::spawn(context, middle)) {
            block.fill(context, &self.palette, parts);
            self.blocks.insert(key, block);
        }
    }
}

impl Block {
    fn spawn(context: &mut Context, position: Vec2) -> Option<Self> {
        let parent = context.this().id();
        let node = context.spawn_node_under(parent, position)?;
        context.node_mut(node)?.set_visible(false).set_saved(false);
        Some(Self { node, fixtures: BTreeMap::new() })
    }

    /// Replaces the block's shapes with `parts`, which are grouped by the index of their settings.
    fn fill(&mut self, context: &mut Context, palette: &Palette, parts: BTreeMap<usize, Vec<Part>>) {
        let mut old = mem::take(&mut self.fixtures);

        for (index, parts) in parts {
            let settings = &palette.settings[index];
            let collider = Collider::compound(Compound::new(parts)).with_layers(settings.collider.layers);
            let fixture = Fixture { collider, ..settings.clone() };

            // A fixture is changed in place, so that touches with the cells that are as they were go on.
            let mut handle = old.remove(&index);
            match handle.and_then(|handle| context.get_mut(handle)) {
                Some(existing) => *existing = fixture,
                None => handle = context.attach(self.node, fixture),
            }

            if let Some(handle) = handle {
                context.sleep(handle);
                self.fixtures.insert(index, handle);
            }
        }

        for unused in old.into_values() {
            context.detach(unused);
        }
    }
}

impl Palette {
    /// Returns the shapes of `tile`, grouped by the index of their settings.
    fn shapes(&mut self, map: &TileMap, tile: Tile, layers: Layers) -> &[(usize, Arc<PartShapes>)] {
        self.tiles.entry(tile).or_insert_with(|| {
            let Some(kind) = map.tileset.get(tile.id()) else { return Vec::new() };
            let from_center =
                Affine2::from_translation(map.bottom_left_offset() - map.grid.cell_size() * 0.5);

            let mut groups = BTreeMap::<usize, Vec<Collider>>::new();
            for (collider, shape) in kind.colliders(tile, map.slot()) {
                let properties = FixtureProperties(&[&shape.properties, &kind.properties]);
                let settings = properties.fixture(Collider::circle(Vec2::ZERO, 0.0), layers);
                let index = self.settings.iter().position(|known| *known == settings).unwrap_or_else(|| {
                    self.settings.push(settings);
                    self.settings.len() - 1
                });
                groups.entry(index).or_default().push(collider.transformed(from_center));
            }

            let share = |(index, colliders)| Some((index, Arc::new(PartShapes::new(colliders)?)));
            groups.into_iter().filter_map(share).collect()
        })
    }
}

/// Numbers a place within a block along a Z-order curve, on which close numbers are close places.
fn z_order(place: IVec2) -> u32 {
    let spread =
        |value: i32| (0..SIDE.ilog2()).map(|bit| ((value as u32 >> bit) & 1) << (2 * bit)).sum::<u32>();
    spread(place.x) | (spread(place.y) << 1)
}
