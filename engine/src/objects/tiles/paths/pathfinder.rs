//! The search for one walker's path.

use std::fmt;

use fanlight_render::glam::{IVec2, Vec2};
use pathfinding::prelude::astar;

use super::{rules::Rules, terrain::Terrain};
use crate::{
    objects::tiles::tileset::TileKind,
    scene::{NodeRef, Scene},
};

/// Finds the cheapest way between two points over a scene's [`TileMap`](crate::TileMap)s, on a grid of any shape.
///
/// A pathfinder holds only rules. It reads the maps at each call, so it follows every edit. All the active maps without
/// parallax are read together, as layers, and the first in hierarchy order provides the cells. A cell is blocked if any
/// of its tiles is, or if it is outside every map. The walker is taken to be no wider than a cell.
///
/// For many walkers with the same goals, a [`FlowField`](super::FlowField) is cheaper.
///
/// ```
/// use fanlight::{Pathfinder, prelude::*};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let tileset = Tileset::from_grid(&Texture::blank(uvec2(16, 16))?, uvec2(16, 16));
/// let mut floor = TileMap::new(tileset, Grid::orthogonal(vec2(16.0, 16.0)));
/// (0..4).for_each(|x| _ = floor.set(ivec2(x, 0), Tile::new(0)));
/// scene.spawn(floor);
///
/// let path = Pathfinder::new().path(scene, vec2(8.0, 8.0), vec2(44.0, 6.0));
/// assert_eq!(path, Some(vec![vec2(24.0, 8.0), vec2(44.0, 6.0)]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Pathfinder {
    pub(super) rules: Rules,
}

impl Pathfinder {
    /// Creates a pathfinder with the default rules. A tile blocks if it has a collision shape that is not a sensor.
    /// Any other tile costs its custom property `cost`, or else 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Returns a pathfinder that reads only the maps on `node` and its descendants, such as those of one level.
    #[must_use]
    pub fn under(mut self, node: impl Into<NodeRef>) -> Self {
        self.rules.root = Some(node.into());
        self
    }

    /// Returns a pathfinder that asks `cost` about each kind of tile. `None` blocks the cell. A number multiplies the
    /// length of a step, and is kept within 1 to 1,000,000. A cell costs as much as the dearest of its tiles.
    #[must_use]
    pub fn with_cost(mut self, cost: impl Fn(&TileKind) -> Option<f32> + Send + Sync + 'static) -> Self {
        self.rules.cost = super::rules::tile_cost(cost);
        self
    }

    /// Returns a pathfinder that steps only across the edges of cells. By default it also steps diagonally, but never
    /// past the corner of a blocked cell.
    #[must_use]
    pub fn without_diagonals(mut self) -> Self {
        self.rules.has_diagonals = false;
        self
    }

    /// Returns a pathfinder for which a cell with no tile is blocked, as the gaps between islands are. By default an
    /// empty cell within a map is open, so a map of walls alone is enough.
    #[must_use]
    pub fn needing_floor(mut self) -> Self {
        self.rules.needs_floor = true;
        self
    }

    /// Returns a pathfinder whose searches stop after this many cells. The default is 262,144. The limit bounds the time
    /// that an unreachable goal takes on a large map.
    #[must_use]
    pub fn with_search_limit(mut self, cells: usize) -> Self {
        self.rules.most_cells = cells;
        self
    }

    /// Blocks a cell whatever its tiles are, as for a closed door or a crate, or takes such a block away.
    pub fn set_blocked(&mut self, cell: IVec2, is_blocked: bool) {
        if is_blocked {
            self.rules.blocked.insert(cell);
        } else {
            self.rules.blocked.remove(&cell);
        }
    }

    /// Whether the cell at a point of the world can be walked through.
    pub fn is_open(&self, scene: &Scene, point: Vec2) -> bool {
        let cost = |mut terrain: Terrain| terrain.cost(terrain.placement.cell_at(point)?);
        Terrain::new(scene, &self.rules).and_then(cost).is_some()
    }

    /// Returns the points to walk through in turn, in world space: the center of each cell between those of `from` and
    /// `to`, and then `to` itself. The walker may start in a blocked cell.
    ///
    /// Returns `None` if the goal is blocked or cannot be reached within the [limit](Self::with_search_limit).
    pub fn path(&self, scene: &Scene, from: Vec2, to: Vec2) -> Option<Vec<Vec2>> {
        let mut terrain = Terrain::new(scene, &self.rules)?;
        let placement = terrain.placement;
        let start = placement.cell_at(from)?;
        let goal = placement.cell_at(to)?;
        terrain.cost(goal)?;

        // Past the limit no cell has any steps, so the search runs out.
        let mut searched = 0;
        let steps = |&cell: &IVec2| {
            searched += 1;
            if searched <= self.rules.most_cells { terrain.steps(cell) } else { Default::default() }
        };
        let (cells, _) =
            astar(&start, steps, |&cell| placement.straight_cost(cell, goal) as u64, |&cell| cell == goal)?;

        let between = cells.get(1..cells.len() - 1).unwrap_or_default();
        Some(between.iter().map(|&cell| placement.center(cell)).chain([to]).collect())
    }
}

impl fmt::Debug for Pathfinder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pathfinder").field("root", &self.rules.root).finish_non_exhaustive()
    }
}
