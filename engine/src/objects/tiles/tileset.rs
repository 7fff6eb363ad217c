use std::{f32::consts::FRAC_PI_3, fmt, sync::Arc};

use fanlight_render::{
    DrawList, PixelRect, Rect, SpriteStyle, Texture,
    glam::{Affine2, Mat2, UVec2, Vec2, Vec2Swizzles},
};

use super::{object::MapObject, properties::CustomProperties, tile::Tile};
use crate::spatial::collision::Collider;

/// One kind of tile. It stands on the bottom left of its cell's box, so a large one reaches up and to the right.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TileKind {
    /// The texture that it is in.
    pub texture: Texture,
    /// Its part of that.
    pub source: PixelRect,
    /// Moves it by this many texels.
    pub offset: Vec2,
    /// Whether it is stretched to its cell's size. Otherwise it has one unit to the texel.
    pub fills_cell: bool,
    /// Whether it keeps its proportions when it is stretched.
    pub keeps_proportions: bool,
    /// The ids of the kinds that it shows by turns, each with its time in seconds. A frame with no time holds for good.
    /// With no frames it shows itself.
    pub frames: Vec<(u32, f32)>,
    /// Its collision shapes, in texels from its top left.
    pub shapes: Vec<MapObject>,
    /// Its class.
    pub class: String,
    /// Its custom properties.
    pub properties: CustomProperties,
}

impl TileKind {
    /// Part of a texture, and nothing more.
    pub fn new(texture: Texture, source: PixelRect) -> Self {
        let (offset, fills_cell, keeps_proportions, frames, shapes, class, properties) = Default::default();
        Self { texture, source, offset, fills_cell, keeps_proportions, frames, shapes, class, properties }
    }

    /// How it is drawn, where its middle is from the bottom left of its room, and its size before any flip.
    #[inline]
    fn pose(&self, tile: Tile, room: Room) -> (SpriteStyle, Vec2, Vec2) {
        let texels = self.source.size().as_vec2();
        let (mut extent, mut scale) = (texels, Vec2::ONE);
        if self.fills_cell || room.stretches {
            (extent, scale) = (room.size, room.size / texels);
            scale = if self.keeps_proportions { Vec2::splat(scale.min_element()) } else { scale };
        }
        let (size, transposed) = (texels * scale, tile.flip_diagonal() && !room.is_hexagonal);
        let [extent, shown] = if transposed { [extent.yx(), size.yx()] } else { [extent, size] };
        let sixths = if room.is_hexagonal {
            u8::from(tile.flip_diagonal()) + 2 * u8::from(tile.turn_120())
        } else {
            0
        };
        let style = SpriteStyle::new()
            .with_source(self.source)
            .with_size(shown)
            .with_rotation(f32::from(sixths) * FRAC_PI_3);
        let style =
            style.with_flip_x(tile.flip_x()).with_flip_y(tile.flip_y()).with_flip_diagonal(transposed);
        (style, extent * Vec2::new(0.5, -0.5) + self.offset * scale, size)
    }

    /// A box around all that it can cover however it is flipped, from the bottom left of its room.
    pub(super) fn reach(&self, room: Room) -> Rect {
        let around = |tile: Tile| {
            let (style, center, size) = self.pose(tile, room);
            Rect::from_center_size(
                center,
                if room.is_hexagonal { Vec2::splat(size.length()) } else { style.size.unwrap_or(size) },
            )
        };
        around(Tile::new(0)).union(around(Tile::new(0).with_flip_diagonal(true)))
    }

    /// The pieces of its collision shapes as `tile` has them, from the bottom left of its room. Each comes with its shape.
    pub(super) fn colliders(&self, tile: Tile, room: Room) -> impl Iterator<Item = (Collider, &MapObject)> {
        let ((style, center, size), texels) = (self.pose(tile, room), self.source.size().as_vec2());
        let linear = Mat2::from_angle(style.rotation) * style.flips() * Mat2::from_diagonal(size / texels);
        let placement =
            Affine2::from_mat2_translation(linear, center) * Affine2::from_translation(texels * -0.5);
        self.shapes.iter().flat_map(move |shape| {
            shape
                .colliders()
                .into_iter()
                .map(move |piece| (piece.transformed(placement * shape.transform.matrix()), shape))
        })
    }
}

/// What a tile stands in: a cell's box, or an object's rectangle.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) size: Vec2,
    /// Whether every kind of tile is stretched to it.
    pub(super) stretches: bool,
    pub(super) is_hexagonal: bool,
}

/// Kinds of tile, by id. Clones are cheap, and separate.
#[derive(Clone, Default, PartialEq)]
pub struct Tileset(Arc<Vec<Option<Box<TileKind>>>>);

impl Tileset {
    /// Cuts a texture into tiles of one size, numbered row by row from 0.
    ///
    /// # Panics
    /// If that makes more than [`Tile::IDS`].
    pub fn from_grid(texture: &Texture, tile_size: UVec2) -> Self {
        let mut tileset = Self::default();
        for (id, source) in (0..).zip(PixelRect::from_size(texture.size()).cells(tile_size, 0)) {
            tileset.insert(id, TileKind::new(texture.clone(), source));
        }
        tileset
    }

    /// Adds or replaces the kind with this id, and returns a tile of it.
    ///
    /// # Panics
    /// Unless the id is less than [`Tile::IDS`].
    pub fn insert(&mut self, id: u32, kind: TileKind) -> Tile {
        let (tile, kinds) = (Tile::new(id), Arc::make_mut(&mut self.0));
        kinds.resize(kinds.len().max(id as usize + 1), None);
        kinds[id as usize] = Some(Box::new(kind));
        tile
    }

    /// The kind with this id.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&TileKind> {
        self.0.get(id as usize)?.as_deref()
    }

    /// The same, to change.
    pub fn get_mut(&mut self, id: u32) -> Option<&mut TileKind> {
        Arc::make_mut(&mut self.0).get_mut(id as usize)?.as_deref_mut()
    }

    /// Each kind with its id.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &TileKind)> {
        (0..).zip(self.0.iter()).filter_map(|(id, kind)| Some((id, kind.as_deref()?)))
    }

    /// Whether it has tiles and none of them is animated, so that a map's time is not worth saving.
    pub(super) fn is_still(&self) -> bool {
        !self.0.is_empty() && self.iter().all(|(_, kind)| kind.frames.is_empty())
    }

    #[cfg(feature = "tiled")]
    pub(crate) fn has_edited_texture(&self) -> bool {
        self.iter().any(|(_, kind)| kind.texture.is_edited())
    }

    /// Whether the two are clones, neither of which has been changed.
    #[cfg(feature = "tiled")]
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Draws `tile` as it is after this many seconds, with the tint and the filter of `look`.
    #[inline]
    pub(super) fn draw(
        &self,
        list: &mut DrawList,
        tile: Tile,
        bottom_left: Vec2,
        room: Room,
        seconds: f64,
        look: &SpriteStyle,
    ) {
        let kind = self
            .get(tile.id())
            .and_then(|kind| if kind.frames.is_empty() { Some(kind) } else { self.frame(kind, seconds) });
        if let Some(kind) = kind {
            let (style, center, _) = kind.pose(tile, room);
            list.sprite_with(
                &kind.texture,
                bottom_left + center,
                &style.with_tint(look.tint).with_filter(look.filter),
            );
        }
    }

    /// The kinds that one of them can show.
    pub(super) fn looks(&self, id: u32) -> impl Iterator<Item = &TileKind> {
        let frames = self.get(id).into_iter().flat_map(|kind| &kind.frames).map(|frame| frame.0);
        frames.chain([id]).filter_map(|id| self.get(id))
    }

    fn frame(&self, kind: &TileKind, seconds: f64) -> Option<&TileKind> {
        let lengths = kind.frames.iter().map(|&(id, length)| (id, f64::from(length).max(0.0)));
        // Ticks that add up to a frame's time must end it, in spite of rounding.
        let mut left = seconds + 1e-6;
        if lengths.clone().all(|(_, length)| length > 0.0) {
            left %= lengths.clone().map(|frame| frame.1).sum::<f64>();
        }
        let shown = lengths.into_iter().find(|&(_, length)| {
            left -= length;
            left < 0.0 || length == 0.0
        });
        self.get(shown.map_or(kind.frames[0].0, |frame| frame.0))
    }
}

impl fmt::Debug for Tileset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Tileset({} kinds)", self.iter().count())
    }
}
