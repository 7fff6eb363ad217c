//! Reflection for tiles, tilesets and the values that they hold.

use std::collections::BTreeMap;

use fanlight_render::PixelRect;

use super::{
    grid::Stagger,
    object::{MapObject, MapShape},
    properties::CustomProperty,
    tile::Tile,
    tileset::{TileKind, Tileset},
};
use crate::data::{
    reflect,
    reflect::{Reader, Reflect, Value, white},
};

/// The letter that stands for one of a tile's flips in a file, with the flip's getter and setter.
type Flip = (char, fn(Tile) -> bool, fn(Tile, bool) -> Tile);

const FLIPS: [Flip; 4] = [
    ('x', Tile::flip_x, Tile::with_flip_x),
    ('y', Tile::flip_y, Tile::with_flip_y),
    ('d', Tile::flip_diagonal, Tile::with_flip_diagonal),
    ('t', Tile::turn_120, Tile::with_turn_120),
];

reflect!(
    enum Stagger {
        OddRows,
        EvenRows,
        OddColumns,
        EvenColumns,
    }
);
reflect!(
    enum CustomProperty {
        Text(text),
        Int(number),
        Float(number),
        Bool(value),
        Color(color),
        File(name),
        Object(id),
        Class(name, fields),
        List(items),
    }
);
reflect!(
    enum MapShape {
        Point,
        Rect(area),
        Ellipse(area),
        Capsule(area),
        Polygon(points),
        Polyline(points),
        Tile(tile, area),
        Text(label, position),
    }
);
reflect!(MapObject { id, name, class, transform, shape, projection, properties, is_visible, opacity }, blank: Self::new(MapShape::Point));
reflect!(
    TileKind { texture, source, offset, fills_cell, keeps_proportions, frames, shapes, class, properties },
    blank: Self::new(white(), PixelRect::new(0, 0, 1, 1)),
);

/// A tile's value is its id, or text such as `"7xy"` with a letter for each flip.
impl Reflect for Tile {
    fn to_value(&self) -> Value {
        let flips = String::from_iter(FLIPS.iter().filter(|flip| flip.1(*self)).map(|flip| flip.0));
        if flips.is_empty() { self.id().into() } else { format!("{}{flips}", self.id()).into() }
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        let (id, flips) = match value {
            Value::Text(text) => {
                let (digits, flips) =
                    text.split_at(text.find(|it: char| !it.is_ascii_digit()).unwrap_or(text.len()));
                (digits.parse().ok(), flips)
            }
            other => (other.get(), ""),
        };

        let flip = |tile, letter| FLIPS.iter().find(|flip| flip.0 == letter).map(|flip| flip.2(tile, true));
        let tile = id.filter(|&id| id < Self::IDS).and_then(|id| flips.chars().try_fold(Self::new(id), flip));
        tile.ok_or_else(|| value.mismatch("a tile's id below 1,048,576, with any of the letters xydt"))
    }
}

/// A tileset's value is a map from ids to kinds of tile. The path of a Tiled tileset is also accepted.
impl Reflect for Tileset {
    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(id, kind)| (id.into(), kind.to_value())).collect())
    }

    fn from_value(value: &Value, reader: &mut Reader) -> Result<Self, String> {
        #[cfg(feature = "tiled")]
        if let Value::Text(_) = value {
            return crate::assets::Asset::from_value(value, reader).map(|asset| Self::clone(&asset));
        }

        let mut tileset = Self::default();
        for (id, kind) in BTreeMap::from_value(value, reader)? {
            if id >= Tile::IDS {
                return Err("a tile's id must be less than 1,048,576".into());
            }
            tileset.insert(id, kind);
        }
        Ok(tileset)
    }
}
