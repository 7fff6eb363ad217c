//! A bot finds its way to a pickup or an opponent, and circles whomever it can see while it fires.

use fanlight::{Pilot, prelude::*};

use crate::{
    SEATS,
    combat::{self, Impact},
    controls::{AIM, DASH, FIRE, MINE, MOVE},
    fighter::{self, Fighter},
    settings::Skill,
    site::Pickup,
    terrain::Terrain,
};

/// It fires at nothing that a person's pane would not show.
const SIGHT: f32 = 440.0;
/// It does not fire a rocket at anything closer.
const SAFE_DISTANCE: f32 = 170.0;
/// How far ahead it feels for walls and pools as it circles.
const FEELER: f32 = 60.0;
/// It has reached a point of its route within this.
const NEAR: f32 = 42.0;
/// Seconds from one plan to the next.
const PLANNING: f32 = 0.6;
/// What an opponent out of sight is worth, against a pickup.
const LURE: f32 = 0.6;

/// Makes whichever seats bots have play, for as long as the present state lasts.
pub(crate) fn drive_all(game: &mut Game, skill: Skill) {
    let mut bots: [_; SEATS] = std::array::from_fn(|_| Bot::new(skill, game.scene.rng().bits()));
    game.add_step(Phase::Input, move |game| {
        for (fighter, position) in fighter::standing(&game.scene) {
            if let Some(pilot) = game.players.pilot(fighter.seat) {
                bots[fighter.seat].drive(&game.scene, fighter, position, pilot);
            }
        }
    });
}

struct Bot {
    rng: Rng,
    /// Seconds from seeing someone to firing.
    reaction: f32,
    /// The most radians that its aim is off by.
    sloppiness: f32,
    /// What is left of its way, with the next point last.
    route: Vec<Vec2>,
    next_plan: f32,
    planned_at: Vec2,
    /// The way it shoves, until the next plan, when it has been stuck.
    escape: Option<Vec2>,
    /// 1 or -1.
    circling: f32,
    error: f32,
    /// How long it has had someone in sight.
    watched: f32,
}

impl Bot {
    fn new(skill: Skill, seed: u64) -> Self {
        let (reaction, sloppiness) = match skill {
            Skill::Gentle => (0.9, 0.5),
            Skill::Keen => (0.45, 0.26),
            Skill::Ruthless => (0.15, 0.08),
        };
        let mut rng = Rng::new(seed);
        Self {
            // They plan in different ticks.
            next_plan: rng.range(0.0..PLANNING),
            rng,
            reaction,
            sloppiness,
            route: Vec::new(),
            planned_at: Vec2::INFINITY,
            escape: None,
            circling: 1.0,
            error: 0.0,
            watched: 0.0,
        }
    }

    fn drive(&mut self, scene: &Scene, this: &Fighter, position: Vec2, mut pilot: Pilot) {
        let dt = scene.dt();
        self.next_plan -= dt;
        if self.next_plan <= 0.0 {
            self.plan(scene, this, position);
        }
        let onward = self.follow_route(position);
        let target = target(scene, this, position);
        self.watched = target.map_or(0.0, |_| self.watched + dt);

        let (movement, aim) = target.map_or((onward, onward), |(toward, velocity)| {
            let ahead = toward + velocity * toward.length() / this.weapon.speed * 0.7;
            let movement = self.circle(scene.resource(), this, position, toward).unwrap_or(onward);
            (movement, Vec2::from_angle(self.error).rotate(ahead).normalize_or_zero())
        });
        let is_safe = |distance: f32| this.weapon.impact != Impact::Explodes || distance > SAFE_DISTANCE;
        let has_shot =
            target.is_some_and(|(toward, _)| toward.length() < this.weapon.range && is_safe(toward.length()));
        pilot
            .set_stick(MOVE, self.escape.unwrap_or(movement))
            .set_stick(AIM, aim)
            .set_button(FIRE, has_shot && self.watched > self.reaction)
            .set_button(DASH, this.timers.hurt > 0.0 && self.rng.chance(dt / self.reaction))
            .set_button(MINE, target.is_none() && self.rng.chance(dt * 0.12));
    }

    fn plan(&mut self, scene: &Scene, this: &Fighter, position: Vec2) {
        let pickups = scene.iter::<Pickup>().filter_map(|(handle, pickup)| {
            Some((pickup.worth_to(this), scene.node(handle)?.world_position()))
        });
        let opponents = fighter::standing(scene).filter(|(other, _)| other.seat != this.seat);
        let appeal = |&(worth, place): &(f32, Vec2)| worth / (place.distance(position) + 200.0);
        let goals = pickups.chain(opponents.map(|(_, place)| (LURE, place)));
        let goal = goals.max_by(|a, b| appeal(a).total_cmp(&appeal(b)));
        self.route =
            goal.map_or_else(Vec::new, |(_, place)| scene.resource::<Terrain>().route(position, place));

        let is_stuck = self.escape.is_none() && position.distance(self.planned_at) < 25.0;
        self.escape = is_stuck.then(|| self.rng.direction());
        self.error = self.rng.range(-1.0..1.0) * self.sloppiness;
        self.circling *= if self.rng.chance(0.3) { -1.0 } else { 1.0 };
        (self.next_plan, self.planned_at) = (PLANNING, position);
    }

    fn follow_route(&mut self, position: Vec2) -> Vec2 {
        while self.route.pop_if(|point| point.distance(position) < NEAR).is_some() {}
        self.route.last().map_or(Vec2::ZERO, |&point| (point - position).normalize_or_zero())
    }

    /// A step round the target at the distance that suits its weapon, unless something is in the way.
    fn circle(&mut self, terrain: &Terrain, this: &Fighter, position: Vec2, toward: Vec2) -> Option<Vec2> {
        let (way, distance) = toward.normalize_and_length();
        let closing = ((distance - (this.weapon.range * 0.42).min(SIGHT * 0.8)) / 80.0).clamp(-1.0, 1.5);
        let step = |side: f32| (way * closing + way.perp() * side).normalize_or_zero();
        let is_clear = |&side: &f32| terrain.grip(position + step(side) * FEELER).is_some();
        self.circling = [self.circling, -self.circling].into_iter().find(is_clear)?;
        Some(step(self.circling))
    }
}

/// The way to the nearest opponent in sight, and their velocity.
fn target(scene: &Scene, this: &Fighter, position: Vec2) -> Option<(Vec2, Vec2)> {
    let others = scene.iter::<Fighter>().filter(|(_, other)| other.seat != this.seat && other.is_standing());
    let seen = others.filter_map(|(other, _)| scene.node(other)).filter(|other| {
        other.position().distance(position) < SIGHT && combat::is_in_sight(scene, position, other.position())
    });
    let ways = seen.filter_map(|other| Some((other.position() - position, other.get::<Body>()?.velocity)));
    ways.min_by(|a, b| a.0.length().total_cmp(&b.0.length()))
}
