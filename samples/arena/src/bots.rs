//! The bots. Each finds a route to a pickup or an opponent, and circles any opponent in sight while firing.

use std::collections::VecDeque;

use fanlight::{Pathfinder, Pilot, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    combat::{self, Impact},
    controls::{AIM, DASH, FIRE, MINE, MOVE},
    fighter::{self, Fighter},
    settings::{SEATS, Skill},
    site::Pickup,
    terrain::{self, Terrain},
};

/// How far a bot sees, in world units. A bot fires at nothing that a person's pane would not show.
const SIGHT: f32 = 440.0;
/// The shortest distance at which a bot fires a rocket, in world units.
const SAFE_DISTANCE: f32 = 170.0;
/// How far ahead a circling bot checks for walls and pools, in world units.
const LOOK_AHEAD: f32 = 60.0;
/// The distance within which a bot has reached a point of its route, in world units.
const NEAR: f32 = 42.0;
/// Seconds from one plan to the next.
const PLAN_INTERVAL: f32 = 0.6;
/// The worth of an opponent as a goal, on the scale of [`Pickup::worth_to`].
const OPPONENT_WORTH: f32 = 0.6;

/// Adds a step that sets the controls of every bot's seat, for as long as the current state lasts.
pub(crate) fn drive_all(game: &mut Game, skill: Skill) {
    let bots = Bots((0..SEATS).map(|_| Bot::new(skill, game.scene.rng().bits())).collect());
    game.scene.resources.insert(bots);

    game.add_step(Phase::Input, drive);
}

/// Sets the controls of every bot's seat for one tick.
pub(crate) fn drive(game: &mut Game) {
    // The bots are taken out of the scene while they read it.
    let mut bots = std::mem::take(game.scene.resource_mut::<Bots>());
    for (fighter, position) in fighter::standing(&game.scene) {
        if let Some(pilot) = game.players.pilot(fighter.seat) {
            bots.0[fighter.seat].drive(&game.scene, fighter, position, pilot);
        }
    }
    *game.scene.resource_mut() = bots;
}

/// A bot for each seat. It is a resource of the round's scene, so that snapshots hold it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bots(Vec<Bot>);

/// The state of the bot for one seat.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Bot {
    rng: Rng,
    /// Seconds from seeing someone to firing.
    reaction: f32,
    /// The largest aiming error, in radians.
    max_aim_error: f32,
    pathfinder: Pathfinder,
    /// The remaining points of the route.
    route: VecDeque<Vec2>,
    /// Seconds until the next plan.
    next_plan: f32,
    /// The fighter's position at the last plan.
    planned_at: Vec2,
    /// The direction in which a stuck bot pushes until the next plan.
    escape: Option<Vec2>,
    /// The direction in which the bot circles its target: 1 or -1.
    circling: f32,
    /// The current aiming error, in radians.
    aim_error: f32,
    /// Seconds for which an opponent has been in sight.
    watched: f32,
}

impl Bot {
    fn new(skill: Skill, seed: u64) -> Self {
        let (reaction, max_aim_error) = match skill {
            Skill::Gentle => (0.9, 0.5),
            Skill::Keen => (0.45, 0.26),
            Skill::Ruthless => (0.15, 0.08),
        };

        let mut rng = Rng::new(seed);
        Self {
            // A random first delay makes the bots plan in different ticks.
            next_plan: rng.range(0.0..PLAN_INTERVAL),
            rng,
            reaction,
            max_aim_error,
            pathfinder: terrain::pathfinder(),
            route: VecDeque::new(),
            planned_at: Vec2::INFINITY,
            escape: None,
            circling: 1.0,
            aim_error: 0.0,
            watched: 0.0,
        }
    }

    /// Sets the controls of the bot's seat for one tick.
    fn drive(&mut self, scene: &Scene, fighter: &Fighter, position: Vec2, mut pilot: Pilot) {
        let dt = scene.dt();
        self.next_plan -= dt;
        if self.next_plan <= 0.0 {
            self.plan(scene, fighter, position);
        }

        let onward = self.follow_route(position);
        let target = target(scene, fighter, position);
        self.watched = target.map_or(0.0, |_| self.watched + dt);

        let (movement, aim) = target.map_or((onward, onward), |(toward, velocity)| {
            // Aim ahead of a moving target, since the shot takes time to arrive.
            let ahead = toward + velocity * toward.length() / fighter.weapon.speed * 0.7;
            let movement = self.circle(scene.resource(), fighter, position, toward).unwrap_or(onward);
            (movement, Vec2::from_angle(self.aim_error).rotate(ahead).normalize_or_zero())
        });

        let is_safe = |distance: f32| fighter.weapon.impact != Impact::Explodes || distance > SAFE_DISTANCE;
        let has_shot = target
            .is_some_and(|(toward, _)| toward.length() < fighter.weapon.range && is_safe(toward.length()));

        pilot
            .set_stick(MOVE, self.escape.unwrap_or(movement))
            .set_stick(AIM, aim)
            .set_button(FIRE, has_shot && self.watched > self.reaction)
            .set_button(DASH, fighter.timers.hurt > 0.0 && self.rng.chance(dt / self.reaction))
            .set_button(MINE, target.is_none() && self.rng.chance(dt * 0.12));
    }

    /// Finds a route to the goal with the best worth for its distance, and makes new random choices.
    fn plan(&mut self, scene: &Scene, fighter: &Fighter, position: Vec2) {
        let pickups = scene.iter::<Pickup>().filter_map(|(handle, pickup)| {
            Some((pickup.worth_to(fighter), scene.node(handle)?.world_position()))
        });
        let opponents = fighter::standing(scene).filter(|(other, _)| other.seat != fighter.seat);
        let appeal = |&(worth, place): &(f32, Vec2)| worth / (place.distance(position) + 200.0);
        let goals = pickups.chain(opponents.map(|(_, place)| (OPPONENT_WORTH, place)));
        let goal = goals.max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
        self.route = goal
            .and_then(|(_, place)| self.pathfinder.path(scene, position, place))
            .unwrap_or_default()
            .into();

        let is_stuck = self.escape.is_none() && position.distance(self.planned_at) < 25.0;
        self.escape = is_stuck.then(|| self.rng.direction());

        self.aim_error = self.rng.range(-1.0..1.0) * self.max_aim_error;
        self.circling *= if self.rng.chance(0.3) { -1.0 } else { 1.0 };

        self.next_plan = PLAN_INTERVAL;
        self.planned_at = position;
    }

    /// Drops the route's points that have been reached, and returns the direction to the next, or zero at the end.
    fn follow_route(&mut self, position: Vec2) -> Vec2 {
        while self.route.pop_front_if(|point| point.distance(position) < NEAR).is_some() {}
        self.route.front().map_or(Vec2::ZERO, |&point| (point - position).normalize_or_zero())
    }

    /// Returns a direction that circles the target at the distance that suits the weapon, or `None` if both sides are
    /// blocked.
    fn circle(&mut self, terrain: &Terrain, fighter: &Fighter, position: Vec2, toward: Vec2) -> Option<Vec2> {
        let (way, distance) = toward.normalize_and_length();
        let closing = ((distance - (fighter.weapon.range * 0.42).min(SIGHT * 0.8)) / 80.0).clamp(-1.0, 1.5);
        let step = |side: f32| (way * closing + way.perp() * side).normalize_or_zero();

        let is_clear = |&side: &f32| terrain.grip(position + step(side) * LOOK_AHEAD).is_some();
        self.circling = [self.circling, -self.circling].into_iter().find(is_clear)?;
        Some(step(self.circling))
    }
}

/// Returns the offset to the nearest opponent in sight, and that opponent's velocity.
fn target(scene: &Scene, fighter: &Fighter, position: Vec2) -> Option<(Vec2, Vec2)> {
    let others =
        scene.iter::<Fighter>().filter(|(_, other)| other.seat != fighter.seat && other.is_standing());
    let seen = others.filter_map(|(other, _)| scene.node(other)).filter(|other| {
        other.position().distance(position) < SIGHT && combat::is_in_sight(scene, position, other.position())
    });
    let ways = seen.filter_map(|other| Some((other.position() - position, other.get::<Body>()?.velocity)));
    ways.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))
}
