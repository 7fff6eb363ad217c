//! A map as a grid of cells: where fighters can walk, and how much grip they have.

use fanlight::{LayerContent, Pathfinder, TileKind, prelude::*};
use serde::{Deserialize, Serialize};

/// Returns a pathfinder that keeps out of walls and pools.
pub(crate) fn pathfinder() -> Pathfinder {
    Pathfinder::new().with_cost(cost)
}

pub(crate) fn cost(kind: &TileKind) -> Option<f32> {
    (!matches!(kind.class.as_str(), "Wall" | "Pool")).then_some(1.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Ground {
    /// A cell that can be walked on. Holds its grip, as a share of the usual.
    Floor(f32),
    Pool,
    Wall,
}

/// The ground in each cell of a map, and where fighters start. It is a resource of a round's scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Terrain {
    pub(crate) bounds: Rect,
    /// The size of the map, in cells.
    pub(crate) size: IVec2,
    /// The positions where fighters enter, by seat. There is at least one.
    pub(crate) starts: Vec<Vec2>,
    grid: Grid,
    /// The ground in each cell, row by row.
    cells: Vec<Ground>,
}

impl Terrain {
    /// Reads the terrain from a map. Fails if the map has no object of the class `Start`.
    pub(crate) fn of(map: &Map) -> Result<Self, &'static str> {
        let mut starts = Vec::from_iter(map.objects().filter(|object| object.class == "Start"));
        starts.sort_by_key(|object| object.id);
        let starts = Vec::from_iter(starts.into_iter().map(|object| object.transform.position));
        if starts.is_empty() {
            return Err("it has no object of the class Start");
        }

        let ground = |cell: IVec2| {
            let kinds = map.all_layers().filter_map(|layer| match &layer.content {
                LayerContent::Tiles(tiles) => tiles.kind(cell),
                _ => None,
            });
            kinds.fold(Ground::Floor(1.0), |below, kind| match kind.class.as_str() {
                "Wall" => Ground::Wall,
                "Pool" => Ground::Pool,
                _ => kind.properties.float("grip").map_or(below, Ground::Floor),
            })
        };

        let size = (map.bounds.size() / map.grid.cell_size()).as_ivec2();
        let cells = (0..size.y).flat_map(|y| (0..size.x).map(move |x| ivec2(x, y))).map(ground).collect();
        Ok(Self { bounds: map.bounds, size, starts, grid: map.grid, cells })
    }

    /// Returns the ground in a cell. Everything outside the map is wall.
    pub(crate) fn ground(&self, cell: IVec2) -> Ground {
        let is_inside = (cell.cmpge(IVec2::ZERO) & cell.cmplt(self.size)).all();
        if is_inside { self.cells[(cell.y * self.size.x + cell.x) as usize] } else { Ground::Wall }
    }

    /// Returns the grip at a point, or `None` if the point cannot be walked on.
    pub(crate) fn grip(&self, point: Vec2) -> Option<f32> {
        if let Ground::Floor(grip) = self.ground(self.grid.cell_at(point)) { Some(grip) } else { None }
    }
}
