//! The fighters: how they behave, aim and are drawn, and their name tags.
//!
//! This folder may use any module but `bots`, `site`, `panes` and `screens`.

mod aim;
pub(crate) mod behavior;
mod look;
pub(crate) mod tag;
mod timers;

use fanlight::prelude::*;

pub(crate) use self::behavior::{FULL_HEALTH, Fighter, MOST_MINES, SECONDS_BETWEEN_DASHES, standing};
use self::tag::NameTag;

/// Registers the types that the fighters' prefab names, and loads that prefab.
pub(crate) fn load(game: &mut Game) -> GameResult {
    game.register::<Fighter, _>("Fighter");
    game.register::<NameTag, _>("NameTag");
    Fighter::load_prefab(game)
}
