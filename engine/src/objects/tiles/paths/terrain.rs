//! A scene's tile maps, seen as a graph of cells.

use fanlight_render::glam::{Affine2, IVec2, Vec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::rules::Rules;
use crate::objects::tiles::tile_map::Revision;
use crate::{
    objects::tiles::{grid::Grid, tile_map::TileMap},
    scene::{Node, Scene},
};

/// The cost of walking the length of a cell's longer side over plain ground. Costs are whole numbers so that they sort.
const STEP: f32 = 1024.0;
/// The greatest cost of a tile. The limit keeps the sum along any path from overflowing.
const DEAREST: f32 = 1e6;

/// The cells that paths run through, and where they are in the world.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Placement {
    grid: Grid,
    to_world: Affine2,
    from_world: Affine2,
}

impl Placement {
    pub(super) fn cell_at(&self, point: Vec2) -> Option<IVec2> {
        let local = Some(self.from_world.transform_point2(point)).filter(|local| local.is_finite())?;
        let cell = self.grid.cell_at(local);
        (cell.as_i64vec2().abs().max_element() <= i64::from(TileMap::MAX_CELL)).then_some(cell)
    }

    /// Returns the cells that share an edge with `cell`.
    pub(super) fn around(&self, cell: IVec2) -> SmallVec<[IVec2; 6]> {
        self.grid.around(cell)
    }

    pub(super) fn center(&self, cell: IVec2) -> Vec2 {
        self.to_world.transform_point2(self.local_center(cell))
    }

    /// Returns the cost of a straight line between two cells over plain ground, which no path can beat.
    pub(super) fn straight_cost(&self, from: IVec2, to: IVec2) -> f32 {
        self.local_center(from).distance(self.local_center(to)) / self.grid.cell_size().max_element() * STEP
    }

    /// Converts a cost to the length in world units that plain ground of that cost has.
    pub(super) fn length_of(&self, cost: u64) -> f32 {
        cost as f32 / STEP
            * self.grid.cell_size().max_element()
            * self.to_world.matrix2.determinant().abs().sqrt()
    }

    fn local_center(&self, cell: IVec2) -> Vec2 {
        self.grid.cell_rect(cell).center()
    }
}

/// One of the maps that are read.
struct Layer<'a> {
    map: &'a TileMap,
    /// The matrix from the first map's space to this map's, or `None` if the two maps have the same cells.
    from_first: Option<Affine2>,
}

pub(super) struct Terrain<'a> {
    rules: &'a Rules,
    pub(super) placement: Placement,
    layers: Vec<Layer<'a>>,
    /// The cost of each cell that has been examined, or `None` if the cell is blocked.
    known: FxHashMap<IVec2, Option<f32>>,
}

impl<'a> Terrain<'a> {
    /// Finds the maps that `rules` apply to. Returns `None` if there is none.
    pub(super) fn new(scene: &'a Scene, rules: &'a Rules) -> Option<Self> {
        let root = match rules.root {
            Some(root) => Some(scene.node(root)?.id()),
            None => None,
        };
        let is_read = |node: &Node| {
            let is_within = root.is_none_or(|root| node.is_within(root));
            is_within && node.is_effectively_active() && node.effective_parallax() == Vec2::ONE
        };
        let maps = scene
            .iter::<TileMap>()
            .filter_map(|(handle, map)| Some((scene.node(handle).filter(is_read)?, map)));
        let mut maps = Vec::from_iter(maps);
        maps.sort_by_key(|(node, _)| node.order());

        let &(node, first) = maps.first()?;
        let to_world = node.world_matrix();
        let placement = Placement { grid: *first.grid(), to_world, from_world: to_world.inverse() };

        let layer = |(node, map): (Node, &'a TileMap)| {
            let is_aligned = node.world_matrix() == to_world && map.grid() == first.grid();
            Layer { map, from_first: (!is_aligned).then(|| node.world_matrix().inverse() * to_world) }
        };
        Some(Self {
            rules,
            placement,
            layers: maps.into_iter().map(layer).collect(),
            known: FxHashMap::default(),
        })
    }

    /// Returns a value for each map that changes whenever the map is edited or moved against the first.
    pub(super) fn revisions(&self) -> Vec<(Revision, Option<Affine2>)> {
        self.layers.iter().map(|layer| (layer.map.revision(), layer.from_first)).collect()
    }

    /// Returns the factor on the cost of walking through `cell`, or `None` if the cell is blocked.
    pub(super) fn cost(&mut self, cell: IVec2) -> Option<f32> {
        if let Some(&known) = self.known.get(&cell) {
            return known;
        }

        let cost = self.examine(cell);
        self.known.insert(cell, cost);
        cost
    }

    /// Returns each open cell that is one step from `cell`, with the cost of the step. A step costs the same both ways.
    pub(super) fn steps(&mut self, cell: IVec2) -> SmallVec<[(IVec2, u64); 8]> {
        let grid = self.placement.grid;
        let around = grid.around(cell);
        let mut targets = SmallVec::<[_; 8]>::from_slice(&around);

        // A diagonal step passes the corner of two other cells, and both must be open.
        if self.rules.has_diagonals && !grid.is_hexagonal() {
            for (side, &beside) in around.iter().enumerate() {
                let next = (side + 1) % around.len();
                if self.cost(beside).is_some() && self.cost(around[next]).is_some() {
                    targets.push(grid.around(beside)[next]);
                }
            }
        }

        let own = self.cost(cell).unwrap_or(1.0);
        let step = |target: IVec2| {
            let factor = f32::midpoint(own, self.cost(target)?);
            Some((target, (self.placement.straight_cost(cell, target) * factor).ceil() as u64))
        };
        targets.into_iter().filter_map(step).collect()
    }

    fn examine(&self, cell: IVec2) -> Option<f32> {
        let center = self.placement.local_center(cell);
        let mut cost = 1.0_f32;
        let mut has_tile = false;
        let mut is_on_a_map = false;

        for Layer { map, from_first } in &self.layers {
            let own_cell =
                from_first.map_or(cell, |matrix| map.grid().cell_at(matrix.transform_point2(center)));
            if !map.spans(own_cell) {
                continue;
            }

            is_on_a_map = true;
            if let Some(kind) = map.kind(own_cell) {
                cost = cost.max((self.rules.cost)(kind)?.min(DEAREST));
                has_tile = true;
            }
        }

        let has_ground = if self.rules.needs_floor { has_tile } else { is_on_a_map };
        (has_ground && !self.rules.blocked.contains(&cell)).then_some(cost)
    }
}
