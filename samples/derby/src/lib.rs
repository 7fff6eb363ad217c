//! Derby: car football for up to four people and bots.
//!
//! `screens` has the states, from the title to the result. A match puts a `pitch` in a `stadium` into its scene, with a
//! `ball` and a `car` for each seat. The [`Referee`] holds the time and the score, and `match_flow` advances them.
//! `panes` sets up the views and HUDs, and `bots` uses the same `controls` as people do. `looks` has the sky and the shaders,
//! and `highlights` shows each goal again.

mod ball;
mod bots;
mod car;
mod controls;
mod highlights;
mod looks;
mod match_flow;
mod panes;
mod pitch;
mod referee;
mod saves;
mod screens;
mod sounds;
mod stadium;
mod style;
mod teams;

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

pub use crate::{
    ball::Ball,
    car::Car,
    referee::{Referee, Stage},
    teams::{SEATS, Team},
};
use crate::{
    screens::{Match, Title},
    sounds::Sounds,
};

/// The game's name, used for the window, the config folder and replays.
pub const TITLE: &str = "Derby";

/// Choices made on the command line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// The numbers of people and bots. If given, the title screen and the lobby are skipped.
    pub counts: Option<Counts>,
    /// The length of a match, in seconds. A match that is then tied goes on until the next goal.
    pub seconds: u32,
}

/// The numbers of people and bots in a match.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// The number of people, who share the keyboard.
    pub people: usize,
    /// The number of bots.
    pub bots: usize,
}

/// Sets up the game, and starts at the title screen or in a match.
///
/// # Errors
/// Fails if a replay holds data that this game did not record.
pub fn setup(game: &mut Game3d, rules: Rules) -> GameResult {
    let sounds = Sounds::new()?;
    let ball_model = ball::BallModel::new()?;
    let looks = looks::Looks::new()?;
    game.scene.play_music(Some(&sounds.crowd), 2.0);
    saves::declare(game, &sounds);
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
        scene.resources.insert(ball_model.clone());
        scene.resources.insert(looks.clone());
    });
    game.resources.insert(style::theme());

    controls::declare(&mut game.players);
    game.add_global_step(Phase::Input, |game| teams::name_and_color(&mut game.players));

    // A replay stores the rules, so that it plays the same whatever the flags say.
    let Rules { counts, seconds } = game.recorded("rules", rules)?;
    game.replace_state(Title { seconds });
    if let Some(Counts { people, bots }) = counts {
        for share in 0..people.min(SEATS) {
            game.players.join_keyboard(share);
        }

        game.push_state(Match::new(people.saturating_add(bots), seconds));
    }
    Ok(())
}
