//! The bots. The best-placed car of a team attacks the ball from behind, and its teammate hangs back.

use fanlight::{Pilot, d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    ball::Ball,
    car::Car,
    controls::{BOOST, DRIVE, JUMP, STEER},
    pitch::{GOAL, HALF},
    referee::{Referee, Stage},
    teams::{SEATS, Team},
};

/// Seconds without moving after which a bot is stuck. It then reverses for as long.
const STUCK_SECONDS: f32 = 0.7;

/// Adds a step that sets the controls of every bot's seat, for as long as the current state lasts.
pub(crate) fn drive_all(game: &mut Game3d) {
    let bot = |_| Bot { rng: Rng::new(game.scene.rng().bits()), aim_error: Vec2::ZERO, stuck_for: 0.0 };
    let bots = Bots((0..SEATS).map(bot).collect());
    game.scene.resources.insert(bots);

    game.add_step(Phase::Input, drive);
}

/// Sets the controls of every bot's seat for one tick.
pub(crate) fn drive(game: &mut Game3d) {
    // The bots are taken out of the scene while they read it.
    let mut bots = std::mem::take(game.scene.resource_mut::<Bots>());
    for (car, node) in cars(&game.scene) {
        if let Some(pilot) = game.players.pilot(car.seat) {
            bots.0[car.seat].drive(&game.scene, car, node, pilot);
        }
    }
    *game.scene.resource_mut() = bots;
}

/// A bot for each seat. It is a resource of the match's scene, so that snapshots hold it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bots(Vec<Bot>);

fn cars(scene: &Scene3d) -> impl Iterator<Item = (&Car, Node3d<'_>)> {
    scene.iter::<Car>().filter_map(|(handle, car)| Some((car, scene.node(handle)?)))
}

/// Projects a point onto the ground.
fn on_ground(point: Vec3) -> Vec2 {
    vec2(point.x, point.z)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Bot {
    rng: Rng,
    /// The current aiming error. Without it, every kickoff would be the same.
    aim_error: Vec2,
    /// Seconds for which the car has not moved or, if negative, for which it has yet to reverse.
    stuck_for: f32,
}

impl Bot {
    /// Sets the controls of the bot's seat for one tick.
    fn drive(&mut self, scene: &Scene3d, car: &Car, node: Node3d, mut pilot: Pilot) {
        let position = on_ground(node.position());
        let facing = on_ground(node.forward());
        let (_, ball, velocity) = Ball::find(scene).unwrap_or_default();
        if self.rng.chance(scene.dt()) {
            self.aim_error = self.rng.direction() * self.rng.range(0.0..1.0);
        }

        let (target, is_attacking) = self.target(scene, car, position, on_ground(ball), on_ground(velocity));
        let angle = facing.angle_to(target - position);
        let distance = position.distance(target);
        let is_waiting = !is_attacking && distance < 4.0;

        let is_trying = scene.resource::<Referee>().stage == Stage::Play && !is_waiting;
        self.stuck_for = match self.stuck_for + scene.dt() {
            stuck_for if stuck_for > STUCK_SECONDS => -STUCK_SECONDS,
            stuck_for if stuck_for < 0.0 || (is_trying && car.speed.abs() < 1.5) => stuck_for,
            _ => 0.0,
        };

        let steering = (angle * 2.5).clamp(-1.0, 1.0);
        let (throttle, steering) = match angle.abs() {
            _ if self.stuck_for < 0.0 => (-1.0, -steering),
            _ if is_waiting => (0.0, steering),
            // At full speed the car would only circle a target that is close beside it.
            0.8.. if distance < 12.0 => (0.45, steering),
            _ => (1.0, steering),
        };

        let is_overhead =
            (2.6..5.0).contains(&ball.y) && position.distance(on_ground(ball)) < 2.0 + car.speed * 0.3;
        pilot.set_axis(DRIVE, throttle).set_axis(STEER, steering);
        pilot.set_button(BOOST, throttle == 1.0 && angle.abs() < 0.2 && distance > 9.0);
        pilot.set_button(JUMP, is_attacking && is_overhead && angle.abs() < 0.5);
    }

    /// Returns the point on the ground to drive to, and whether the aim is to strike the ball.
    fn target(&self, scene: &Scene3d, car: &Car, position: Vec2, ball: Vec2, velocity: Vec2) -> (Vec2, bool) {
        let team = Team::of(car.seat);
        let within = |point: Vec2| point.clamp(2.0 - HALF, HALF - 2.0);
        let home = Vec2::Y * HALF.y * team.end();
        let goal = Vec2::Y * (HALF.y + 2.0) * -team.end();

        // Being on the wrong side of the ball costs extra. If a teammate is better placed, this car defends.
        let cost = |from: Vec2| from.distance(ball) + ((ball - from).y * team.end()).max(0.0) * 1.5;
        let mut mates =
            cars(scene).filter(|(other, _)| other.seat != car.seat && Team::of(other.seat) == team);
        if mates.any(|(_, node)| cost(on_ground(node.position())) < cost(position)) {
            return (within(home.lerp(ball, 0.4) + self.aim_error * 5.0), false);
        }

        // Aim at where the ball will be when the car arrives.
        let ball = within(ball + velocity * (position.distance(ball) / 20.0).min(0.9));
        let shot = (goal + Vec2::X * self.aim_error.x * GOAL.x / 4.0 - ball).normalize_or(Vec2::Y);
        let (approach, distance) = (ball - position).normalize_and_length();
        if approach.dot(shot) < -0.1 {
            // Pass wide of the ball, to avoid knocking it toward the team's own goal.
            let side = shot.perp() * shot.perp().dot(position - ball).signum();
            return (within(ball - shot * 7.0 + side * 4.0), true);
        }

        (ball - shot * (distance * 0.45).clamp(1.0, 8.0) + self.aim_error * 0.7, true)
    }
}
