//! The body of a hero or a monster, which walks among the walls and draws its sprite.

use fanlight::{SpriteFrame, prelude::*};
use serde::{Deserialize, Serialize};

use crate::art::{CELL, DARK};

/// The collision layer of the maps' tiles.
pub(super) const WALLS: Layers = Layers::only(1);

/// Makes a node walk among the walls.
pub(super) fn embody(scene: &mut Scene, node: NodeId) {
    let mut character = Character::default();
    character.up = Vec2::ZERO;
    scene.attach(node, character);
    scene.attach(node, Fixture::new(Collider::circle(Vec2::ZERO, 4.5).with_mask(WALLS)));
}

pub(super) fn is_in_sight(scene: &Scene, from: Vec2, to: Vec2) -> bool {
    scene.query::<Fixture>().on_layers(WALLS).cast_ray(from, to).is_empty()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Body {
    frames: [SpriteFrame; 2],
    /// The distance that has been walked, which picks the frame.
    walked: f32,
    pub(super) facing: Vec2,
    /// Seconds for which the body still shows its last wound.
    pub(super) flash: f32,
    /// The velocity from the last blow, which dies away.
    pub(super) recoil: Vec2,
}

impl Body {
    pub(super) fn new(frames: [SpriteFrame; 2]) -> Self {
        Self { frames, walked: 0.0, facing: Vec2::X, flash: 0.0, recoil: Vec2::ZERO }
    }

    /// Moves the body's node at `velocity` during this tick.
    pub(super) fn walk(&mut self, context: &mut Context, velocity: Vec2) {
        let dt = context.dt();
        self.walked += velocity.length() * dt;
        self.facing = velocity.normalize_or(self.facing);
        self.flash = (self.flash - dt).max(0.0);
        self.recoil = self.recoil.move_towards(Vec2::ZERO, 700.0 * dt);

        if let Some(character) = context.this_mut().get_mut::<Character>() {
            character.velocity = velocity + self.recoil;
        }
    }

    /// Draws the body at this many times its usual size.
    pub(super) fn draw(&self, list: &mut DrawList, scale: f32) {
        list.capsule(vec2(-3.0, 4.0) * scale, vec2(3.0, 4.0) * scale, 1.5 * scale, DARK.faded(0.4));

        let mut style = SpriteStyle::new().with_size(CELL.size() * scale);
        style.flip_x = self.facing.x < 0.0;
        style.tint = if (self.flash * 12.0) as u32 % 2 == 1 { Color::RED } else { Color::WHITE };
        self.frames[(self.walked / 7.0) as usize % 2].draw(list, CELL.center() * scale, &style);
    }
}
