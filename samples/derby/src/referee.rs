//! The state of a match: its stage, its clock and its score. `match_flow` advances it.

use fanlight::d3::*;
use serde::{Deserialize, Serialize};

use crate::teams::{SEATS, Team};

/// The stage that a match has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// The cars wait for the countdown.
    Kickoff,
    /// The ball is in play, and the clock runs.
    Play,
    /// A goal is being celebrated. Holds the team that scored.
    Goal(Team),
    /// The goal is being shown again. Holds the team that scored.
    Highlight(Team),
    /// The match is over. Holds the team that won.
    Over(Team),
}

/// The stage, the clock and the score of a match. It is a resource of the match's scene.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Referee {
    /// The stage that the match has reached.
    pub stage: Stage,
    /// Seconds since the stage began.
    pub seconds: f32,
    /// The seconds of play that are left. Once there are none, the next goal wins.
    pub clock: f32,
    /// The goals of each team: Ember's, then Tide's.
    pub goals: [u32; 2],
    /// The number of goals that each seat has scored for its own team.
    pub scorers: [u32; SEATS],
    /// The place near which the ball has been lying.
    pub(crate) idle_position: Vec3,
    /// Seconds for which the ball has stayed near `idle_position`.
    pub(crate) idle_seconds: f32,
}

impl Referee {
    /// The length of the countdown to a kickoff, in seconds.
    pub(crate) const COUNTDOWN: f32 = 3.0;
    /// The length of the pause after a goal or the final whistle, in seconds.
    pub(crate) const CELEBRATION: f32 = 2.5;
    /// The length of the play that is shown again after a goal, in seconds.
    pub(crate) const HIGHLIGHT: f32 = 3.0;

    pub(crate) fn new(seconds: u32) -> Self {
        Self {
            stage: Stage::Kickoff,
            seconds: 0.0,
            clock: seconds as f32,
            goals: [0; 2],
            scorers: [0; SEATS],
            idle_position: Vec3::ZERO,
            idle_seconds: 0.0,
        }
    }

    /// Returns the final stage, if time is up and one team leads.
    pub(crate) fn verdict(&self) -> Option<Stage> {
        let [ember, tide] = self.goals;
        let leader = if ember > tide { Team::Ember } else { Team::Tide };
        (self.clock == 0.0 && ember != tide).then_some(Stage::Over(leader))
    }
}
