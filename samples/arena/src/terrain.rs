//! A map as a grid of cells: where fighters can walk, and pathfinding.

use fanlight::{LayerContent, prelude::*};
use pathfinding::prelude::astar;

/// The cost of a step along an axis, and of a diagonal one.
const STEP: [i32; 2] = [10, 14];

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Ground {
    /// A cell that can be walked on. Holds its grip, as a share of the usual.
    Floor(f32),
    Pool,
    Wall,
}

/// The ground in each cell of a map, and where fighters start. It is a resource of a round's scene.
#[derive(Clone)]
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

    /// Returns the centers of the cells on a shortest path, from the last to the first, or nothing if there is no path.
    pub(crate) fn route(&self, from: Vec2, to: Vec2) -> Vec<Vec2> {
        let goal = self.grid.cell_at(to);
        let estimate = |cell: &IVec2| {
            let gap = (goal - *cell).abs();
            STEP[0] * gap.max_element() + (STEP[1] - STEP[0]) * gap.min_element()
        };

        let found = astar(&self.grid.cell_at(from), |&cell| self.steps(cell), estimate, |&cell| cell == goal);
        let cells = found.map(|(cells, _)| cells).unwrap_or_default();
        cells.into_iter().skip(1).rev().map(|cell| self.grid.cell_rect(cell).center()).collect()
    }

    /// Returns the neighbors of `cell` that can be reached without cutting a corner, each with the cost of the step.
    fn steps(&self, cell: IVec2) -> impl Iterator<Item = (IVec2, i32)> + use<'_> {
        let is_open = move |step: IVec2| matches!(self.ground(cell + step), Ground::Floor(_));
        let steps = (0..9).map(|index| ivec2(index % 3, index / 3) - 1).filter(|&step| step != IVec2::ZERO);
        steps
            .filter(move |&step| [step, step.with_x(0), step.with_y(0)].into_iter().all(is_open))
            .map(move |step| (cell + step, STEP[usize::from(step.x != 0 && step.y != 0)]))
    }
}
