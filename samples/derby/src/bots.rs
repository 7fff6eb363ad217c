//! A team's bot that is best placed goes for the ball from behind it, and the other hangs back.

use fanlight::{Pilot, d3::*, prelude::*};

use crate::{
    SEATS,
    ball::Ball,
    car::Car,
    controls::{BOOST, DRIVE, JUMP, STEER},
    pitch::{GOAL, HALF},
    referee::{Referee, Stage},
    style::Team,
};

/// It backs off for this many seconds, after as many of getting nowhere.
const STUCK: f32 = 0.7;

/// Makes whichever seats bots have play, for as long as the present state lasts.
pub(crate) fn drive_all(game: &mut Game3d) {
    let mut bots: [_; SEATS] =
        std::array::from_fn(|_| Bot { rng: Rng::new(game.scene.rng().bits()), whim: Vec2::ZERO, stall: 0.0 });
    game.add_step(Phase::Input, move |game| {
        for (car, node) in cars(&game.scene) {
            if let Some(pilot) = game.players.pilot(car.seat) {
                bots[car.seat].drive(&game.scene, car, node, pilot);
            }
        }
    });
}

fn cars(scene: &Scene3d) -> impl Iterator<Item = (&Car, Node3d<'_>)> {
    scene.iter::<Car>().filter_map(|(handle, car)| Some((car, scene.node(handle)?)))
}

fn level(point: Vec3) -> Vec2 {
    vec2(point.x, point.z)
}

struct Bot {
    rng: Rng,
    /// How far off its aim is, for now. Without this, every kickoff would be the same.
    whim: Vec2,
    /// For how many seconds it has got nowhere, or below zero how long it has yet to back off for.
    stall: f32,
}

impl Bot {
    fn drive(&mut self, scene: &Scene3d, car: &Car, node: Node3d, mut pilot: Pilot) {
        let (position, facing) = (level(node.position()), level(node.forward()));
        let (_, ball, velocity) = Ball::find(scene).unwrap_or_default();
        if self.rng.chance(scene.dt()) {
            self.whim = self.rng.direction() * self.rng.range(0.0..1.0);
        }
        let (target, is_attacking) = self.target(scene, car, position, [ball, velocity].map(level));
        let (angle, distance) = (facing.angle_to(target - position), position.distance(target));
        let is_waiting = !is_attacking && distance < 4.0;

        let is_trying = scene.resource::<Referee>().stage == Stage::Play && !is_waiting;
        self.stall = match self.stall + scene.dt() {
            stall if stall > STUCK => -STUCK,
            stall if stall < 0.0 || (is_trying && car.speed.abs() < 1.5) => stall,
            _ => 0.0,
        };
        let steering = (angle * 2.5).clamp(-1.0, 1.0);
        let (throttle, steering) = match angle.abs() {
            _ if self.stall < 0.0 => (-1.0, -steering),
            _ if is_waiting => (0.0, steering),
            // At full speed it would only circle what is close beside it.
            0.8.. if distance < 12.0 => (0.45, steering),
            _ => (1.0, steering),
        };
        let is_overhead =
            (2.6..5.0).contains(&ball.y) && position.distance(level(ball)) < 2.0 + car.speed * 0.3;
        pilot.set_axis(DRIVE, throttle).set_axis(STEER, steering);
        pilot.set_button(BOOST, throttle == 1.0 && angle.abs() < 0.2 && distance > 9.0);
        pilot.set_button(JUMP, is_attacking && is_overhead && angle.abs() < 0.5);
    }

    /// Where it heads, and whether that is to strike the ball.
    fn target(
        &self,
        scene: &Scene3d,
        car: &Car,
        position: Vec2,
        [ball, velocity]: [Vec2; 2],
    ) -> (Vec2, bool) {
        let (team, within) = (Team::of(car.seat), |point: Vec2| point.clamp(2.0 - HALF, HALF - 2.0));
        let (home, goal) = (Vec2::Y * HALF.y * team.end(), Vec2::Y * (HALF.y + 2.0) * -team.end());
        let cost = |from: Vec2| from.distance(ball) + ((ball - from).y * team.end()).max(0.0) * 1.5;
        let mut mates =
            cars(scene).filter(|(other, _)| other.seat != car.seat && Team::of(other.seat) == team);
        if mates.any(|(_, node)| cost(level(node.position())) < cost(position)) {
            return (within(home.lerp(ball, 0.4) + self.whim * 5.0), false);
        }
        let ball = within(ball + velocity * (position.distance(ball) / 20.0).min(0.9));
        let shot = (goal + Vec2::X * self.whim.x * GOAL.x / 4.0 - ball).normalize_or(Vec2::Y);
        let (approach, distance) = (ball - position).normalize_and_length();
        if approach.dot(shot) < -0.1 {
            // It passes wide of the ball, or it would knock that toward its own goal.
            let side = shot.perp() * shot.perp().dot(position - ball).signum();
            return (within(ball - shot * 7.0 + side * 4.0), true);
        }
        (ball - shot * (distance * 0.45).clamp(1.0, 8.0) + self.whim * 0.7, true)
    }
}
