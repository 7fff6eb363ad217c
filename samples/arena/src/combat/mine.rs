//! Mines, which are the only objects that look different in different views.

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use super::damage::explode;
use crate::{layers, sounds::Cue, style};

const RADIUS: f32 = 15.0;
const TRIGGER_RADIUS: f32 = 52.0;
const SECONDS_TO_ARM: f32 = 1.0;
const SECONDS_OF_FUSE: f32 = 0.22;

/// The event that a tripped mine's timer sends it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FuseBurnt;

/// A proximity mine. Only its owner's view shows it, until another fighter sets it off.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Mine {
    /// The seat of the fighter who laid the mine.
    owner: usize,
    /// The owner's fixture, which does not set the mine off. The mine is destroyed when the fixture is.
    ignored: Handle<Fixture>,
    color: Color,
    /// Seconds since the mine was laid.
    age: f32,
    is_tripped: bool,
}

impl Mine {
    pub(crate) fn lay(scene: &mut Scene, owner: usize, ignored: Handle<Fixture>, position: Vec2) {
        let color = scene.player(owner).color();
        scene.spawn_at(position, Self { owner, ignored, color, age: 0.0, is_tripped: false });
        Cue::Thud.play_at(scene, position);
    }

    /// Draws a mine from above. Pickups and the HUD use this picture too.
    pub(crate) fn draw_at(list: &mut DrawList, center: Vec2, radius: f32, color: Color) {
        for spike in [0.0, 1.05, 2.1].map(|angle| Vec2::from_angle(angle) * radius * 0.85) {
            list.capsule(center - spike, center + spike, radius * 0.15, style::STEEL);
        }

        list.circle(center, radius * 0.7, style::STEEL);
        list.circle(center, radius * 0.58, style::VOID);
        list.circle(center, radius * 0.35, color);
    }
}

impl GameObject for Mine {
    fn tick(&mut self, context: &mut Context) {
        let position = context.this().position();
        let owner = self.owner;
        let others = context.query::<Fixture>().on_layers(layers::FIGHTERS).except(self.ignored);

        if !context.contains(self.ignored) {
            context.destroy_this();
        } else if !context.events_for::<FuseBurnt>(context.id()).is_empty() {
            explode(context, position, owner);
            context.destroy_this();
        } else if !self.is_tripped
            && self.age > SECONDS_TO_ARM
            && others.nearest(position, TRIGGER_RADIUS).is_some()
        {
            self.is_tripped = true;
            let warning = Cue::Beep.sound(context).with_pitch(3.0);
            context.play_at(&warning, position);

            context.this_mut().send_after(SECONDS_OF_FUSE, FuseBurnt);
        }
    }

    fn update(&mut self, dt: f32) {
        self.age += dt;
    }

    fn draw(&self, list: &mut DrawList) {
        if self.is_tripped {
            list.set_z(layers::Z_GLOW);
            list.circle(Vec2::ZERO, TRIGGER_RADIUS, style::DANGER.faded(0.35));
            Self::draw_at(list, Vec2::ZERO, RADIUS, Color::WHITE);
        } else if list.view().player == Some(self.owner) {
            let pulse = self.age.fract();
            list.set_z(layers::Z_SHADOWS);
            list.circle(
                Vec2::ZERO,
                TRIGGER_RADIUS * pulse,
                Paint::outline(2.0, self.color.faded(1.0 - pulse)),
            );
            Self::draw_at(list, Vec2::ZERO, RADIUS, self.color);
        }
    }

    fn bounds(&self) -> Rect {
        style::around(TRIGGER_RADIUS)
    }
}
