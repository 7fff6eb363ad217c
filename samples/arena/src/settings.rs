//! The game's options, and the file that stores them.

use clap::ValueEnum;
use fanlight::{SettingsFile, prelude::*};
use serde::{Deserialize, Serialize};

/// The largest number of players, people and bots together.
pub const SEATS: usize = 8;
/// The version of the options file's format.
const VERSION: u32 = 1;
pub(crate) const MOST_KNOCKOUTS: u32 = 15;
pub(crate) const MOST_ROUNDS: u32 = 5;

/// A map that rounds are played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum Site {
    /// Close quarters, and a rocket launcher on an island in the lava
    Foundry,
    /// Long lines of sight across a slippery floor
    Cryo,
}

/// How the screen is shared. More than four panes always form a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum Split {
    /// One picture while players are close, and a cell each when they part
    Dynamic,
    /// A pane each
    Grid,
}

/// How quickly bots react and how well they aim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Skill {
    Gentle,
    Keen,
    Ruthless,
}

/// The options that the options screen sets and `options.ron` stores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The map for every round. With `None`, the maps take turns.
    pub(crate) site: Option<Site>,
    /// The number of knockouts that wins a round.
    pub(crate) knockouts: u32,
    /// The number of rounds that wins a match.
    pub(crate) rounds: u32,
    /// The number of fighters. Bots fill the places that people do not take.
    pub(crate) fighters: usize,
    pub(crate) skill: Skill,
    pub(crate) split: Split,
    /// Whether cameras shake.
    pub(crate) shake: bool,
}

impl Site {
    pub(crate) const ALL: [Self; 2] = [Self::Foundry, Self::Cryo];
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            site: None,
            knockouts: 5,
            rounds: 2,
            fighters: 4,
            skill: Skill::Keen,
            split: Split::Dynamic,
            shake: true,
        }
    }
}

impl Settings {
    /// Loads the saved options, or the defaults if the file is missing or damaged. Numbers are clamped to the ranges
    /// that the options screen offers.
    pub(crate) fn load(game: &Game) -> Self {
        let loaded = file(game).load().inspect_err(|error| log::warn!("{error}. The usual options are used"));
        let saved: Self = loaded.ok().flatten().unwrap_or_default();
        Self {
            knockouts: saved.knockouts.clamp(1, MOST_KNOCKOUTS),
            rounds: saved.rounds.clamp(1, MOST_ROUNDS),
            fighters: saved.fighters.clamp(1, SEATS),
            ..saved
        }
    }

    /// Writes only the options that differ from `before`, since another copy of the game may have changed the rest.
    pub(crate) fn save_changes(&self, before: &Self, game: &Game) {
        fn merge<T: PartialEq>(stored: &mut T, before: T, after: T) {
            if after != before {
                *stored = after;
            }
        }

        let result = file(game).update(|stored: &mut Self| {
            merge(&mut stored.site, before.site, self.site);
            merge(&mut stored.knockouts, before.knockouts, self.knockouts);
            merge(&mut stored.rounds, before.rounds, self.rounds);
            merge(&mut stored.fighters, before.fighters, self.fighters);
            merge(&mut stored.skill, before.skill, self.skill);
            merge(&mut stored.split, before.split, self.split);
            merge(&mut stored.shake, before.shake, self.shake);
        });
        if let Err(error) = result {
            log::warn!("the options are not saved: {error}");
        }
    }
}

fn file(game: &Game) -> SettingsFile {
    game.settings_file("options", VERSION)
}
