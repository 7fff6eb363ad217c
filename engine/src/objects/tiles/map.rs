use fanlight_render::{BlendMode, Color, Material, Rect, glam::Vec2};

use super::{
    grid::Grid, object::MapObject, properties::CustomProperties, tile_map::TileMap, tileset::Tileset,
};
use crate::objects::d2::backdrop::Backdrop;

/// A level as its designer made it. Load one from a Tiled map in TMX or JSON, and show it with a [`Level`](super::Level).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// Where its cells are.
    pub grid: Grid,
    /// The tiles of all its tilesets, one set after another. The first set's have the ids that the editor shows.
    pub tileset: Tileset,
    /// Each tileset's name and first id.
    pub(crate) tileset_starts: Vec<(String, u32)>,
    /// From the bottom up.
    pub layers: Vec<MapLayer>,
    /// The area that its cells take up, with the offset of any layer. It is what the editor exports.
    pub bounds: Rect,
    /// The color behind it, which is for a view's background.
    pub background: Color,
    /// A view that looks at this point sees every layer in its true place.
    pub parallax_origin: Vec2,
    /// Its class.
    pub class: String,
    /// Its custom properties.
    pub properties: CustomProperties,
}

/// One layer of a [`Map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapLayer {
    /// The number that the editor knows it by, which stays the same when it is renamed or moved. It is 0 if the file has none.
    pub id: u32,
    /// What it is called.
    pub name: String,
    /// Its class.
    pub class: String,
    /// What it holds.
    pub content: LayerContent,
    /// Where it is in its group.
    pub offset: Vec2,
    /// Whether it is shown when its group is.
    pub is_visible: bool,
    /// Its tint and its opacity, multiplied by those of its groups.
    pub tint: Color,
    /// How fast it scrolls, multiplied likewise.
    pub parallax: Vec2,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// The shader that it is painted with, if any. A tinted layer has one, to match the editor.
    pub material: Option<Material>,
    /// Its custom properties.
    pub properties: CustomProperties,
}

/// What a [`MapLayer`] holds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LayerContent {
    /// Tiles.
    Tiles(Box<TileMap>),
    /// Objects, in paint order.
    Objects(Vec<MapObject>),
    /// A picture, if one has been chosen.
    Image(Option<Backdrop>),
    /// Other layers, from the bottom up.
    Group(Vec<MapLayer>),
}

impl Map {
    #[cfg(feature = "tiled")]
    pub(super) fn empty() -> Self {
        let (tileset, layers, bounds, background, parallax_origin, class, properties) = Default::default();
        Self {
            grid: Grid::orthogonal(Vec2::ONE),
            tileset,
            tileset_starts: Vec::new(),
            layers,
            bounds,
            background,
            parallax_origin,
            class,
            properties,
        }
    }

    /// Every layer, in paint order. A group comes before what is in it.
    pub fn all_layers(&self) -> impl Iterator<Item = &MapLayer> {
        let mut ahead = Vec::from_iter(self.layers.iter().rev());
        std::iter::from_fn(move || {
            let layer = ahead.pop()?;
            if let LayerContent::Group(layers) = &layer.content {
                ahead.extend(layers.iter().rev());
            }
            Some(layer)
        })
    }

    /// The first layer that is called `name`, in any group.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.all_layers().find(|layer| layer.name == name)
    }

    /// Every object, in paint order. Each is placed in its own layer's space.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.all_layers().flat_map(|layer| match &layer.content {
            LayerContent::Objects(objects) => &objects[..],
            _ => &[],
        })
    }
}
