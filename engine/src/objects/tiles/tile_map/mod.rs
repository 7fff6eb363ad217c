use std::{fmt, mem};

mod fixture_nodes;
mod reflected;

use fanlight_render::{
    BlendMode, Color, DrawList, Filter, Layers, Material, Rect, SpriteStyle,
    glam::{Affine2, BVec2, IVec2, Vec2},
};
use rustc_hash::FxHashSet;

use self::fixture_nodes::FixtureState;
use super::{
    cells::Cells,
    grid::Grid,
    tile::Tile,
    tileset::{Room, TileKind, Tileset},
};
use crate::{
    scene::{Context, GameObject},
    spatial::collision::Collider,
};

/// One layer of tiles. It has no edges, takes memory only where it has tiles, and costs a view only what that sees.
///
/// ```
/// use fanlight::prelude::*;
///
/// # let texture = Texture::blank(uvec2(64, 64))?;
/// let mut ground = TileMap::new(Tileset::from_grid(&texture, uvec2(16, 16)), Grid::orthogonal(vec2(16.0, 16.0)));
/// ground.set(ivec2(3, -2), Tile::new(5).with_flip_x(true));
///
/// let cell = ground.grid().cell_at(vec2(50.0, -20.0));
/// assert_eq!(ground.get(cell).map(Tile::id), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct TileMap {
    /// Multiplies every texel.
    pub tint: Color,
    /// How textures are read.
    pub filter: Filter,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// The shader that it is painted with, if any.
    pub material: Option<Material>,
    /// Whether each row is painted from the right, and whether the rows are from the bottom. This matters only
    /// where tiles overlap.
    pub backward: BVec2,
    /// Whether, in a y-sorted subtree, each row stands at its own bottom edge, so that others can be between two.
    pub sorts_rows: bool,
    /// How far its animations are, in seconds.
    pub time: f64,
    grid: Grid,
    tileset: Tileset,
    /// The ids that have been placed.
    placed: FxHashSet<u32>,
    /// All that those can cover, from the top left of a cell's box. A view looks this far beyond its edges.
    reach: Rect,
    cells: Cells,
    /// Around the top left of each cell that has had a tile.
    corners: Option<Rect>,
    fixtures: FixtureState,
}

impl TileMap {
    /// No cell's x or y is further from zero than this.
    pub const MAX_CELL: i32 = 1 << 20;

    /// With no tiles.
    pub fn new(tileset: Tileset, grid: Grid) -> Self {
        let (filter, blend, material, backward, sorts_rows, time, placed, cells) = Default::default();
        let (tint, reach, corners, fixtures) =
            (Color::WHITE, Rect::from_min_size(Vec2::ZERO, grid.cell_size()), None, FixtureState::default());
        Self {
            tint,
            filter,
            blend,
            material,
            backward,
            sorts_rows,
            time,
            grid,
            tileset,
            placed,
            reach,
            cells,
            corners,
            fixtures,
        }
    }

    /// One that keeps a [`Fixture`](crate::Fixture) on these layers for each collision shape of each tile, for queries,
    /// shadows and physics. They sleep on child nodes, one in the middle of each cell, and follow a change in its
    /// next tick. A kind of tile can have the properties `layer`, `friction`, `bounce`, `sensor` and `one_way`.
    #[must_use]
    pub fn with_fixtures(mut self, layers: Layers) -> Self {
        self.fixtures.set_layers(Some(layers));
        self
    }

    /// Where its cells are, in its node's space.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Its kinds of tile. A tile whose id is not among them draws nothing.
    pub fn tileset(&self) -> &Tileset {
        &self.tileset
    }

    /// Gives the same ids other kinds.
    pub fn set_tileset(&mut self, tileset: Tileset) {
        self.tileset = tileset;
        mem::take(&mut self.placed).into_iter().for_each(|id| self.note_placed(id));
        self.fixtures.note_all_changed();
    }

    /// What `cell` holds.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        is_in_range(cell).then(|| self.cells.get(self.grid.place_of(cell)))?
    }

    /// The kind of tile in `cell`.
    pub fn kind(&self, cell: IVec2) -> Option<&TileKind> {
        self.tileset.get(self.get(cell)?.id())
    }

    /// Puts a tile in `cell`, or with `None` empties it, and returns what was there.
    ///
    /// # Panics
    /// If a tile is put beyond [`MAX_CELL`](Self::MAX_CELL).
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Option<Tile>>) -> Option<Tile> {
        let Some(tile) = tile.into() else { return is_in_range(cell).then(|| self.replace(cell, None))? };
        assert!(is_in_range(cell), "the cell {cell} is more than {} from the origin", Self::MAX_CELL);
        let corner = self.grid.cell_rect(cell).min;
        let corner = Rect { min: corner, max: corner };
        self.corners = Some(self.corners.map_or(corner, |others| others.union(corner)));
        self.note_placed(tile.id());
        self.replace(cell, Some(tile))
    }

    /// Each tile with its cell, row by row, whose cell's box touches `area`. That may be unbounded.
    pub fn tiles_in(&self, area: Rect) -> Vec<(IVec2, Tile)> {
        let (lattice, mut tiles) = (self.grid.lattice(), Vec::new());
        let corners = Rect { min: area.min - self.grid.cell_size(), ..area };
        self.cells.visit(lattice.places_near(corners), BVec2::FALSE, |place, tile| {
            tiles.extend(corners.contains(lattice.corner(place)).then(|| (self.grid.cell_of(place), tile)));
        });
        tiles
    }

    /// The collision shapes of the tile in `cell`, flipped as that is, in its node's space.
    pub fn colliders(&self, cell: IVec2) -> impl Iterator<Item = Collider> {
        self.colliders_with_shapes(cell).map(|(collider, _)| collider)
    }

    fn colliders_with_shapes(
        &self,
        cell: IVec2,
    ) -> impl Iterator<Item = (Collider, &super::object::MapObject)> {
        let placement = Affine2::from_translation(self.grid.cell_rect(cell).min + self.down());
        let colliders = self
            .get(cell)
            .zip(self.kind(cell))
            .into_iter()
            .flat_map(|(tile, kind)| kind.colliders(tile, self.room()));
        colliders.map(move |(collider, shape)| (collider.transformed(placement), shape))
    }

    /// The memory that its cells take.
    #[cfg(feature = "tiled")]
    pub(crate) fn bytes(&self) -> usize {
        self.cells.bytes()
    }

    fn replace(&mut self, cell: IVec2, tile: Option<Tile>) -> Option<Tile> {
        let old = self.cells.set(self.grid.place_of(cell), tile);
        if old != tile {
            self.fixtures.note_changed(cell);
        }
        old
    }

    fn note_placed(&mut self, id: u32) {
        if self.placed.insert(id) {
            let reaches = self.tileset.looks(id).map(|kind| kind.reach(self.room()).translated(self.down()));
            self.reach = reaches.fold(self.reach, Rect::union);
        }
    }

    fn room(&self) -> Room {
        Room { size: self.grid.cell_size(), stretches: false, is_hexagonal: self.grid.is_hexagonal() }
    }

    /// From the top left of a cell's box to its bottom left.
    fn down(&self) -> Vec2 {
        self.grid.cell_size().with_x(0.0)
    }
}

fn is_in_range(cell: IVec2) -> bool {
    cell.to_array().iter().all(|it| (-TileMap::MAX_CELL..=TileMap::MAX_CELL).contains(it))
}

impl GameObject for TileMap {
    fn on_add(&mut self, context: &mut Context) {
        self.add_fixtures(context);
    }

    fn tick(&mut self, context: &mut Context) {
        self.update_fixtures(context);
    }

    fn on_destroy(&mut self, context: &mut Context) {
        self.remove_fixtures(context);
    }

    fn update(&mut self, dt: f32) {
        self.time += f64::from(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        let (lattice, room, down, visible) =
            (self.grid.lattice(), self.room(), self.down(), list.visible_rect());
        let places = lattice
            .places_near(Rect { min: visible.min - self.reach.max, max: visible.max - self.reach.min });
        let (look, mut row) = (SpriteStyle::new().with_tint(self.tint).with_filter(self.filter), None);
        list.set_blend(self.blend);
        list.set_material(&self.material);
        self.cells.visit(places, self.backward, |place, tile| {
            let bottom_left = lattice.corner(place) + down;
            if self.sorts_rows && row.replace(place.y) != Some(place.y) {
                list.set_y(bottom_left.y);
            }
            self.tileset.draw(list, tile, bottom_left, room, self.time, &look);
        });
    }

    /// Around each cell that has ever had a tile.
    fn bounds(&self) -> Rect {
        self.corners
            .map_or(Rect::default(), |corners| Rect { max: corners.max + self.grid.cell_size(), ..corners })
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        self.corners
            .map_or(Rect::default(), |it| Rect { min: it.min + self.reach.min, max: it.max + self.reach.max })
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap")
            .field("grid", &self.grid)
            .field("bounds", &self.bounds())
            .finish_non_exhaustive()
    }
}
