//! The rules of a round: its stages, the scores and the winner.

use std::cmp::Reverse;

use fanlight::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    combat::Knockout,
    settings::{SEATS, Settings},
    sounds::Cue,
};

const SECONDS_OF_COUNTDOWN: f32 = 3.0;
const SECONDS_A_ROUND: f32 = 150.0;

/// The stage that a round has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The fighters wait for the countdown to end.
    Countdown,
    /// The fight is on, until someone has enough knockouts, or leads alone once time is up.
    Fight,
    /// The round is over. Holds the winner's seat.
    Won(usize),
}

/// The score of one seat. A player who takes over the seat keeps its score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// The number of opponents knocked out in this round.
    pub knockouts: u32,
    /// The number of times that the seat's fighter was knocked out in this round.
    pub falls: u32,
    /// The number of rounds won in this match.
    pub rounds: u32,
}

/// A knockout, as the ticker reports it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct News {
    /// The seat of the attacker.
    pub(crate) by: usize,
    /// The seat of the fighter who was knocked out.
    pub(crate) seat: usize,
    /// The scene's time at the knockout, in seconds.
    pub(crate) time: f64,
}

/// The stage and the scores of a round. It is a resource of the round's scene.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Referee {
    /// The stage that the round has reached.
    pub stage: Stage,
    /// The scores, indexed by seat.
    pub scores: [Score; SEATS],
    /// The number of the round, counted from 1.
    pub round: usize,
    pub(crate) settings: Settings,
    /// Seconds since the stage began.
    pub(crate) seconds: f32,
    /// The round's knockouts, oldest first.
    pub(crate) news: Vec<News>,
}

impl Referee {
    /// Seconds for which a round runs on in slow motion after it has been won.
    pub(crate) const SECONDS_AFTER_WIN: f32 = 0.8;

    /// Creates the referee of round number `round`. `rounds` holds how many rounds each seat has won so far.
    pub(crate) fn new(settings: Settings, round: usize, rounds: [u32; SEATS]) -> Self {
        let scores = rounds.map(|rounds| Score { rounds, ..Score::default() });
        Self { stage: Stage::Countdown, scores, round, settings, seconds: 0.0, news: Vec::new() }
    }

    /// Returns the seat that has won the match, if any has.
    pub fn champion(&self) -> Option<usize> {
        self.scores.iter().position(|score| score.rounds >= self.settings.rounds)
    }

    /// Returns the seconds left of the countdown while it runs, and otherwise of the fight.
    pub(crate) fn seconds_left(&self) -> f32 {
        let length = if self.stage == Stage::Countdown { SECONDS_OF_COUNTDOWN } else { SECONDS_A_ROUND };
        (length - self.seconds).max(0.0)
    }

    /// Returns the occupied seats, with the best in this round first.
    pub(crate) fn ranking(&self, scene: &Scene) -> Vec<usize> {
        let mut seats = Vec::from_iter(scene.players().iter().map(|player| player.seat()));
        let rank = |seat: usize| {
            (self.stage != Stage::Won(seat), Reverse(self.scores[seat].knockouts), self.scores[seat].falls)
        };
        seats.sort_by_key(|&seat| rank(seat));
        seats
    }

    /// Advances the scene's referee by one tick, and plays the sounds of the countdown and of a win.
    pub(crate) fn step(scene: &mut Scene) {
        let dt = scene.dt();
        let time = scene.time();
        let knockouts = scene.events::<Knockout>();
        let ranking = scene.resource::<Self>().ranking(scene);

        let referee = scene.resource_mut::<Self>();
        let stage = referee.stage;
        let number = referee.seconds_left().ceil();
        let has_just_begun = referee.seconds == 0.0;

        referee.seconds += dt;
        for &knockout in &knockouts {
            referee.count(knockout, time);
        }

        let next = match referee.stage {
            Stage::Countdown if referee.seconds_left() == 0.0 => Stage::Fight,
            Stage::Fight if referee.seconds_left() == 0.0 => {
                referee.sole_leader(&ranking).map_or(stage, Stage::Won)
            }
            other => other,
        };
        referee.begin(next);

        let sound = match (stage, referee.stage) {
            (Stage::Countdown, Stage::Countdown)
                if has_just_begun || referee.seconds_left().ceil() < number =>
            {
                Cue::Beep.sound(scene)
            }
            (Stage::Countdown, Stage::Fight) => Cue::Beep.sound(scene).with_pitch(2.0),
            (Stage::Fight, Stage::Won(_)) => Cue::Fanfare.sound(scene),
            _ => return,
        };
        scene.play(&sound);
    }

    fn count(&mut self, Knockout { seat, by }: Knockout, time: f64) {
        if self.stage == Stage::Fight {
            self.scores[seat].falls += 1;
            self.scores[by].knockouts += u32::from(by != seat);
            self.news.push(News { by, seat, time });
            if self.scores[by].knockouts >= self.settings.knockouts {
                self.begin(Stage::Won(by));
            }
        }
    }

    /// Returns the seat that has more knockouts than every other in `seats`, if there is one.
    fn sole_leader(&self, seats: &[usize]) -> Option<usize> {
        let leads = |seat: usize| {
            seats
                .iter()
                .all(|&other| other == seat || self.scores[other].knockouts < self.scores[seat].knockouts)
        };
        seats.iter().copied().find(|&seat| leads(seat))
    }

    fn begin(&mut self, stage: Stage) {
        if stage != self.stage {
            self.stage = stage;
            self.seconds = 0.0;
            if let Stage::Won(seat) = stage {
                self.scores[seat].rounds += 1;
            }
        }
    }
}
