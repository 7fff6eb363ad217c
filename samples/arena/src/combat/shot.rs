//! The projectiles that weapons fire. Each tick a shot casts its shape ahead, so it cannot tunnel through a wall at any
//! speed.

use fanlight::{Hit, prelude::*};
use serde::{Deserialize, Serialize};

use super::{
    damage::{Blow, explode, strike},
    weapons::{Impact, Weapon},
};
use crate::{effects, layers, style};

const RADIUS: f32 = 5.0;
const GLOW: f32 = 9.0;
/// The impulse for each point of damage.
const PUSH: f32 = 1.3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shot {
    weapon: &'static Weapon,
    seat: usize,
    color: Color,
    /// The fixture that the shot ignores: the shooter's, or the last one that the shot pierced.
    ignored: Handle<Fixture>,
    speed: f32,
    /// The distance traveled so far, in world units.
    flown: f32,
}

impl Weapon {
    /// Fires the weapon in the direction `aim`. Shots start at `from`, which is inside the fixture `shooter`.
    pub(crate) fn fire(
        &'static self,
        scene: &mut Scene,
        seat: usize,
        shooter: Handle<Fixture>,
        from: Vec2,
        aim: Vec2,
    ) {
        let color = scene.player(seat).color();
        for _ in 0..self.pellets {
            let rng = scene.rng();
            let turn = rng.range(-1.0..1.0) * self.spread;
            let pace = 1.0 - rng.fraction() * self.spread;
            let shot =
                Shot { weapon: self, seat, color, ignored: shooter, speed: self.speed * pace, flown: 0.0 };
            let shot = scene.spawn_at(Transform::at(from).with_rotation(aim.to_angle() + turn), shot);

            match self.impact {
                Impact::Stops => {}
                Impact::Pierces => {
                    let beam = Trail::new(0.4, [12.0, 1.0], [Color::WHITE, color, color.faded(0.0)]);
                    effects::glowing(scene, Vec2::ZERO, beam.following(shot, Vec2::ZERO));
                }
                Impact::Explodes => {
                    scene.spawn(
                        Emitter::new(Particles { rate: 70.0, ..effects::smoke() })
                            .following(shot, Vec2::ZERO),
                    );
                    scene.attach(shot, Light::new(LightStyle::point(200.0, style::FLAME)));
                }
            }
        }

        effects::flash(
            scene,
            from + aim * self.size.x,
            LightStyle::point(170.0, color.lerp(Color::WHITE, 0.4)),
            0.09,
        );
        self.cue.play_at(scene, from);
    }
}

impl Shot {
    /// Damages what the shot has hit. Returns whether the shot stops there.
    fn land(&mut self, scene: &mut Scene, fixture: Handle<Fixture>, hit: Hit, way: Vec2) -> bool {
        let Weapon { damage, impact, .. } = *self.weapon;
        strike(scene, fixture, Blow { by: self.seat, damage }, way * damage * PUSH, hit.point);
        effects::sparks(scene, hit.point, self.color, 4 + damage as u32 / 6);

        self.ignored = fixture;
        let is_wall = scene.get(fixture).is_some_and(|it| it.collider.layers.intersects(layers::WALLS));
        impact != Impact::Pierces || is_wall
    }

    /// Returns the length of the streak behind the shot, which never reaches back past the muzzle.
    fn tail(&self) -> f32 {
        (self.speed * 0.028).min(self.flown)
    }
}

impl GameObject for Shot {
    fn tick(&mut self, context: &mut Context) {
        let from = context.this().position();
        let way = Vec2::from_angle(context.this().rotation());
        let stride = self.speed * context.dt();
        let targets = context.query::<Fixture>().on_layers(layers::TARGETS).except(self.ignored);
        let hits = targets.cast_shape(&Collider::circle(Vec2::ZERO, RADIUS), from, way * stride);
        let end = hits.into_iter().find(|&(fixture, hit)| self.land(context, fixture, hit, way));

        let distance = end.map_or(stride, |(_, hit)| hit.distance);
        context.this_mut().translate(way * distance);
        self.flown += distance;

        if end.is_some() || self.flown > self.weapon.range {
            if self.weapon.impact == Impact::Explodes {
                explode(context, from + way * distance, self.seat);
            }

            context.destroy_this();
        }
    }

    fn draw(&self, list: &mut DrawList) {
        let tail = vec2(-self.tail(), 0.0);
        list.set_z(layers::Z_GLOW);
        if self.weapon.impact == Impact::Explodes {
            list.capsule(tail, tail * 0.5, 5.0, style::FLAME);
            list.capsule(tail * 0.6, Vec2::ZERO, 6.5, style::TEXT);
            list.circle(Vec2::ZERO, 6.5, self.color);
        } else {
            list.set_blend(BlendMode::Additive);
            list.capsule(tail, Vec2::ZERO, GLOW * 0.8, self.color.faded(0.3));
            list.capsule(tail * 0.7, Vec2::ZERO, 3.0, self.color.lerp(Color::WHITE, 0.5));
        }
    }

    fn bounds(&self) -> Rect {
        Rect::new(-self.tail(), 0.0, self.tail(), 0.0).inflated(GLOW)
    }
}
