//! A tile map's properties.

use fanlight_render::{
    Rect,
    glam::{IVec2, Vec2},
};
use rustc_hash::FxHashMap;

use super::{Fixtures, TileMap, is_in_range};
use crate::{Grid, Layers, Tile, Tileset, reflect};

reflect!(TileMap {
    tint, filter, blend, material, backward, sorts_rows,
    grid(|this| this.grid, |this, grid| this.lay_out(grid, this.runs())),
    fixtures(|this| this.fixtures.as_ref().map(|it| it.layers), Self::set_fixtures),
    tileset(|this| this.tileset.clone(), |this, tileset| {
        this.set_tileset(tileset);
        Ok(())
    }),
    rows(Self::runs, |this, runs| this.lay_out(this.grid, runs)),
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
        self.fixtures.iter_mut().for_each(|fixtures| fixtures.stale.extend(fixtures.nodes.keys()));
        for (first, tiles) in runs {
            (0..).zip(tiles).for_each(|(along, tile)| _ = self.set(first + IVec2::X * along, tile));
        }
        Ok(())
    }

    fn set_fixtures(&mut self, layers: Option<Layers>) -> Result<(), String> {
        match (&mut self.fixtures, layers) {
            (Some(fixtures), Some(layers)) => fixtures.layers = layers,
            (fixtures, layers) => {
                self.retired.extend(fixtures.iter().flat_map(|it| it.nodes.values()));
                *fixtures =
                    layers.map(|layers| Fixtures { layers, nodes: FxHashMap::default(), stale: Vec::new() })
            }
        }
        self.renew_fixtures();
        Ok(())
    }
}
