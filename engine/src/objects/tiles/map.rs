use fanlight_render::{BlendMode, Color, Material, Rect, glam::Vec2};

use super::{
    grid::Grid, object::MapObject, properties::CustomProperties, tile_map::TileMap, tileset::Tileset,
};
use crate::objects::d2::backdrop::Backdrop;

/// The data of a level as its designer made it: layers, tiles and objects.
///
/// Load a map from a Tiled file in TMX or JSON, and put it in a scene with a [`Level`](super::Level), which has an
/// example.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Map {
    /// The shape and the arrangement of the map's cells.
    pub grid: Grid,
    /// The tiles of all the map's tilesets, one set after another. The first set's tiles have the ids that the editor
    /// shows.
    pub tileset: Tileset,
    /// Each tileset's name and first id.
    pub(crate) tileset_starts: Vec<(String, u32)>,
    /// The outermost layers, from the bottom up.
    pub layers: Vec<MapLayer>,
    /// The area that the map's cells cover, in pixels, including the offset of any layer. This is the area that the
    /// editor exports as an image.
    pub bounds: Rect,
    /// The map's background color, for use as a view's background. It is transparent if the file gives none.
    pub background: Color,
    /// The origin of parallax, in pixels. A view centered on this point sees every layer in its true position.
    pub parallax_origin: Vec2,
    /// The map's class in the editor, or the empty string.
    pub class: String,
    /// The map's custom properties.
    pub properties: CustomProperties,
}

/// A layer of a [`Map`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct MapLayer {
    /// The layer's id in the editor, which stays the same when the layer is renamed or moved. The id is 0 if the file
    /// has none.
    pub id: u32,
    /// The layer's name in the editor.
    pub name: String,
    /// The layer's class in the editor, or the empty string.
    pub class: String,
    /// The tiles, objects, image or other layers that the layer holds.
    pub content: LayerContent,
    /// The layer's offset from its group, or from the map, in pixels.
    pub offset: Vec2,
    /// Whether the layer is shown when its group is.
    pub is_visible: bool,
    /// The layer's tint, with its opacity as alpha, multiplied by those of its groups.
    pub tint: Color,
    /// The layer's parallax factor on each axis, multiplied by those of its groups. At 1 the layer scrolls with the
    /// world, and at 0 it stays fixed in the view.
    pub parallax: Vec2,
    /// How the layer is blended with what is under it.
    pub blend: BlendMode,
    /// The custom shader that the layer is drawn with, if any. A tinted layer has one, to match the editor's tinting.
    pub material: Option<Material>,
    /// The layer's custom properties.
    pub properties: CustomProperties,
}

/// The content of a [`MapLayer`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub enum LayerContent {
    /// The tiles of a tile layer.
    Tiles(Box<TileMap>),
    /// The objects of an object layer, in paint order.
    Objects(Vec<MapObject>),
    /// The image of an image layer, if one has been chosen.
    Image(Option<Backdrop>),
    /// The layers of a group, from the bottom up.
    Group(Vec<MapLayer>),
}

impl Map {
    #[cfg(feature = "tiled")]
    pub(super) fn empty() -> Self {
        Self {
            grid: Grid::orthogonal(Vec2::ONE),
            tileset: Tileset::default(),
            tileset_starts: Vec::new(),
            layers: Vec::new(),
            bounds: Rect::default(),
            background: Color::default(),
            parallax_origin: Vec2::ZERO,
            class: String::new(),
            properties: CustomProperties::default(),
        }
    }

    /// Returns every layer, including those in groups, in paint order. A group comes before its layers.
    pub fn all_layers(&self) -> impl Iterator<Item = &MapLayer> {
        let mut pending = Vec::from_iter(self.layers.iter().rev());
        std::iter::from_fn(move || {
            let layer = pending.pop()?;
            if let LayerContent::Group(layers) = &layer.content {
                pending.extend(layers.iter().rev());
            }
            Some(layer)
        })
    }

    /// Returns the first layer that is called `name`, in any group.
    pub fn layer(&self, name: &str) -> Option<&MapLayer> {
        self.all_layers().find(|layer| layer.name == name)
    }

    /// Returns every object of every layer, in paint order. Each object's transform is in its own layer's space.
    pub fn objects(&self) -> impl Iterator<Item = &MapObject> {
        self.all_layers().flat_map(|layer| match &layer.content {
            LayerContent::Objects(objects) => &objects[..],
            _ => &[],
        })
    }
}
