//! The layers of the `tiles` scene.

use fanlight::{prelude::*, render::ImageError};

use crate::scenario::splitmix;

const TILE: u32 = 16;
/// The number of tiles on each side of the tileset.
const KINDS: u32 = 8;

/// Returns a square layer, `side` world units across, with a random tile in every cell. Each layer's tiles have a wider
/// transparent border than the last's, so that all layers show.
pub(crate) fn layer(number: u32, side: f32) -> Result<TileMap, ImageError> {
    let pixel = |x: u32, y: u32| {
        let color = Color::hex(splitmix(u64::from((number * KINDS + y / TILE) * KINDS + x / TILE)) as u32);
        let is_inside = [x, y].iter().all(|it| (3 * number..TILE - 3 * number).contains(&(it % TILE)));
        color.faded(f32::from(is_inside))
    };
    let texture = Texture::new(Image::from_fn(UVec2::splat(TILE * KINDS), pixel)?);

    let mut map = TileMap::new(
        Tileset::from_grid(&texture, UVec2::splat(TILE)),
        Grid::orthogonal(Vec2::splat(TILE as f32)),
    );

    let cells = side as u32 / TILE;
    for index in 0..cells * cells {
        let id = splitmix(u64::from(number) << 32 | u64::from(index)) as u32 % (KINDS * KINDS);
        map.set(uvec2(index % cells, index / cells).as_ivec2(), Tile::new(id));
    }
    Ok(map)
}
