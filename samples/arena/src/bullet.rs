use fanlight::{Device, prelude::*};

use crate::{
    fighter::{self, Fighter, Hurt},
    level, sounds,
    sparks::Sparks,
    style,
};

pub(crate) const SPEED: f32 = 900.0;
pub(crate) const RANGE: f32 = 620.0;
const RADIUS: f32 = 4.0;
const GLOW: f32 = 9.0;
const TAIL: f32 = 30.0;
const PUSH: f32 = 260.0;
/// A shot this many radians from an opponent is turned onto them, since keys aim only eight ways.
const AIM_ASSIST: f32 = 0.42;

pub(crate) struct Bullet {
    shooter: Handle<Fighter>,
    color: Color,
    flown: f32,
}

impl Bullet {
    /// Fires `shooter`'s gun, if it is loaded.
    pub(crate) fn fire(scene: &mut Scene, shooter: Handle<Fighter>) -> Option<Handle<Self>> {
        let fighter = scene.get_mut(shooter)?;
        let (seat, color) = (fighter.seat, fighter.color);
        fighter.pull_trigger().then_some(())?;

        let needs_help = matches!(scene.player(seat).device(), Some(Device::Keyboard(_)));
        let Transform { position, rotation, .. } = scene.node(shooter)?.transform();
        let facing = Vec2::from_angle(rotation);
        let assisted = fighter::others(scene, seat).map(|other| other - position).find(|toward| {
            needs_help && toward.length() < RANGE && facing.angle_to(*toward).abs() < AIM_ASSIST
        });
        let start = Transform::at(position + facing * fighter::RADIUS);
        let start = start.with_rotation(assisted.unwrap_or(facing).to_angle());
        sounds::play(scene, |sounds| &sounds.shot, position);
        Some(scene.spawn_at(start, Self { shooter, color, flown: 0.0 }))
    }

    fn strike(
        &self,
        context: &mut Context,
        victim: Handle<Fighter>,
        at: Vec2,
        direction: Vec2,
    ) -> Option<()> {
        let victim = context.get_mut(victim)?;
        let (seat, color) = (victim.seat, victim.color);
        let is_knockout = victim.hurt(direction * PUSH)?;
        context.send(Hurt { seat, is_knockout });
        context.rumble(seat, if is_knockout { 1.0 } else { 0.4 }, if is_knockout { 0.4 } else { 0.1 });
        sounds::play(context, if is_knockout { |sounds| &sounds.knockout } else { |sounds| &sounds.hit }, at);
        if is_knockout {
            Sparks::burst(context, at, color, 150.0);
            context.get_mut(self.shooter)?.knockouts += 1;
        }
        Some(())
    }
}

impl GameObject for Bullet {
    fn tick(&mut self, context: &mut Context) {
        let (from, direction) = (context.this().position(), Vec2::from_angle(context.this().rotation()));
        let to = from + direction * SPEED * context.dt();
        let wall = level::first_wall(context, from, to, 0.0).map(|share| from.lerp(to, share));
        let victim = fighter::standing(context)
            .find(|&(handle, _, center)| {
                handle != self.shooter && center.distance(to) < fighter::RADIUS + RADIUS
            })
            .map(|(handle, _, center)| (handle, center));

        if let Some(point) = wall {
            Sparks::burst(context, point, self.color, 24.0);
        } else if let Some((victim, center)) = victim {
            Sparks::burst(context, to, self.color, 45.0);
            self.strike(context, victim, center, direction);
        } else if self.flown < RANGE {
            context.this_mut().set_position(to);
            return;
        }
        context.destroy_this();
    }

    fn update(&mut self, dt: f32) {
        self.flown += SPEED * dt;
    }

    fn draw(&self, list: &mut DrawList) {
        let tail = vec2(-TAIL.min(self.flown), 0.0);
        list.set_z(style::Z_GLOW);
        list.set_blend(BlendMode::Additive);
        list.capsule(tail, Vec2::ZERO, GLOW, self.color.faded(0.25));
        list.capsule(tail * 0.6, Vec2::ZERO, RADIUS, self.color.lerp(Color::WHITE, 0.5));
    }

    fn bounds(&self) -> Rect {
        Rect::new(-TAIL, 0.0, TAIL, 0.0).inflated(GLOW)
    }
}
