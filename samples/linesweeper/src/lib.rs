//! Linesweeper: a falling-block game, solo and versus for up to four.
//!
//! The [`rules`] know nothing of the engine. A match steps them once a tick, as a resource of its scene, and the
//! objects in `stall` read that resource and show it.

mod blocks;
mod controls;
mod high_scores;
mod play;
mod screens;
mod sounds;
mod stall;
mod style;
mod title;
mod wallpaper;

use fanlight::prelude::*;
pub use linesweeper_rules as rules;
use serde::{Deserialize, Serialize};

use crate::{
    high_scores::HighScores,
    play::{Lineup, Match},
    sounds::Sounds,
    title::Title,
};

/// It names the window, the config folder and replays.
pub const TITLE: &str = "Linesweeper";
/// How many can play.
pub const SEATS: usize = 4;

/// Who plays, when the title is skipped.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// At the keyboard.
    pub people: usize,
    /// Played by the game.
    pub bots: usize,
}

/// Starts at the title, or with `counts` in a match.
///
/// # Errors
/// If a replay holds something else than this game recorded.
pub fn setup(game: &mut Game, counts: Option<Counts>) -> GameResult {
    controls::declare(&mut game.players);
    let (sounds, scores) = (Sounds::new()?, HighScores::open(game)?);
    game.scene.play_music(Some(&sounds.music), 2.0);
    game.furnish_scenes(move |scene| _ = scene.resources.insert(sounds.clone()));
    game.resources.insert(scores);
    game.resources.insert(style::theme());

    game.add_global_step(Phase::Input, play::dismiss_absent_bystanders);

    game.replace_state(Title::default());
    if let Some(Counts { people, bots }) = game.recorded("counts", counts)? {
        let people = (0..people.min(SEATS)).filter_map(|share| game.players.join_keyboard(share)).collect();
        game.push_state(Match::new(Lineup { people, bots, skill: play::USUAL_SKILL }));
    }
    Ok(())
}
