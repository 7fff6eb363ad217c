//! Pickups: weapons, mines and medkits that a fighter takes by touching them, and that respawn after a while.

use fanlight::{Reader, Reflect, Value, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{Mine, WEAPONS, Weapon},
    effects,
    fighter::{FULL_HEALTH, Fighter, MOST_MINES},
    layers,
    sounds::Cue,
    style,
};

const RADIUS: f32 = 32.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Prize {
    #[default]
    Medkit,
    Mines,
    Weapon(&'static Weapon),
}

/// Prefabs and maps refer to a prize by its name.
impl Reflect for Prize {
    fn to_value(&self) -> Value {
        Value::Variant(self.name().into(), None)
    }

    fn from_value(value: &Value, _: &mut Reader) -> Result<Self, String> {
        let all = || [Self::Medkit, Self::Mines].into_iter().chain(WEAPONS.iter().map(Self::Weapon));
        let found = all().find(|prize| [prize.to_value(), prize.name().into()].contains(value));
        found.ok_or_else(|| format!("{value} is none of {:?}", Vec::from_iter(all().map(Self::name))))
    }
}

impl Prize {
    fn name(self) -> &'static str {
        match self {
            Self::Medkit => "Medkit",
            Self::Mines => "Mines",
            Self::Weapon(weapon) => weapon.name,
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Pickup {
    prize: Prize,
    /// Seconds from being taken to respawning.
    seconds_gone: f32,
    /// Seconds until the pickup respawns, or zero if it is there.
    gone_for: f32,
    time: f32,
}

reflect!(Pickup { prize, seconds_gone });

impl Pickup {
    /// Returns how useful the pickup would be to `fighter`, from 0 to 1.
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

        self.gone_for = self.seconds_gone;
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

        // A disc grows while the pickup is gone.
        if self.gone_for > 0.0 {
            list.circle(
                Vec2::ZERO,
                RADIUS * (1.0 - self.gone_for / self.seconds_gone.max(self.gone_for)),
                color.faded(0.2),
            );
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
