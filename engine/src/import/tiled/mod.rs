//! Maps from Tiled, in TMX or JSON, with the tilesets and templates that they name, and worlds of maps.
//!
//! The `tiled` crate is not used, because it reads neither the XML encoding nor hexagonal rotation, and has no
//! limits on what it allocates.
//!
//! `element` gives both syntaxes one interface, which the other modules read. This folder may use the 2D objects and
//! the tiles in `objects`, and `assets`, `platform` and `base`.

mod data;
mod element;
mod json;
mod layers;
mod layout;
mod objects;
mod properties;
mod tilesets;
mod world;

use fanlight_render::{Color, glam::Vec2};

pub use self::world::{MapWorld, WorldMap};
use self::{element::with_root, layers::MapImporter, layout::MapLayout, tilesets::Tilesets};
use crate::{
    assets::{AssetError, AssetFile, Load},
    objects::tiles::{Map, Tileset},
};

/// Loads a Tiled map in TMX or JSON.
impl Load for Map {
    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        with_root(file, "map", |map| {
            let layout = MapLayout::new(map)?;
            let mut tilesets = Tilesets::default();
            let numbering = tilesets.add_all(map)?;

            let mut importer = MapImporter::new(&layout, tilesets, numbering);
            let layers = importer.layers(map)?;
            let (tilesets, bounds) = importer.finish();

            Ok(Self {
                grid: layout.grid,
                tileset: tilesets.all,
                tileset_starts: tilesets.starts,
                layers,
                bounds,
                background: map.color("backgroundcolor")?.unwrap_or(Color::TRANSPARENT),
                parallax_origin: map.pair(["parallaxoriginx", "parallaxoriginy"], Vec2::ZERO)?,
                class: map.class().into(),
                properties: properties::of(map)?,
            })
        })
    }
}

/// Loads a Tiled tileset in TSX or JSON.
impl Load for Tileset {
    fn has_edits(&self) -> bool {
        self.has_edited_texture()
    }

    fn load(file: &AssetFile) -> Result<Self, AssetError> {
        let mut tilesets = Tilesets::default();
        with_root(file, "tileset", |tileset| tilesets.add(tileset))?;
        Ok(tilesets.all)
    }
}
