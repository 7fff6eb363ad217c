//! Who has scored, and who has won.

use std::cmp::Reverse;

use fanlight::prelude::*;

use crate::{SEATS, combat::Knockout, settings::Settings, sounds::Cue};

const SECONDS_OF_COUNTDOWN: f32 = 3.0;
const SECONDS_A_ROUND: f32 = 150.0;

/// How far a round has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Everyone waits.
    Countdown,
    /// They fight, until someone has enough knockouts, or leads once time is up.
    Fight,
    /// This seat has won the round.
    Won(usize),
}

/// How one seat has done. Whoever takes the seat takes this too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    /// In this round.
    pub knockouts: u32,
    /// In this round.
    pub falls: u32,
    /// How many it has won in this match.
    pub rounds: u32,
}

/// A resource of a round's scene.
#[derive(Debug)]
pub struct Referee {
    /// How far the round has got.
    pub stage: Stage,
    /// By seat.
    pub scores: [Score; SEATS],
    /// From 1.
    pub round: usize,
    pub(crate) settings: Settings,
    /// Since the stage began.
    pub(crate) seconds: f32,
    /// Who knocked out whom, and when in the scene's time.
    pub(crate) news: Vec<(usize, usize, f64)>,
}

impl Referee {
    /// How long a round runs on, in slow motion, once it has been won.
    pub(crate) const SECONDS_OF_GLORY: f32 = 0.8;

    /// `rounds` is how many each seat has won so far.
    pub(crate) fn new(settings: Settings, round: usize, rounds: [u32; SEATS]) -> Self {
        let scores = rounds.map(|rounds| Score { rounds, ..Score::default() });
        Self { stage: Stage::Countdown, scores, round, settings, seconds: 0.0, news: Vec::new() }
    }

    /// The seat that has won the match.
    pub fn champion(&self) -> Option<usize> {
        self.scores.iter().position(|score| score.rounds >= self.settings.rounds)
    }

    /// Of the countdown, or else of the fight.
    pub(crate) fn seconds_left(&self) -> f32 {
        let length = if self.stage == Stage::Countdown { SECONDS_OF_COUNTDOWN } else { SECONDS_A_ROUND };
        (length - self.seconds).max(0.0)
    }

    /// The seats that are taken, best in this round first.
    pub(crate) fn ranking(&self, scene: &Scene) -> Vec<usize> {
        let mut seats = Vec::from_iter(scene.players().iter().map(|player| player.seat()));
        let rank = |seat: usize| {
            (self.stage != Stage::Won(seat), Reverse(self.scores[seat].knockouts), self.scores[seat].falls)
        };
        seats.sort_by_key(|&seat| rank(seat));
        seats
    }

    /// Moves the scene's referee on by a tick.
    pub(crate) fn step(scene: &mut Scene) {
        let (dt, time, knockouts) = (scene.dt(), scene.time(), scene.events::<Knockout>());
        let ranking = scene.resource::<Self>().ranking(scene);
        let this = scene.resource_mut::<Self>();
        let (stage, number) = (this.stage, this.seconds_left().ceil());
        let has_just_begun = this.seconds == 0.0;
        this.seconds += dt;
        knockouts.iter().for_each(|&knockout| this.count(knockout, time));
        let next = match this.stage {
            Stage::Countdown if this.seconds_left() == 0.0 => Stage::Fight,
            Stage::Fight if this.seconds_left() == 0.0 => {
                this.sole_leader(&ranking).map_or(stage, Stage::Won)
            }
            other => other,
        };
        this.begin(next);

        let sound = match (stage, this.stage) {
            (Stage::Countdown, Stage::Countdown) if has_just_begun || this.seconds_left().ceil() < number => {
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
            self.news.push((by, seat, time));
            if self.scores[by].knockouts >= self.settings.knockouts {
                self.begin(Stage::Won(by));
            }
        }
    }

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
            (self.stage, self.seconds) = (stage, 0.0);
            if let Stage::Won(seat) = stage {
                self.scores[seat].rounds += 1;
            }
        }
    }
}
