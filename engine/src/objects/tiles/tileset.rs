use std::{f32::consts::FRAC_PI_3, fmt, sync::Arc};

#[cfg(feature = "tiled")]
use fanlight_render::internal::TextureInternal as _;
use fanlight_render::{
    DrawList, PixelRect, Rect, SpriteStyle, Texture,
    glam::{Affine2, Mat2, UVec2, Vec2, Vec2Swizzles},
    internal::SpriteStyleInternal as _,
};

use super::{object::MapObject, properties::CustomProperties, tile::Tile};
use crate::spatial::collision::Collider;

/// A kind of tile in a [`Tileset`]: its image, animation, collision shapes and custom properties.
///
/// A tile is aligned with the bottom left of its cell's bounding box, so a large tile extends up and to the right.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct TileKind {
    /// The texture that holds the tile's image.
    pub texture: Texture,
    /// The part of the texture that the tile shows, in texels.
    pub source: PixelRect,
    /// How far the tile is moved from its usual position, in texels. The default is zero.
    pub offset: Vec2,
    /// Whether the tile is stretched to its cell's size. By default it is not, and has one unit per texel.
    pub fills_cell: bool,
    /// Whether the tile keeps its aspect ratio when it is stretched. The default is `false`.
    pub keeps_proportions: bool,
    /// The tile's animation: the ids of the kinds that it shows in turn, each with a duration in seconds. The animation
    /// stops for good at a frame whose duration is zero. With no frames, the default, the tile shows its own image.
    pub frames: Vec<(u32, f32)>,
    /// The tile's collision shapes, in texels from its top left. The default is no shapes.
    pub shapes: Vec<MapObject>,
    /// The tile's class in the editor, or the empty string.
    pub class: String,
    /// The tile's custom properties.
    pub properties: CustomProperties,
}

impl TileKind {
    /// Creates a kind of tile that shows the `source` part of `texture`, with no animation, shapes or properties.
    pub fn new(texture: Texture, source: PixelRect) -> Self {
        Self {
            texture,
            source,
            offset: Vec2::ZERO,
            fills_cell: false,
            keeps_proportions: false,
            frames: Vec::new(),
            shapes: Vec::new(),
            class: String::new(),
            properties: CustomProperties::default(),
        }
    }

    /// Returns the style that draws `tile`, the offset of its center from the bottom left of `slot`, and its size
    /// before any flip.
    #[inline]
    fn pose(&self, tile: Tile, slot: TileSlot) -> (SpriteStyle, Vec2, Vec2) {
        let texels = self.source.size().as_vec2();
        let mut extent = texels;
        let mut scale = Vec2::ONE;
        if self.fills_cell || slot.stretches {
            extent = slot.size;
            scale = slot.size / texels;
            scale = if self.keeps_proportions { Vec2::splat(scale.min_element()) } else { scale };
        }
        let size = texels * scale;

        // On a hexagonal grid, the diagonal flag means a sixth of a turn and not a flip.
        let transposed = tile.flip_diagonal() && !slot.is_hexagonal;
        let [extent, shown] = if transposed { [extent.yx(), size.yx()] } else { [extent, size] };
        let sixths = if slot.is_hexagonal {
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

    /// Returns a box around all that the tile can cover with any flips, from the bottom left of `slot`.
    pub(super) fn reach(&self, slot: TileSlot) -> Rect {
        let around = |tile: Tile| {
            let (style, center, size) = self.pose(tile, slot);
            Rect::from_center_size(
                center,
                if slot.is_hexagonal { Vec2::splat(size.length()) } else { style.size.unwrap_or(size) },
            )
        };
        around(Tile::new(0)).union(around(Tile::new(0).with_flip_diagonal(true)))
    }

    /// Returns the colliders of the collision shapes, flipped as `tile` is, from the bottom left of `slot`. Each
    /// collider is paired with its shape.
    pub(super) fn colliders(
        &self,
        tile: Tile,
        slot: TileSlot,
    ) -> impl Iterator<Item = (Collider, &MapObject)> {
        let (style, center, size) = self.pose(tile, slot);
        let texels = self.source.size().as_vec2();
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

/// The rectangle that a tile is placed in: a cell's bounding box, or a tile object's area.
#[derive(Clone, Copy)]
pub(super) struct TileSlot {
    pub(super) size: Vec2,
    /// Whether every kind of tile is stretched to fill the slot.
    pub(super) stretches: bool,
    pub(super) is_hexagonal: bool,
}

/// The kinds of tile that a map can use, by id. Cloning is cheap, and a change to one clone does not affect the others.
///
/// ```
/// # use fanlight::prelude::*;
/// # let texture = Texture::blank(uvec2(64, 64))?;
/// let mut tileset = Tileset::from_grid(&texture, uvec2(16, 16));
/// if let Some(water) = tileset.get_mut(4) {
///     water.frames = vec![(4, 0.25), (5, 0.25)];
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Tileset(
    #[cfg_attr(feature = "saves", serde(with = "fanlight_render::internal::saving"))]
    Arc<Vec<Option<Box<TileKind>>>>,
);

impl Tileset {
    /// Cuts a texture into tiles of `tile_size` texels, numbered row by row from 0.
    ///
    /// # Panics
    /// Panics if that makes more than [`Tile::IDS`] tiles.
    pub fn from_grid(texture: &Texture, tile_size: UVec2) -> Self {
        let mut tileset = Self::default();
        for (id, source) in (0..).zip(PixelRect::from_size(texture.size()).cells(tile_size, 0)) {
            tileset.insert(id, TileKind::new(texture.clone(), source));
        }
        tileset
    }

    /// Adds or replaces the kind with this id, and returns an unflipped tile of that kind.
    ///
    /// # Panics
    /// Panics unless `id` is less than [`Tile::IDS`].
    pub fn insert(&mut self, id: u32, kind: TileKind) -> Tile {
        // This checks the id, so it comes before the list grows.
        let tile = Tile::new(id);

        let kinds = Arc::make_mut(&mut self.0);
        kinds.resize(kinds.len().max(id as usize + 1), None);
        kinds[id as usize] = Some(Box::new(kind));
        tile
    }

    /// Returns the kind of tile with this id.
    #[inline]
    pub fn get(&self, id: u32) -> Option<&TileKind> {
        self.0.get(id as usize)?.as_deref()
    }

    /// Returns the kind of tile with this id, for changing.
    pub fn get_mut(&mut self, id: u32) -> Option<&mut TileKind> {
        Arc::make_mut(&mut self.0).get_mut(id as usize)?.as_deref_mut()
    }

    /// Returns each id with its kind of tile, in the order of the ids.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &TileKind)> {
        (0..).zip(self.0.iter()).filter_map(|(id, kind)| Some((id, kind.as_deref()?)))
    }

    /// Whether the tileset has tiles and none of them is animated, so that a map's time is not worth saving.
    pub(super) fn is_still(&self) -> bool {
        !self.0.is_empty() && self.iter().all(|(_, kind)| kind.frames.is_empty())
    }

    #[cfg(feature = "tiled")]
    pub(crate) fn has_edited_texture(&self) -> bool {
        self.iter().any(|(_, kind)| kind.texture.is_edited())
    }

    /// Whether the two tilesets are clones, neither of which has been changed.
    #[cfg(feature = "tiled")]
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Draws `tile` as it looks after `seconds` of animation, with the tint and the filter of `look`.
    #[inline]
    pub(super) fn draw(
        &self,
        list: &mut DrawList,
        tile: Tile,
        bottom_left: Vec2,
        slot: TileSlot,
        seconds: f64,
        look: &SpriteStyle,
    ) {
        let kind = self
            .get(tile.id())
            .and_then(|kind| if kind.frames.is_empty() { Some(kind) } else { self.frame(kind, seconds) });
        if let Some(kind) = kind {
            let (style, center, _) = kind.pose(tile, slot);
            list.sprite_with(
                &kind.texture,
                bottom_left + center,
                &style.with_tint(look.tint).with_filter(look.filter),
            );
        }
    }

    /// Returns every kind that a tile with this id can show: the frames of its animation, and its own kind.
    pub(super) fn kinds_shown_by(&self, id: u32) -> impl Iterator<Item = &TileKind> {
        let frames = self.get(id).into_iter().flat_map(|kind| &kind.frames).map(|frame| frame.0);
        frames.chain([id]).filter_map(|id| self.get(id))
    }

    /// Returns the kind that the animation of `kind` shows after `seconds`. The kind must have frames.
    fn frame(&self, kind: &TileKind, seconds: f64) -> Option<&TileKind> {
        let lengths = kind.frames.iter().map(|&(id, length)| (id, f64::from(length).max(0.0)));

        // Ticks that add up to a frame's time must end it, in spite of rounding.
        let mut left = seconds + 1e-6;
        // The animation loops, unless a frame with no duration holds it.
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
