//! The projectiles of the heroes' attacks.

use std::f32::consts::TAU;

use fanlight::{SpriteFrame, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    body,
    class::Class,
    monster::{Monster, Wound},
};
use crate::art::{Art, Picture};

const SPEED: f32 = 190.0;

/// A slash, an arrow or a spell, which flies along its node's x axis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    frame: SpriteFrame,
    damage: u32,
    /// The distance that is left to fly, in world units.
    range: f32,
    seat: usize,
}

impl Shot {
    pub(super) fn new(art: &Art, class: &Class, seat: usize) -> Self {
        Self { frame: art.frame(class.shot).clone(), damage: class.damage, range: class.range, seat }
    }

    /// Sends a ring of sparks out from `center`.
    pub(super) fn burst(scene: &mut Scene, center: Vec2, seat: usize) {
        for index in 0..16 {
            let frame = scene.resource::<Art>().frame(Picture::Punch).clone();
            let place = Transform::from(center).with_rotation(index as f32 / 16.0 * TAU);
            scene.spawn_at(place, Self { frame, damage: 1, range: 60.0, seat });
        }
    }
}

impl GameObject for Shot {
    fn tick(&mut self, context: &mut Context) {
        let from = context.this().position();
        let to = context.this().to_world(Vec2::X * SPEED * context.dt());
        self.range -= from.distance(to);
        context.this_mut().set_position(to);

        let victim = context.query::<Monster>().nearest(to, 3.0);
        if let Some((monster, _)) = victim {
            context.send_to(monster, Wound { damage: self.damage, from, seat: self.seat });
        }
        if victim.is_some() || self.range <= 0.0 || !body::is_in_sight(context, from, to) {
            context.destroy_this();
        }
    }

    fn draw(&self, list: &mut DrawList) {
        list.set_z(2);
        self.frame.draw(list, Vec2::ZERO, &SpriteStyle::new());
    }

    fn bounds(&self) -> Rect {
        self.frame.bounds(&SpriteStyle::new())
    }
}
