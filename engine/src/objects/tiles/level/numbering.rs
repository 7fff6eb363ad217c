//! Keeps a saved tile the same tile when the map's tilesets grow, shrink or change places, which moves their ids.

use crate::objects::tiles::tile::Tile;

/// Each tileset's name and first id, in the order of the ids.
pub(crate) type TilesetStarts = Vec<(String, u32)>;

/// Converts `tile` from the numbering `saved` to the numbering `now`, keeping its index within its tileset. A tileset
/// that has been renamed is matched by its position in the list.
pub(super) fn renumbered(tile: Tile, saved: &TilesetStarts, now: &TilesetStarts) -> Tile {
    let Some(position) = saved.iter().rposition(|(_, first)| *first <= tile.id()) else { return tile };
    let (name, first) = &saved[position];

    let namesakes_before = saved[..position].iter().filter(|(other, _)| other == name).count();
    let successor = now.iter().filter(|(other, _)| other == name).nth(namesakes_before).or(now.get(position));

    let id = successor.map(|(_, new_first)| tile.id() - first + new_first).filter(|&id| id < Tile::IDS);
    Tile::new(id.unwrap_or(tile.id()))
        .with_flip_x(tile.flip_x())
        .with_flip_y(tile.flip_y())
        .with_flip_diagonal(tile.flip_diagonal())
        .with_turn_120(tile.turn_120())
}
