//! The `TileMap` object, which stores and draws one layer of tiles.
//!
//! This folder may use the rest of `objects::tiles` apart from `level`, and the layers up to `data`.

mod fixture_blocks;
mod fixture_nodes;
mod reflected;

#[cfg(feature = "saves")]
pub(crate) use self::fixture_nodes::FixtureRecords;
use std::{
    fmt, mem,
    sync::atomic::{AtomicU64, Ordering},
};

use fanlight_render::{
    BlendMode, Color, DrawList, Filter, Layers, Material, Rect, SpriteStyle,
    glam::{Affine2, BVec2, IVec2, Vec2},
};
use rustc_hash::FxHashSet;

use self::fixture_nodes::FixtureState;
use super::{
    cells::Cells,
    grid::Grid,
    object::MapObject,
    tile::Tile,
    tileset::{TileKind, TileSlot, Tileset},
};
use crate::{
    scene::{Context, GameObject},
    spatial::collision::{Collider, Placed, WorldCollider},
};

/// A layer of tiles on a [`Grid`].
///
/// The map has no fixed size, and takes memory only where it has tiles. A view pays only for the tiles that it sees.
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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TileMap {
    /// A color that multiplies every texel. The default is white.
    pub tint: Color,
    /// The filter that textures are sampled with. The default is [`Filter::Nearest`].
    pub filter: Filter,
    /// How the tiles are blended with what is under them. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
    /// A custom shader to draw the tiles with. The default is `None`.
    pub material: Option<Material>,
    /// Whether each row is painted from the right (x), and whether the rows are painted from the bottom (y). The order
    /// matters only where tiles overlap. Both are `false` by default.
    pub backward: BVec2,
    /// Whether each row is sorted by its own bottom edge in a y-sorted subtree, so that other objects can appear
    /// between two rows. The default is `false`.
    pub sorts_rows: bool,
    /// How long the tiles' animations have played, in seconds. The time starts at 0.
    pub time: f64,
    grid: Grid,
    tileset: Tileset,
    /// The tile ids that have ever been placed.
    placed: FxHashSet<u32>,
    /// The area that any placed tile can cover, from the top left of its cell's box. A view looks this far beyond its
    /// edges.
    reach: Rect,
    cells: Cells,
    /// A box around the top left corner of each cell that has had a tile.
    corners: Option<Rect>,
    /// The least and the greatest coordinates of the cells that have had a tile.
    extremes: Option<[IVec2; 2]>,
    fixtures: FixtureState,
    revision: OwnRevision,
}

/// A number that differs whenever the tiles or the tileset do, even between two maps.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Revision(u64);

impl Revision {
    fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    Revision: u64 = |revision| Ok(revision.0),
    |saved| crate::base::saving::loaded_id("tiles", saved, || Revision::new().0).map(Revision),
);

/// A map's own revision, which is left out of comparisons of maps.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
struct OwnRevision(Revision);

impl PartialEq for OwnRevision {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl TileMap {
    /// The greatest distance from zero that a cell's x or y can have.
    pub const MAX_CELL: i32 = 1 << 20;

    /// The most cells with collision shapes that get a node each. A map with more groups its fixtures in blocks, as
    /// [`with_fixtures`](Self::with_fixtures) describes.
    pub const MAX_CELL_NODES: usize = 65_536;

    /// Creates a map with no tiles.
    pub fn new(tileset: Tileset, grid: Grid) -> Self {
        Self {
            tint: Color::WHITE,
            filter: Filter::default(),
            blend: BlendMode::default(),
            material: None,
            backward: BVec2::FALSE,
            sorts_rows: false,
            time: 0.0,
            grid,
            tileset,
            placed: FxHashSet::default(),
            reach: Rect::from_min_size(Vec2::ZERO, grid.cell_size()),
            cells: Cells::default(),
            corners: None,
            extremes: None,
            fixtures: FixtureState::default(),
            revision: OwnRevision(Revision::new()),
        }
    }

    /// Returns the map with a [`Fixture`](crate::Fixture) on `layers` for each collision shape of each tile, for
    /// queries, shadows and physics.
    ///
    /// The fixtures sleep on child nodes, one at the center of each cell, and follow a change of tiles in the map's
    /// next tick. A kind of tile can configure them with the custom properties `layer`, `friction`, `bounce`, `sensor`
    /// and `one_way`.
    ///
    /// Once more than [`MAX_CELL_NODES`](Self::MAX_CELL_NODES) cells have shapes, the shapes in each block of 16 by 16
    /// cells share a node, and those with the same settings share a fixture. Queries still give one result for each
    /// shape, but with the shared fixture's handle, so find the tile with [`solid_cell_near`](Self::solid_cell_near).
    /// Touches and characters still report a node at the center of the cell.
    #[must_use]
    pub fn with_fixtures(mut self, layers: Layers) -> Self {
        self.fixtures.set_layers(Some(layers));
        self
    }

    /// Returns the grid that places the map's cells in its node's space.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Returns the map's kinds of tile. A tile whose id is not in the tileset draws nothing.
    pub fn tileset(&self) -> &Tileset {
        &self.tileset
    }

    /// Replaces the tileset. The cells keep their ids, which then refer to the new tileset.
    pub fn set_tileset(&mut self, tileset: Tileset) {
        self.tileset = tileset;
        for id in mem::take(&mut self.placed) {
            self.note_placed(id);
        }
        self.fixtures.note_all_changed();
        self.revision.0 = Revision::new();
    }

    /// Returns the tile in `cell`, or `None` if the cell is empty.
    pub fn get(&self, cell: IVec2) -> Option<Tile> {
        is_in_range(cell).then(|| self.cells.get(self.grid.place_of(cell)))?
    }

    /// Returns the kind of the tile in `cell`, or `None` if the cell is empty or the tileset lacks the tile's id.
    pub fn kind(&self, cell: IVec2) -> Option<&TileKind> {
        self.tileset.get(self.get(cell)?.id())
    }

    /// Whether `cell` is within the rows and the columns that have had a tile.
    pub(super) fn spans(&self, cell: IVec2) -> bool {
        self.extremes.is_some_and(|[min, max]| cell.clamp(min, max) == cell)
    }

    /// Puts a tile in `cell`, or empties the cell if `tile` is `None`. Returns the tile that was there.
    ///
    /// # Panics
    /// Panics if a tile is put beyond [`MAX_CELL`](Self::MAX_CELL).
    pub fn set(&mut self, cell: IVec2, tile: impl Into<Option<Tile>>) -> Option<Tile> {
        let Some(tile) = tile.into() else { return is_in_range(cell).then(|| self.replace(cell, None))? };
        assert!(is_in_range(cell), "the cell {cell} is more than {} from the origin", Self::MAX_CELL);

        let corner = self.grid.cell_rect(cell).min;
        let corner = Rect { min: corner, max: corner };
        self.corners = Some(self.corners.map_or(corner, |others| others.union(corner)));
        self.extremes = Some(self.extremes.map_or([cell; 2], |[min, max]| [min.min(cell), max.max(cell)]));

        self.note_placed(tile.id());
        self.replace(cell, Some(tile))
    }

    /// Returns each cell that has a tile and whose bounding box touches `area`, with its tile, row by row. The area is
    /// in the node's space, and may be unbounded.
    pub fn tiles_in(&self, area: Rect) -> Vec<(IVec2, Tile)> {
        let lattice = self.grid.lattice();
        let corners = Rect { min: area.min - self.grid.cell_size(), ..area };

        let mut tiles = Vec::new();
        self.cells.visit(lattice.places_near(corners), BVec2::FALSE, |place, tile| {
            if corners.contains(lattice.corner(place)) {
                tiles.push((self.grid.cell_of(place), tile));
            }
        });
        tiles
    }

    /// Returns the colliders for the collision shapes of the tile in `cell`, flipped as the tile is, in the node's
    /// space.
    pub fn colliders(&self, cell: IVec2) -> impl Iterator<Item = Collider> {
        self.colliders_with_shapes(cell).map(|(collider, _)| collider)
    }

    /// Returns the cell whose collision shapes are nearest to `point`, or `None` if none is `within` that distance. The
    /// point and the distance are in the node's space. The search examines every tile within the distance, and may miss
    /// the part of a shape that is more than a cell outside its tile's image.
    ///
    /// Use this to find the tile that a query has hit, in a map of any size.
    ///
    /// ```
    /// use fanlight::prelude::*;
    ///
    /// /// Removes the first tile along a ray, from a map whose node is at the world's origin.
    /// fn dig(scene: &mut Scene, map: Handle<TileMap>, from: Vec2, to: Vec2) -> Option<Tile> {
    ///     let (_, hit) = *scene.query::<Fixture>().cast_ray(from, to).first()?;
    ///     let map = scene.get_mut(map)?;
    ///     map.set(map.solid_cell_near(hit.point, 1.0)?, None)
    /// }
    /// ```
    pub fn solid_cell_near(&self, point: Vec2, within: f32) -> Option<IVec2> {
        if !point.is_finite() || within.is_nan() || within < 0.0 {
            return None;
        }

        // A shape may stick out of its tile's image, which is all that `reach` covers.
        let reach = self.reach.inflated(within + self.grid.cell_size().max_element());
        let places = self.grid.lattice().places_near(Rect { min: point - reach.max, max: point - reach.min });

        let mut nearest: Option<(IVec2, f32)> = None;
        self.cells.visit(places, BVec2::FALSE, |place, _| {
            let cell = self.grid.cell_of(place);
            for collider in self.colliders(cell).filter(|collider| collider.bounds().is_finite()) {
                let distance = WorldCollider::new(collider, &Affine2::IDENTITY).distance(point);
                if distance <= within && nearest.is_none_or(|(_, least)| distance < least) {
                    nearest = Some((cell, distance));
                }
            }
        });
        nearest.map(|(cell, _)| cell)
    }

    /// Returns each collider of `cell` with the collision shape that it is a piece of.
    fn colliders_with_shapes(&self, cell: IVec2) -> impl Iterator<Item = (Collider, &MapObject)> {
        let placement = Affine2::from_translation(self.grid.cell_rect(cell).min + self.bottom_left_offset());
        let colliders = self
            .get(cell)
            .zip(self.kind(cell))
            .into_iter()
            .flat_map(|(tile, kind)| kind.colliders(tile, self.slot()));
        colliders.map(move |(collider, shape)| (collider.transformed(placement), shape))
    }

    /// Returns the memory that the map's cells take, in bytes.
    #[cfg(feature = "tiled")]
    pub(crate) fn bytes(&self) -> usize {
        self.cells.bytes()
    }

    /// Returns a number that changes with every edit, and that no map with other tiles has.
    pub(super) fn revision(&self) -> Revision {
        self.revision.0
    }

    fn replace(&mut self, cell: IVec2, tile: Option<Tile>) -> Option<Tile> {
        let old = self.cells.set(self.grid.place_of(cell), tile);
        if old != tile {
            self.fixtures.note_changed(cell);
            self.revision.0 = Revision::new();
        }
        old
    }

    /// Grows `reach` to cover tiles with this id.
    fn note_placed(&mut self, id: u32) {
        if self.placed.insert(id) {
            let reaches = self
                .tileset
                .kinds_shown_by(id)
                .map(|kind| kind.reach(self.slot()).translated(self.bottom_left_offset()));
            self.reach = reaches.fold(self.reach, Rect::union);
        }
    }

    fn slot(&self) -> TileSlot {
        TileSlot { size: self.grid.cell_size(), stretches: false, is_hexagonal: self.grid.is_hexagonal() }
    }

    /// Returns the offset from the top left of a cell's box to its bottom left.
    fn bottom_left_offset(&self) -> Vec2 {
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
        let lattice = self.grid.lattice();
        let slot = self.slot();
        let to_bottom_left = self.bottom_left_offset();
        let visible = list.visible_rect();
        let places = lattice
            .places_near(Rect { min: visible.min - self.reach.max, max: visible.max - self.reach.min });

        let look = SpriteStyle::new().with_tint(self.tint).with_filter(self.filter);
        list.set_blend(self.blend);
        list.set_material(&self.material);

        let mut row = None;
        self.cells.visit(places, self.backward, |place, tile| {
            let bottom_left = lattice.corner(place) + to_bottom_left;
            if self.sorts_rows && row.replace(place.y) != Some(place.y) {
                list.set_y(bottom_left.y);
            }
            self.tileset.draw(list, tile, bottom_left, slot, self.time, &look);
        });
    }

    /// Returns a box around every cell that has ever had a tile.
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
