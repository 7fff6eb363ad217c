//! Derby: car football for up to four people and bots.
//!
//! `screens` has the states, from the title to the result. A match puts a `pitch` in a `stadium` into its scene, with a `ball`
//! and a `car` for each seat. The [`Referee`] keeps the time and the score. `panes` shows it all, and `bots` works the same
//! `controls` as people do.

mod ball;
mod bots;
mod car;
mod controls;
mod panes;
mod pitch;
mod referee;
mod screens;
mod sounds;
mod stadium;
mod style;

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

pub use crate::{
    ball::Ball,
    car::Car,
    referee::{Referee, Stage},
    style::Team,
};
use crate::{
    screens::{Match, Title},
    sounds::Sounds,
};

/// It names the window, the config folder and replays.
pub const TITLE: &str = "Derby";
/// How many can play.
pub const SEATS: usize = 4;

/// What the command line decides.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// With these, the title and the lobby are skipped.
    pub counts: Option<Counts>,
    /// How long a match is, unless it is then tied.
    pub seconds: u32,
}

/// Who plays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// At the keyboard.
    pub people: usize,
    /// Played by the game.
    pub bots: usize,
}

/// Starts at the title, or in a match.
///
/// # Errors
/// If a replay holds something else than this game recorded.
pub fn setup(game: &mut Game3d, rules: Rules) -> GameResult {
    let (sounds, kit) = (Sounds::new()?, ball::Kit::new()?);
    game.scene.play_music(Some(&sounds.crowd), 2.0);
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
        scene.resources.insert(kit.clone());
    });
    game.resources.insert(style::theme());
    controls::declare(&mut game.players);
    game.add_global_step(Phase::Input, |game| style::dress(&mut game.players));

    let Rules { counts, seconds } = game.recorded("rules", rules)?;
    game.replace_state(Title { seconds });
    if let Some(Counts { people, bots }) = counts {
        (0..people.min(SEATS)).for_each(|share| _ = game.players.join_keyboard(share));
        game.push_state(Match::new(people.saturating_add(bots), seconds));
    }
    Ok(())
}
