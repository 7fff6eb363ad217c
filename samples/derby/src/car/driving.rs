//! How a car drives. Its body cannot tip and has no friction, so all of its grip is computed here.

use std::f32::consts::PI;

use fanlight::{Speaker, d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    controls::{BOOST, DRIVE, JUMP, STEER},
    pitch::HALF,
    referee::{Referee, Stage},
    sounds::Cue,
    teams::Team,
};

/// The width, height and length of a car, in meters. A car's node is at the center of its underside.
pub(super) const SIZE: Vec3 = vec3(1.9, 1.1, 3.2);
/// The top speed when driving forward, in meters a second.
const FORWARD_SPEED: f32 = 17.0;
/// The top speed in reverse, in meters a second.
const REVERSE_SPEED: f32 = 10.0;
/// The top speed while boosting, in meters a second.
const BOOST_SPEED: f32 = 27.0;
/// The rate at which the speed approaches the wanted speed under throttle, per second.
const PULL: f32 = 1.7;
/// The rate at which a coasting car loses its speed, per second.
const COASTING: f32 = 0.8;
/// The rate at which a car on the ground loses its sideways speed, per second.
const GRIP: f32 = 7.0;
/// How fast a car turns at full lock, in radians a second.
const TURNING: f32 = 2.5;
/// The upward speed that a jump adds, in meters a second.
const JUMP_SPEED: f32 = 9.5;
/// Seconds of boost in a full tank.
const SECONDS_OF_BOOST: f32 = 2.2;
/// Seconds that an empty tank takes to fill.
const SECONDS_TO_REFUEL: f32 = 8.0;

/// The component that drives a node as a car, by the controls of one seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Car {
    /// The seat that drives the car.
    pub seat: usize,
    /// How full the boost tank is, from 0 to 1.
    pub fuel: f32,
    /// The speed in the direction that the car faces, in meters a second. It is negative in reverse.
    pub speed: f32,
    pub(super) is_boosting: bool,
    /// The smoothed steering input, from -1 for left to 1 for right.
    pub(super) steering: f32,
    hull: Handle<Fixture3d>,
}

impl Car {
    /// Spawns the car for `seat` at its kickoff position, with its physics and engine sound but nothing to draw.
    pub(super) fn spawn(scene: &mut Scene3d, seat: usize) -> Handle<Self> {
        let node = scene.spawn_node(Self::start(seat));
        let collider = Collider3d::cuboid(Vec3::Y * SIZE.y / 2.0, SIZE);
        let hull = scene
            .attach(node, Fixture3d::new(collider).with_density(25.0).with_friction(0.0))
            .unwrap_or_default();
        scene.attach(node, Body3d::dynamic().without_turning());
        scene.attach(node, Speaker::new(Cue::Engine.sound(scene)));

        let car = Self { seat, fuel: 1.0, speed: 0.0, is_boosting: false, steering: 0.0, hull };
        scene.attach(node, car).unwrap_or_default()
    }

    /// Returns the place where the car of `seat` waits for a kickoff.
    pub(crate) fn start(seat: usize) -> Transform3d {
        let end = Team::of(seat).end();
        let place = [vec3(-5.0, 0.0, 17.0), vec3(3.0, 0.0, HALF.y - 5.0)][seat / 2 % 2];
        let turn = Quat::from_rotation_y(if end > 0.0 { 0.0 } else { PI });
        Transform3d::at(turn * place).looking_at(Vec3::ZERO)
    }

    fn is_grounded(&self, context: &Context3d) -> bool {
        let sole = Collider3d::cuboid(Vec3::ZERO, SIZE.with_y(0.2) * 0.9);
        !context.query::<Fixture3d>().except(self.hull).touching(&sole, context.this().transform()).is_empty()
    }

    /// Plays a crash and rumbles the gamepad for each hard collision, other than a landing.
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
        let player = context.player(self.seat);
        let dt = context.dt();
        let is_free = context.resource::<Referee>().stage != Stage::Kickoff;
        let [throttle, steering] = [DRIVE, STEER].map(|axis| if is_free { player.axis(axis) } else { 0.0 });
        let forward = context.this().forward();
        let is_grounded = self.is_grounded(context);
        let jumps = is_free && is_grounded && player.pressed(JUMP);

        // Starting a boost takes some fuel in reserve, so that an empty tank does not make it stutter.
        let least_fuel = if self.is_boosting { 0.0 } else { 0.15 };
        self.is_boosting = is_free && player.is_down(BOOST) && self.fuel > least_fuel;
        let fuel_change = if self.is_boosting { -dt / SECONDS_OF_BOOST } else { dt / SECONDS_TO_REFUEL };
        self.fuel = (self.fuel + fuel_change).clamp(0.0, 1.0);
        self.steering += (steering - self.steering) * (12.0 * dt).min(1.0);

        let Some(body) = context.this_mut().get_mut::<Body3d>() else { return };
        self.speed = body.velocity.dot(forward);
        let (wanted, pull) = match throttle {
            _ if self.is_boosting => (BOOST_SPEED, PULL),
            _ if !is_grounded => (self.speed, 0.0),
            0.0 => (0.0, COASTING),
            _ if throttle < 0.0 => (throttle * REVERSE_SPEED, PULL),
            _ => (throttle * FORWARD_SPEED, PULL),
        };
        let skid = (body.velocity - forward * self.speed).with_y(0.0) * if is_grounded { GRIP } else { 0.0 };
        body.velocity += (forward * (wanted - self.speed) * pull - skid) * dt
            + Vec3::Y * if jumps { JUMP_SPEED } else { 0.0 };

        // The throttle alone allows a little turning, so that a car can always turn away from a wall.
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
