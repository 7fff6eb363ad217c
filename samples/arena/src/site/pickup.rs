//! What lies about for the taking, and comes back after a while.

use fanlight::prelude::*;

use crate::{
    combat::{Mine, WEAPONS, Weapon},
    effects,
    fighter::{FULL_HEALTH, Fighter, MOST_MINES},
    layers,
    sounds::Cue,
    style,
};

const RADIUS: f32 = 32.0;
const SECONDS_GONE: f32 = 12.0;

#[derive(Clone, Copy)]
enum Prize {
    Weapon(&'static Weapon),
    Medkit,
    Mines,
}

pub(crate) struct Pickup {
    prize: Prize,
    /// Seconds until it is back.
    gone_for: f32,
    time: f32,
}

impl Pickup {
    pub(super) fn make(scene: &mut Scene, node: NodeId, name: &str) -> SetupResult {
        let weapon = WEAPONS.iter().find(|weapon| weapon.name == name).map(Prize::Weapon);
        let prize = match name {
            "Medkit" => Prize::Medkit,
            "Mines" => Prize::Mines,
            _ => weapon.ok_or("its name must be Medkit, Mines or that of a weapon")?,
        };
        scene.attach(node, Self { prize, gone_for: 0.0, time: 0.0 });
        Ok(())
    }

    /// How much good it would do a fighter, from 0 to 1.
    pub(crate) fn worth_to(&self, fighter: &Fighter) -> f32 {
        match self.prize {
            _ if self.gone_for > 0.0 => 0.0,
            Prize::Weapon(_) => fighter
                .ammo
                .zip(fighter.weapon.ammo)
                .map_or(0.8, |(left, full)| 0.3 - 0.25 * left as f32 / full as f32),
            Prize::Medkit => 1.0 - fighter.health / FULL_HEALTH,
            Prize::Mines => 0.15 * (MOST_MINES - fighter.mines) as f32,
        }
    }

    fn color(&self) -> Color {
        match self.prize {
            Prize::Weapon(weapon) => weapon.color,
            Prize::Medkit => style::HEALTH,
            Prize::Mines => style::DANGER,
        }
    }

    fn give_to(&mut self, fighter: &mut Fighter) {
        match self.prize {
            Prize::Weapon(weapon) => fighter.arm(weapon),
            Prize::Medkit => fighter.health = FULL_HEALTH,
            Prize::Mines => fighter.mines = MOST_MINES,
        }
        self.gone_for = SECONDS_GONE;
    }

    fn draw_prize(&self, list: &mut DrawList) {
        match self.prize {
            Prize::Weapon(weapon) => weapon.draw(list, Vec2::ZERO),
            Prize::Mines => Mine::draw_at(list, Vec2::ZERO, 19.0, style::DANGER),
            Prize::Medkit => {
                for size in [vec2(30.0, 11.0), vec2(11.0, 30.0)] {
                    list.rounded_rect(Rect::from_center_size(Vec2::ZERO, size), 3.0, style::HEALTH);
                }
            }
        }
    }
}

impl GameObject for Pickup {
    fn tick(&mut self, context: &mut Context) {
        let position = context.this().world_position();
        let nearest = context.query::<Fighter>().nearest(position, RADIUS);
        let taker = nearest.and_then(|(fighter, _)| context.get_mut(fighter));
        if let Some(taker) = taker.filter(|fighter| fighter.is_standing() && self.worth_to(fighter) > 0.0) {
            self.give_to(taker);
            effects::sparks(context, position, self.color(), 14);
            Cue::Pickup.play_at(context, position);
        }
    }

    fn update(&mut self, dt: f32) {
        self.time += dt;
        self.gone_for = (self.gone_for - dt).max(0.0);
    }

    fn draw(&self, list: &mut DrawList) {
        let color = self.color();
        list.set_z(layers::Z_SHADOWS);
        list.circle(Vec2::ZERO, RADIUS, style::VOID.faded(0.75));
        if self.gone_for > 0.0 {
            list.circle(Vec2::ZERO, RADIUS * (1.0 - self.gone_for / SECONDS_GONE), color.faded(0.2));
            return;
        }
        list.light(Vec2::ZERO, &LightStyle::point(3.5 * RADIUS, color).with_intensity(0.6));
        list.set_z(layers::Z_GLOW);
        list.circle(Vec2::ZERO, RADIUS + 1.5 * (self.time * 4.0).sin(), Paint::outline(3.0, color));
        list.rotate((self.time * 2.0).sin() * 0.3 - 0.3);
        self.draw_prize(list);
    }

    fn bounds(&self) -> Rect {
        style::around(RADIUS)
    }

    fn cull_bounds(&self, _units_per_pixel: f32) -> Rect {
        style::around(3.5 * RADIUS)
    }
}
