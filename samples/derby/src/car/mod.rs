//! How a car drives. Its body cannot tip, and slides without friction, so all its grip is worked out here.

mod look;

use std::f32::consts::PI;

use fanlight::{Speaker, d3::*, prelude::*};

pub(crate) use self::look::tag_layer;
use crate::{
    controls::{BOOST, DRIVE, JUMP, STEER},
    pitch::HALF,
    referee::{Referee, Stage},
    sounds::Cue,
    style::Team,
};

/// Its node is at the middle of its underside.
const SIZE: Vec3 = vec3(1.9, 1.1, 3.2);
/// In meters a second: forward, backward and boosting.
const TOP_SPEEDS: [f32; 3] = [17.0, 10.0, 27.0];
/// How much of the gap to the speed that it wants is made up in a second: on the throttle, coasting, and sideways.
const PULL: f32 = 1.7;
const COASTING: f32 = 0.8;
const GRIP: f32 = 7.0;
/// In radians a second.
const TURNING: f32 = 2.5;
const LEAP: f32 = 9.5;
/// The seconds that a full tank lasts, and takes to fill.
const TANK: [f32; 2] = [2.2, 8.0];

/// What makes a node a car.
#[derive(Debug)]
pub struct Car {
    /// Whose it is.
    pub seat: usize,
    /// How full its tank of boost is, from 0 to 1.
    pub fuel: f32,
    /// In meters a second, the way that it faces.
    pub speed: f32,
    is_boosting: bool,
    /// From -1 for left to 1 for right, smoothed.
    steering: f32,
    hull: Handle<Fixture3d>,
}

impl Car {
    pub(crate) fn spawn(scene: &mut Scene3d, seat: usize) -> Handle<Self> {
        let node = scene.spawn_node(Self::start(seat));
        let collider = Collider3d::cuboid(Vec3::Y * SIZE.y / 2.0, SIZE);
        let hull = scene
            .attach(node, Fixture3d::new(collider).with_density(25.0).with_friction(0.0))
            .unwrap_or_default();
        scene.attach(node, Body3d::dynamic().without_turning());
        scene.attach(node, Speaker::new(Cue::Engine.sound(scene)));
        let car = scene
            .attach(node, Self { seat, fuel: 1.0, speed: 0.0, is_boosting: false, steering: 0.0, hull })
            .unwrap_or_default();
        look::dress(scene, car, seat);
        car
    }

    /// Where it waits for a kickoff.
    pub(crate) fn start(seat: usize) -> Transform3d {
        let (end, place) =
            (Team::of(seat).end(), [vec3(-5.0, 0.0, 17.0), vec3(3.0, 0.0, HALF.y - 5.0)][seat / 2 % 2]);
        let turn = Quat::from_rotation_y(if end > 0.0 { 0.0 } else { PI });
        Transform3d::at(turn * place).looking_at(Vec3::ZERO)
    }

    fn is_grounded(&self, context: &Context3d) -> bool {
        let sole = Collider3d::cuboid(Vec3::ZERO, SIZE.with_y(0.2) * 0.9);
        !context.query::<Fixture3d>().except(self.hull).touching(&sole, context.this().transform()).is_empty()
    }

    fn feel_bumps(&self, context: &mut Context3d) {
        let touches = context.events_for::<Touch3d>(context.id());
        for touch in touches.iter().filter(|touch| touch.speed > 6.0 && touch.normal.y < 0.5) {
            Cue::Crunch.play_at(context, touch.point, touch.speed / 30.0);
            context.rumble(self.seat, touch.speed / 30.0, 0.2);
        }
    }
}

impl Component<Space3d> for Car {
    fn tick(&mut self, context: &mut Context3d) {
        let (player, dt) = (context.player(self.seat), context.dt());
        let is_free = context.resource::<Referee>().stage != Stage::Kickoff;
        let [throttle, steering] = [DRIVE, STEER].map(|axis| if is_free { player.axis(axis) } else { 0.0 });
        let (forward, is_grounded) = (context.this().forward(), self.is_grounded(context));
        let jumps = is_free && is_grounded && player.pressed(JUMP);
        self.is_boosting =
            is_free && player.is_down(BOOST) && self.fuel > if self.is_boosting { 0.0 } else { 0.15 };
        self.fuel = (self.fuel + if self.is_boosting { -dt / TANK[0] } else { dt / TANK[1] }).clamp(0.0, 1.0);
        self.steering += (steering - self.steering) * (12.0 * dt).min(1.0);

        let Some(body) = context.this_mut().get_mut::<Body3d>() else { return };
        self.speed = body.velocity.dot(forward);
        let (wanted, pull) = match throttle {
            _ if self.is_boosting => (TOP_SPEEDS[2], PULL),
            _ if !is_grounded => (self.speed, 0.0),
            0.0 => (0.0, COASTING),
            _ => (throttle * TOP_SPEEDS[usize::from(throttle < 0.0)], PULL),
        };
        let skid = (body.velocity - forward * self.speed).with_y(0.0) * if is_grounded { GRIP } else { 0.0 };
        body.velocity +=
            (forward * (wanted - self.speed) * pull - skid) * dt + Vec3::Y * if jumps { LEAP } else { 0.0 };
        // The wheels bite a little as soon as they are driven, so it can always turn away from a wall.
        let rolling = if is_grounded { (self.speed / 5.0 + throttle * 0.5).clamp(-1.0, 1.0) } else { 1.0 };
        body.spin = Vec3::NEG_Y * self.steering * TURNING * rolling;

        if let Some(engine) = context.this_mut().get_mut::<Speaker>() {
            engine.pitch = 0.7 + self.speed.abs() / 14.0;
        }
        if jumps {
            let position = context.this().position();
            Cue::Hop.play_at(context, position, 1.0);
        }
        self.feel_bumps(context);
    }
}
