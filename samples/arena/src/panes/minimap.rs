//! The minimap: an ordinary view of a layer that holds only a chart of the terrain and a blip for each fighter.

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    fighter::Fighter,
    layers,
    referee::Referee,
    settings::Split,
    style,
    terrain::{Ground, Terrain},
};

const BLIP_RADIUS: f32 = 85.0;
const TEXELS_A_CELL: i32 = 3;

/// How the minimaps are placed. It is a resource of the scene, so that HUDs can keep out of their way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Minimaps {
    /// Whether each pane has a minimap of its own.
    pub(super) is_one_each: bool,
}

/// A picture of the terrain, with one color each for floors, pools and walls.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Chart {
    texture: Texture,
    bounds: Rect,
}

impl GameObject for Chart {
    fn draw(&self, list: &mut DrawList) {
        let style = SpriteStyle::new().with_size(self.bounds.size()).with_filter(Filter::Linear);
        list.sprite_with(&self.texture, self.bounds.center(), &style);
    }

    fn bounds(&self) -> Rect {
        self.bounds
    }
}

/// The dot that marks a fighter.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Blip(Color);

impl GameObject for Blip {
    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, BLIP_RADIUS, self.0);
    }

    fn bounds(&self) -> Rect {
        style::around(BLIP_RADIUS)
    }
}

/// Spawns the chart of the scene's terrain.
pub(super) fn chart(scene: &mut Scene) -> Option<()> {
    let terrain: &Terrain = scene.resource();
    let color = |x, y| match terrain.ground(uvec2(x, y).as_ivec2() / TEXELS_A_CELL) {
        Ground::Floor(_) => style::GLASS,
        Ground::Pool => Color::hex(0x2f3d5c),
        Ground::Wall => style::FAINT,
    };
    let image = Image::from_fn((terrain.size * TEXELS_A_CELL).as_uvec2(), color).ok()?;

    let chart = scene.spawn(Chart { texture: Texture::new(image), bounds: terrain.bounds });
    scene.node_mut(chart)?.set_layers(layers::MINIMAP);
    Some(())
}

/// Gives a fighter a blip.
pub(super) fn mark(scene: &mut Scene, fighter: Handle<Fighter>, seat: usize) -> Option<()> {
    let blip = scene.spawn_under(fighter, Vec2::ZERO, Blip(scene.player(seat).color()))?;
    scene.node_mut(blip)?.set_layers(layers::MINIMAP).set_z(layers::Z_TAGS);
    Some(())
}

/// Replaces the minimap views. Up to four panes share one minimap, and more panes have one each.
pub(crate) fn place_minimaps(game: &mut Game) {
    let split = game.scene.resource::<Referee>().settings.split;
    game.views.retain(|view| view.layers != layers::MINIMAP);
    let seats = Vec::from_iter(
        game.views.iter().filter(|view| view.place == Place::Pane).flat_map(|view| view.player),
    );

    let bounds = game.scene.resource::<Terrain>().bounds;
    let view = |anchor: Vec2, height: f32| {
        View::new(Camera::at(bounds.center()))
            .with_rig(Rig::default().with_scaling(Scaling::AtLeast(bounds.size())))
            .with_layers(layers::MINIMAP)
            .with_background(style::VOID)
            .with_place(Place::Inset { anchor, size: bounds.size() / bounds.size().y * height })
    };
    let maps = match seats.len() {
        // Online, a machine shows only some of the panes.
        4 if split == Split::Grid && !game.is_online() => vec![view(vec2(0.5, 0.5), 0.16)],
        ..=4 => vec![view(vec2(0.5, 1.0), 0.16).or_spare_pane()],
        _ => seats.into_iter().map(|seat| view(vec2(1.0, 1.0), 0.22).with_player(seat)).collect(),
    };

    game.scene.resources.insert(Minimaps { is_one_each: maps.len() > 1 });

    // The minimaps go first, so that the ticker is painted over them.
    game.views.splice(0..0, maps);
}
