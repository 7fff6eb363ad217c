//! A bot: it closes on the nearest opponent, feels its way round walls, and circles while it fires.

use fanlight::prelude::*;

use crate::{
    bullet,
    controls::{AIM, FIRE, MOVE},
    fighter, level,
    rules::SEATS,
};

/// It fires at nothing that a person's pane would not show.
const FIRING_RANGE: f32 = 330.0;
const FAVORITE_DISTANCE: f32 = 210.0;
/// How far ahead it looks for walls.
const FEELER: f32 = 70.0;

#[derive(Default)]
struct Intent {
    movement: Vec2,
    aim: Vec2,
    fire: bool,
}

/// Makes whichever seats bots have play, for as long as the present state lasts.
pub(crate) fn drive_all(game: &mut Game) {
    let mut bots: [_; SEATS] = std::array::from_fn(|seat| Bot::new(seat, game.seed()));
    game.add_step(Phase::Input, move |game| {
        for (_, fighter, position) in fighter::standing(&game.scene) {
            if let Some(mut pilot) = game.players.pilot(fighter.seat) {
                let Intent { movement, aim, fire } = bots[fighter.seat].intent(&game.scene, position);
                pilot.set_stick(MOVE, movement).set_stick(AIM, aim).set_button(FIRE, fire);
            }
        }
    });
}

struct Bot {
    seat: usize,
    rng: Rng,
    /// 1 or -1: the way it goes round things.
    side: f32,
    /// How far off its aim is, in radians.
    error: f32,
    rethink_in: f32,
}

impl Bot {
    fn new(seat: usize, seed: u64) -> Self {
        Self { seat, rng: Rng::stream(seed, 1 + seat as u64), side: 1.0, error: 0.0, rethink_in: 0.0 }
    }

    fn intent(&mut self, scene: &Scene, position: Vec2) -> Intent {
        self.rethink_in -= scene.dt();
        if self.rethink_in <= 0.0 {
            self.rethink_in = self.rng.range(0.3..0.9);
            self.error = self.rng.range(-0.2..0.2);
            self.side *= if self.rng.chance(0.25) { -1.0 } else { 1.0 };
        }
        let opponents = fighter::standing(scene).filter(|(_, fighter, _)| fighter.seat != self.seat);
        let nearest = opponents.min_by(|a, b| a.2.distance(position).total_cmp(&b.2.distance(position)));
        let Some((_, opponent, target)) = nearest else { return Intent::default() };

        let (toward, distance) = (target - position).normalize_and_length();
        if distance > FIRING_RANGE || level::first_wall(scene, position, target, 0.0).is_some() {
            let movement = self.round_walls(scene, position, toward);
            return Intent { movement, aim: movement, fire: false };
        }
        let circling = toward * (distance - FAVORITE_DISTANCE) / 100.0 + toward.perp() * self.side;
        let lead = target + opponent.velocity * distance / bullet::SPEED * 0.6 - position;
        Intent {
            movement: self.round_walls(scene, position, circling.normalize_or_zero()) * 0.8,
            aim: Vec2::from_angle(self.error).rotate(lead),
            fire: true,
        }
    }

    /// The first clear direction, turning from `wanted` toward its side.
    fn round_walls(&self, scene: &Scene, position: Vec2, wanted: Vec2) -> Vec2 {
        let is_clear = |direction: &Vec2| {
            level::first_wall(scene, position, position + *direction * FEELER, fighter::RADIUS * 0.6)
                .is_none()
        };
        let mut turns = (0..16).map(|step| Vec2::from_angle(step as f32 * 0.35 * self.side).rotate(wanted));
        turns.find(is_clear).unwrap_or(wanted)
    }
}
