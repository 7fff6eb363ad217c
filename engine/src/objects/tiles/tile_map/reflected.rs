//! Reflection for a tile map, whose tiles are saved as runs along rows.

use super::{TileMap, is_in_range};
use crate::{
    data::reflect,
    objects::tiles::{cells::Cells, grid::Grid, tile::Tile, tileset::Tileset},
};
use fanlight_render::{
    Rect,
    glam::{BVec2, IVec2, Vec2},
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
    /// Returns each unbroken run of tiles along a row, with its first cell.
    fn runs(&self) -> Vec<(IVec2, Vec<Tile>)> {
        let everywhere = self.grid.lattice().places_near(Rect::EVERYTHING);

        // A row of the lattice is not a row of cells on every grid. A second store sorts the tiles by cell, in a third
        // of the memory that a list of cells would take.
        let mut by_cell = Cells::default();
        self.cells.visit(everywhere, BVec2::FALSE, |place, tile| {
            by_cell.set(self.grid.cell_of(place), Some(tile));
        });

        let mut runs: Vec<(IVec2, Vec<Tile>)> = Vec::new();
        by_cell.visit(everywhere, BVec2::FALSE, |cell, tile| match runs.last_mut() {
            Some((first, tiles)) if *first + IVec2::X * tiles.len() as i32 == cell => tiles.push(tile),
            _ => runs.push((cell, vec![tile])),
        });
        runs
    }

    /// Replaces the map's grid and all of its tiles. Fails, and changes nothing, if a run is out of range.
    fn lay_out(&mut self, grid: Grid, runs: Vec<(IVec2, Vec<Tile>)>) -> Result<(), String> {
        let fits = |(first, tiles): &&(IVec2, Vec<Tile>)| {
            is_in_range(*first) && tiles.len() as i64 + i64::from(first.x) <= i64::from(Self::MAX_CELL) + 1
        };
        if let Some((first, _)) = runs.iter().find(|run| !fits(run)) {
            return Err(format!("the row at {first} is more than {} cells from the origin", Self::MAX_CELL));
        }

        let empty = Self::new(Tileset::default(), grid);
        self.grid = grid;
        self.placed = empty.placed;
        self.reach = empty.reach;
        self.cells = empty.cells;
        self.corners = empty.corners;
        self.extremes = empty.extremes;
        self.revision = empty.revision;
        self.fixtures.note_all_changed();

        for (first, tiles) in runs {
            for (along, tile) in (0..).zip(tiles) {
                self.set(first + IVec2::X * along, tile);
            }
        }
        Ok(())
    }

    /// Returns each unbroken run of cells that differ from those of `original`, with its first cell. The two maps must
    /// have the same grid.
    #[cfg(feature = "tiled")]
    pub(in crate::objects::tiles) fn edits_since(&self, original: &Self) -> Vec<(IVec2, Vec<Option<Tile>>)> {
        let mut cells = self.cells.differences(&original.cells);
        cells.iter_mut().for_each(|place| *place = self.grid.cell_of(*place));
        cells.sort_unstable_by_key(|cell| (cell.y, cell.x));

        let runs = cells.chunk_by(|left, right| left + IVec2::X == *right);
        runs.map(|run| (run[0], run.iter().map(|&cell| self.get(cell)).collect())).collect()
    }

    /// Applies the changes that [`edits_since`](Self::edits_since) returns. Cells that are out of range are skipped.
    #[cfg(feature = "tiled")]
    pub(in crate::objects::tiles) fn apply_edits(&mut self, edits: &[(IVec2, Vec<Option<Tile>>)]) {
        for (first, tiles) in edits {
            let cells = (0..).map(|along| first.saturating_add(IVec2::X * along));
            for (cell, tile) in cells.zip(tiles).filter(|(cell, _)| is_in_range(*cell)) {
                self.set(cell, *tile);
            }
        }
    }
}
