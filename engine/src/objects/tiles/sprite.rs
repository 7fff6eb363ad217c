use fanlight_render::{
    BlendMode, Color, DrawList, Filter, Material, Rect, SpriteStyle,
    glam::{Affine2, Vec2},
};

use super::{
    tile::Tile,
    tileset::{Room, Tileset},
};
use crate::{data::reflect, scene::GameObject, spatial::collision::Collider};

/// One tile, animated if its kind is, stretched over a rectangle of its node's space.
#[derive(Clone, Debug, PartialEq)]
pub struct TileSprite {
    /// What it shows.
    pub tile: Tile,
    /// Where.
    pub area: Rect,
    /// Multiplies every texel.
    pub tint: Color,
    /// How the texture is read.
    pub filter: Filter,
    /// How it combines with what is under it.
    pub blend: BlendMode,
    /// The shader that it is painted with, if any.
    pub material: Option<Material>,
    /// How far its animation is, in seconds.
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
    /// A tile of `tileset` that fills `area`.
    pub fn new(tileset: Tileset, tile: Tile, area: Rect) -> Self {
        let (filter, blend, material, time) = Default::default();
        Self { tile, area, tint: Color::WHITE, filter, blend, material, time, tileset }
    }

    /// The collision shapes of its tile, in its node's space.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> {
        self.colliders_with_shapes().map(|(collider, _)| collider)
    }

    pub(super) fn colliders_with_shapes(
        &self,
    ) -> impl Iterator<Item = (Collider, &super::object::MapObject)> {
        let placement = Affine2::from_translation(self.bottom_left());
        let colliders = self
            .tileset
            .get(self.tile.id())
            .into_iter()
            .flat_map(|kind| kind.colliders(self.tile, self.room()));
        colliders.map(move |(collider, shape)| (collider.transformed(placement), shape))
    }

    /// Whether it shows a tile that has no animation, so that its time is not worth saving.
    fn is_still(&self) -> bool {
        self.tileset.get(self.tile.id()).is_some_and(|kind| kind.frames.is_empty())
    }

    fn bottom_left(&self) -> Vec2 {
        self.area.min.with_y(self.area.max.y)
    }

    fn room(&self) -> Room {
        Room { size: self.area.size(), stretches: true, is_hexagonal: false }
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
        self.tileset.draw(list, self.tile, self.bottom_left(), self.room(), self.time, &look);
    }

    fn bounds(&self) -> Rect {
        self.area
    }

    fn cull_bounds(&self, _: f32) -> Rect {
        let reaches = self
            .tileset
            .looks(self.tile.id())
            .map(|kind| kind.reach(self.room()).translated(self.bottom_left()));
        reaches.fold(self.area, Rect::union)
    }
}
