//! The heroes, whom people and bots control.

use std::f32::consts::FRAC_PI_2;

use fanlight::{Device, Player, d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, BYSTANDERS, CHEST, GROUND, HEROES, RAIDERS, WALLS, Wound},
    controls::{AIM, FIRE, GRENADE, MOVE, VIEW},
    figure::Figure,
    land::{self, WATER_LEVEL},
    style, weapons,
};

/// The running speed, in meters a second. Wading halves it.
const SPEED: f32 = 5.5;
/// The speed of turning in first person, in radians a second.
const TURN_SPEED: f32 = 2.6;
/// A shot goes to the nearest raider within this angle of straight ahead, in radians.
const AIM_ASSIST: f32 = 0.5;
const SHOT_SECONDS: f32 = 0.25;
const GRENADE_SECONDS: f32 = 5.0;
/// The seconds for which a hero is down, of which the last is spent getting up.
const DOWN_SECONDS: f32 = 6.0;
/// The share of a hero's health that comes back in a second.
const HEALING: f32 = 0.04;

/// The place of the gauges, above a hero's feet.
const GAUGES: Vec3 = vec3(0.0, 2.5, 0.0);

/// The object that makes a node a hero. It draws only the hero's gauges.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hero {
    /// The seat that controls the hero.
    pub seat: usize,
    /// The hero's health, from 0 to 1.
    pub health: f32,
    /// Whether the hero's view is in first person.
    pub is_first_person: bool,
    /// The angles by which the hero faces left of north and looks down, in radians.
    pub(crate) look: Vec2,
    /// The seconds until the hero can shoot, can throw a grenade, and is up again.
    shot_wait: f32,
    grenade_wait: f32,
    pub(crate) down_for: f32,
    figure: Figure,
}

impl Hero {
    pub(crate) fn spawn(scene: &mut Scene3d, seat: usize) -> Option<Handle<Self>> {
        let place = Quat::from_rotation_y(FRAC_PI_2 * seat as f32) * vec3(-2.5, 0.0, 2.5);
        let root = scene.spawn_node(land::on_ground(scene, place) + Vec3::Y * 0.05);
        let figure = Figure::spawn(scene, root, Some(seat))?;
        scene.attach(root, Character3d::default());
        scene.attach(root, combat::figure_fixture(HEROES, GROUND | WALLS));

        let name = Label3d::new(
            style::NAMES[seat],
            style::lettering(14.0, style::COLORS[seat].lerp(Color::WHITE, 0.5)),
        );
        scene.spawn_under(root, GAUGES + Vec3::Y * 0.5, name.into_name_tag());
        let hero = Self {
            seat,
            health: 1.0,
            is_first_person: false,
            look: Vec2::ZERO,
            shot_wait: 0.0,
            grenade_wait: 0.0,
            down_for: 0.0,
            figure,
        };
        scene.attach(root, hero)
    }

    /// Draws bars for the hero's health and the wait for a grenade. They are 100 units wide, and centered on the origin.
    pub(crate) fn draw_gauges(&self, list: &mut DrawList) {
        let readiness = 1.0 - self.grenade_wait / GRENADE_SECONDS;
        style::draw_bar(list, Vec2::Y * -5.0, vec2(100.0, 9.0), self.health, style::COLORS[self.seat]);
        style::draw_bar(list, Vec2::Y * 6.0, vec2(100.0, 5.0), readiness, style::DANGER);
    }

    /// Turns the hero as the player asks, and returns the direction to run in.
    fn steer(&mut self, player: Player, dt: f32) -> Vec3 {
        let mut run = player.stick(MOVE);
        let mut aim = player.stick(AIM);
        self.is_first_person ^= player.pressed(VIEW);

        if self.is_first_person {
            // With keys alone there is nothing else to turn with.
            if let Some(Device::Keyboard(_)) = player.device() {
                aim.x += std::mem::take(&mut run.x);
            }
            self.look += aim * vec2(-TURN_SPEED, TURN_SPEED) * dt;
            self.look.y = self.look.y.clamp(-1.0, 1.0);
            return Quat::from_rotation_y(self.look.x) * vec3(run.x, 0.0, run.y);
        }

        // Holding fire keeps the hero's facing, so that a player with one stick can back away while shooting.
        let has_aim = aim.length() > 0.5 && player.device() != Some(Device::KeyboardAndMouse);
        let facing = if has_aim {
            aim
        } else if player.is_down(FIRE) {
            Vec2::ZERO
        } else {
            run
        };
        if facing != Vec2::ZERO {
            self.look = vec2((-facing.x).atan2(-facing.y), 0.0);
        }
        vec3(run.x, 0.0, run.y)
    }

    /// Shoots and throws at the nearest raider that is in front, or else straight ahead.
    fn attack(&mut self, context: &mut Context3d) {
        let player = context.player(self.seat);
        let shoots = player.is_down(FIRE) && self.shot_wait <= 0.0;
        let throws = player.is_down(GRENADE) && self.grenade_wait <= 0.0;
        if !(shoots || throws) {
            return;
        }

        let position = context.this().position();
        let ahead = Quat::from_rotation_y(self.look.x) * Quat::from_rotation_x(-self.look.y) * Vec3::NEG_Z;
        let target = combat::near(context, RAIDERS, position, weapons::RANGE)
            .map(|raider| raider.position())
            .filter(|&place| (place - position).with_y(0.0).angle_between(ahead.with_y(0.0)) < AIM_ASSIST)
            .filter(|&place| throws || combat::is_in_sight(context, position, place))
            .min_by(|a, b| a.distance(position).total_cmp(&b.distance(position)));
        let muzzle = position + CHEST + ahead.cross(Vec3::Y) * 0.3;

        if shoots {
            self.shot_wait = SHOT_SECONDS;
            weapons::shoot(context, self.seat, muzzle, target.map_or(muzzle + ahead, |place| place + CHEST));
        }
        if throws {
            self.grenade_wait = GRENADE_SECONDS;
            let spot =
                land::on_ground(context, target.map_or(position + ahead * 10.0, |it| it.lerp(position, 0.2)));
            weapons::throw(context, self.seat, muzzle + Vec3::Y * 0.6, spot);
        }
    }

    /// Takes the wounds of the last tick, and falls or gets up.
    fn suffer(&mut self, context: &mut Context3d) -> Option<()> {
        for wound in context.events_for::<Wound>(context.id()).iter() {
            self.health = (self.health - wound.damage).max(0.0);
            context.rumble(self.seat, 0.6, 0.15);
            if self.health == 0.0 && self.down_for <= 0.0 {
                self.down_for = DOWN_SECONDS;
                self.figure.fall(context, wound.push);
                context.this_mut().get_mut::<Fixture3d>()?.collider.layers = BYSTANDERS;
            }
        }

        if self.down_for < 1.0 && context.get(self.figure.ragdoll)?.is_limp() {
            self.health = 1.0;
            context.get_mut(self.figure.ragdoll)?.recover(1.0);
            context.this_mut().get_mut::<Fixture3d>()?.collider.layers = HEROES;
        }
        Some(())
    }
}

impl GameObject3d for Hero {
    fn draw(&self, list: &mut DrawList3d) {
        list.billboard(GAUGES, |sheet| {
            sheet.scale(Vec2::splat(0.012));
            self.draw_gauges(sheet);
        });
    }

    fn bounds(&self) -> Aabb {
        Aabb::around_sphere(GAUGES, 0.8)
    }
    fn tick(&mut self, context: &mut Context3d) {
        let dt = context.dt();
        for wait in [&mut self.shot_wait, &mut self.grenade_wait, &mut self.down_for] {
            *wait -= dt;
        }
        self.suffer(context);

        let mut velocity = Vec3::ZERO;
        if self.down_for <= 0.0 {
            let is_wading = context.this().position().y < WATER_LEVEL - 0.3;
            velocity =
                self.steer(context.player(self.seat), dt) * if is_wading { SPEED / 2.0 } else { SPEED };
            self.health = (self.health + HEALING * dt).min(1.0);
            self.attack(context);
        }
        self.figure.animate(
            context,
            velocity.length(),
            if self.shot_wait > -0.5 { "aiming" } else { "free" },
        );

        let facing = context.this().rotation().rotate_towards(Quat::from_rotation_y(self.look.x), 16.0 * dt);
        let mut node = context.this_mut();
        node.set_rotation(facing.normalize());
        if let Some(character) = node.get_mut::<Character3d>() {
            character.velocity = velocity.with_y(character.velocity.y.min(0.0) - weapons::GRAVITY * dt);
        }
    }
}
