//! Tile maps, tilesets, and levels that are built from a map's layers.
//!
//! This folder may use `objects::{d2, fixture}`, and the layers up to `data`. Nothing here knows a file format: maps
//! are read in `import::tiled`.

mod cells;
mod fixtures;
mod grid;
mod instances;
mod level;
mod map;
mod object;
mod paths;
mod properties;
mod reflected;
mod sprite;
mod tile;
mod tile_map;
mod tileset;

#[cfg(feature = "3d")]
pub(crate) use self::fixtures::FixtureProperties;
#[cfg(feature = "tiled")]
pub(crate) use self::level::SavedMapChanges;
pub use self::{
    grid::{Grid, Stagger},
    level::Level,
    map::{LayerContent, Map, MapLayer},
    object::{MapObject, MapShape},
    paths::{FlowField, Pathfinder},
    properties::{CustomProperties, CustomProperty},
    sprite::TileSprite,
    tile::Tile,
    tile_map::TileMap,
    tileset::{TileKind, Tileset},
};
#[cfg(feature = "saves")]
pub(crate) use self::{
    level::class_callback,
    paths::{default_cost, tile_cost},
    tile_map::FixtureRecords,
};
