//! Finding each other: the minimap, and the arrows at the edge of a pane.

use fanlight::{prelude::*, ui::EdgeMarker};

use crate::{fighter::Fighter, level, style};

/// What only the map sees is on this layer alone.
pub(crate) const LAYER: Layers = Layers::only(1);
const BLIP_RADIUS: f32 = 62.0;

/// A fighter as the map shows it.
struct Blip(Color);

impl GameObject for Blip {
    fn update(&mut self, _dt: f32) {}

    fn draw(&self, list: &mut DrawList) {
        list.circle(Vec2::ZERO, BLIP_RADIUS, self.0);
    }

    fn bounds(&self) -> Rect {
        Rect::from_center_size(Vec2::ZERO, Vec2::splat(2.0 * BLIP_RADIUS))
    }
}

pub(crate) fn mark(scene: &mut Scene, fighter: Handle<Fighter>, seat: usize) -> Option<()> {
    let color = scene.player(seat).color();
    scene.spawn_under(fighter, Vec2::ZERO, EdgeMarker::new(color))?;
    let blip = scene.spawn_under(fighter, Vec2::ZERO, Blip(color))?;
    scene.node_mut(blip)?.set_layers(LAYER).set_z(style::Z_TAG);
    Some(())
}

pub(crate) fn view() -> View {
    let rig = Rig::default().with_scaling(Scaling::AtLeast(level::WORLD.inflated(80.0).size()));
    View::default()
        .with_rig(rig)
        .with_layers(LAYER)
        .with_background(style::VOID)
        .with_place(place(1.0))
        .or_spare_pane()
}

/// Halfway across the window, and this far down it.
pub(crate) fn place(down: f32) -> Place {
    Place::Inset { anchor: vec2(0.5, down), size: vec2(0.24, 0.164) }
}
