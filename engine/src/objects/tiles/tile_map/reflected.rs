//! A tile map's properties.

use super::{TileMap, is_in_range};
use crate::{
    data::reflect,
    objects::tiles::{grid::Grid, tile::Tile, tileset::Tileset},
};
use fanlight_render::{
    Rect,
    glam::{IVec2, Vec2},
};

reflect!(TileMap {
    tint, filter, blend, material, backward, sorts_rows,
    grid(|this| this.grid, |this, grid| this.lay_out(grid, this.runs())),
    fixtures(|this| this.fixtures.layers, |this, layers| {
        this.fixtures.set_layers(layers);
        Ok(())
    }),
    tileset(|this| this.tileset.clone(), |this, tileset| {
        this.set_tileset(tileset);
        Ok(())
    }),
    rows(Self::runs, |this, runs| this.lay_out(this.grid, runs)),
    time(|this| if this.tileset.is_still() { 0.0 } else { this.time }, |this, time| {
        this.time = time;
        Ok(())
    }),
}, blank: Self::new(Tileset::default(), Grid::orthogonal(Vec2::splat(16.0))));

impl TileMap {
    /// Each unbroken row of tiles, with its first cell.
    fn runs(&self) -> Vec<(IVec2, Vec<Tile>)> {
        let mut tiles = self.tiles_in(Rect::EVERYTHING);
        tiles.sort_unstable_by_key(|(cell, _)| (cell.y, cell.x));
        let runs = tiles.chunk_by(|left, right| left.0 + IVec2::X == right.0);
        runs.map(|run| (run[0].0, run.iter().map(|(_, tile)| *tile).collect())).collect()
    }

    fn lay_out(&mut self, grid: Grid, runs: Vec<(IVec2, Vec<Tile>)>) -> Result<(), String> {
        let fits = |(first, tiles): &&(IVec2, Vec<Tile>)| {
            is_in_range(*first) && tiles.len() as i64 + i64::from(first.x) <= i64::from(Self::MAX_CELL) + 1
        };
        if let Some((first, _)) = runs.iter().find(|run| !fits(run)) {
            return Err(format!("the row at {first} is more than {} cells from the origin", Self::MAX_CELL));
        }
        let Self { placed, reach, cells, corners, .. } = Self::new(Tileset::default(), grid);
        (self.grid, self.placed, self.reach, self.cells, self.corners) =
            (grid, placed, reach, cells, corners);
        self.fixtures.note_all_changed();
        for (first, tiles) in runs {
            (0..).zip(tiles).for_each(|(along, tile)| _ = self.set(first + IVec2::X * along, tile));
        }
        Ok(())
    }

    /// Each unbroken row of cells that differ from those of `original`, which has the same grid, with its first cell.
    #[cfg(feature = "tiled")]
    pub(in crate::objects::tiles) fn edits_since(&self, original: &Self) -> Vec<(IVec2, Vec<Option<Tile>>)> {
        let mut cells = self.cells.differences(&original.cells);
        cells.iter_mut().for_each(|place| *place = self.grid.cell_of(*place));
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));
        let runs = cells.chunk_by(|left, right| left + IVec2::X == *right);
        runs.map(|run| (run[0], run.iter().map(|&cell| self.get(cell)).collect())).collect()
    }

    /// Makes the changes that [`edits_since`](Self::edits_since) gives. Cells that are out of range are left out.
    #[cfg(feature = "tiled")]
    pub(in crate::objects::tiles) fn apply_edits(&mut self, edits: &[(IVec2, Vec<Option<Tile>>)]) {
        for (first, tiles) in edits {
            let cells = (0..).map(|along| first.saturating_add(IVec2::X * along));
            cells
                .zip(tiles)
                .filter(|(cell, _)| is_in_range(*cell))
                .for_each(|(cell, tile)| _ = self.set(cell, *tile));
        }
    }
}
