//! The things that stand still: those that heroes use, and torches.

use fanlight::{SpriteFrame, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    art::{Art, CELL, Picture},
    items::Item,
};

/// The distance from which a hero can use a feature, in world units.
const REACH: f32 = 10.0;

/// Something that a hero can use. Stairs and gates are drawn by the map's tiles.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Feature {
    Keeper,
    Chest(Item),
    Stairs,
    /// The place in front of a gate, which is the tile above.
    Gate,
}

impl Feature {
    pub(super) fn attach(self, scene: &mut Scene, node: NodeId) {
        scene.attach(node, self);
        match self {
            Self::Keeper => _ = scene.attach(node, Self::sprite(scene, Picture::Keeper)),
            Self::Chest(_) => _ = scene.attach(node, Self::sprite(scene, Picture::Chest)),
            Self::Stairs | Self::Gate => {}
        }
    }

    /// Returns the feature that a hero at `position` can use.
    pub(crate) fn near(scene: &Scene, position: Vec2) -> Option<(Handle<Self>, Self)> {
        let (handle, _) = scene.query::<Self>().nearest(position, REACH)?;
        Some((handle, *scene.get(handle)?))
    }

    /// Opens a chest or a gate, which cannot be used again.
    pub(crate) fn open(scene: &mut Scene, feature: Handle<Self>) {
        let open_chest = Self::sprite(scene, Picture::OpenChest);
        let Some(node) = scene.node_mut(feature) else { return };
        let position = node.as_ref().world_position();

        match node.get_mut::<Sprite>() {
            Some(sprite) => *sprite = open_chest,
            // The flow field and the bots' paths follow this edit by themselves.
            None => scene.iter_mut::<TileMap>().for_each(|(_, map)| {
                let cell = map.grid().cell_at(position);
                map.set(cell - IVec2::Y, map.get(cell));
            }),
        }
        scene.detach(feature);
    }

    fn sprite(scene: &Scene, picture: Picture) -> Sprite {
        let frame = scene.resource::<Art>().frame(picture);
        let style = SpriteStyle::new().with_source(frame.source).with_origin(-CELL.min / CELL.size());
        Sprite::new(frame.texture.clone()).with_style(style)
    }
}

impl GameObject for Feature {
    fn draw(&self, _: &mut DrawList) {}

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(10.0))
    }
}

/// A flame on a wall.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Torch {
    frames: [SpriteFrame; 2],
    seconds: f32,
}

impl Torch {
    pub(super) fn attach(scene: &mut Scene, node: NodeId) {
        let torch =
            Self { frames: scene.resource::<Art>().pair(Picture::Torch), seconds: scene.rng().fraction() };
        scene.attach(node, torch);
        scene.attach(node, Light::new(LightStyle::point(80.0, Color::hex(0xe09a48))));
    }
}

impl GameObject for Torch {
    fn update(&mut self, dt: f32) {
        self.seconds = (self.seconds + dt).fract();
    }

    fn draw(&self, list: &mut DrawList) {
        self.frames[(self.seconds * 6.0) as usize % 2].draw(list, Vec2::Y * 2.0, &SpriteStyle::new());
    }

    fn bounds(&self) -> Rect {
        Rect::new(-8.0, -6.0, 16.0, 16.0)
    }
}
