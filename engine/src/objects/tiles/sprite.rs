use fanlight_render::{
    BlendMode, Color, DrawList, Filter, Material, Rect, SpriteStyle,
    glam::{Affine2, Vec2},
};

use super::{
    object::MapObject,
    tile::Tile,
    tileset::{TileSlot, Tileset},
};
use crate::{data::reflect, scene::GameObject, spatial::collision::Collider};

/// A single tile, stretched over a rectangle in its node's space. The tile is animated if its kind has frames.
///
/// ```
/// # use fanlight::prelude::*;
/// # let mut test = fanlight::testing::Headless::default();
/// # let scene = &mut test.game_mut().scene;
/// # let texture = Texture::blank(uvec2(64, 64))?;
/// let tileset = Tileset::from_grid(&texture, uvec2(16, 16));
/// scene.spawn(TileSprite::new(tileset, Tile::new(5), Rect::new(0.0, 0.0, 32.0, 32.0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TileSprite {
    /// The tile to draw, from the sprite's tileset.
    pub tile: Tile,
    /// The rectangle that the tile is stretched over, in the node's space.
    pub area: Rect,
    /// A color that multiplies every texel. The default is white.
    pub tint: Color,
    /// The filter that the texture is sampled with. The default is [`Filter::Nearest`].
    pub filter: Filter,
    /// How the tile is blended with what is under it. The default is [`BlendMode::Alpha`].
    pub blend: BlendMode,
    /// A custom shader to draw the tile with. The default is `None`.
    pub material: Option<Material>,
    /// How long the tile's animation has played, in seconds. The time starts at 0.
    pub time: f64,
    pub(super) tileset: Tileset,
}

reflect!(
    TileSprite {
        tile, area, tint, filter, blend, material, tileset,
        time(|this| if this.is_still() { 0.0 } else { this.time }, |this, time| {
            this.time = time;
            Ok(())
        }),
    },
    blank: Self::new(Tileset::default(), Tile::new(0), Rect::default()),
);

impl TileSprite {
    /// Creates a sprite that stretches a tile of `tileset` over `area`.
    pub fn new(tileset: Tileset, tile: Tile, area: Rect) -> Self {
        Self {
            tile,
            area,
            tint: Color::WHITE,
            filter: Filter::default(),
            blend: BlendMode::default(),
            material: None,
            time: 0.0,
            tileset,
        }
    }

    /// Returns the colliders for the tile's collision shapes, in the node's space.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> {
        self.colliders_with_shapes().map(|(collider, _)| collider)
    }

    /// Returns each collider with the collision shape that it is a piece of.
    pub(super) fn colliders_with_shapes(&self) -> impl Iterator<Item = (Collider, &MapObject)> {
        let placement = Affine2::from_translation(self.bottom_left());
        let colliders = self
            .tileset
            .get(self.tile.id())
            .into_iter()
            .flat_map(|kind| kind.colliders(self.tile, self.slot()));
        colliders.map(move |(collider, shape)| (collider.transformed(placement), shape))
    }

    /// Whether the sprite's tile has no animation, so that its time is not worth saving.
    fn is_still(&self) -> bool {
        self.tileset.get(self.tile.id()).is_some_and(|kind| kind.frames.is_empty())
    }

    fn bottom_left(&self) -> Vec2 {
        self.area.min.with_y(self.area.max.y)
    }

    fn slot(&self) -> TileSlot {
        TileSlot { size: self.area.size(), stretches: true, is_hexagonal: false }
    }
}

impl GameObject for TileSprite {
    fn update(&mut self, dt: f32) {
        self.time += f64::from(dt);
    }

    fn draw(&self, list: &mut DrawList) {
        let look = SpriteStyle::new().with_tint(self.tint).with_filter(self.filter);
        list.set_blend(self.blend);
        list.set_material(&self.material);
        self.tileset.draw(list, self.tile, self.bottom_left(), self.slot(), self.time, &look);
    }

    fn bounds(&self) -> Rect {
        self.area
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        let reaches = self
            .tileset
            .kinds_shown_by(self.tile.id())
            .map(|kind| kind.reach(self.slot()).translated(self.bottom_left()));
        reaches.fold(self.area, Rect::union)
    }
}
