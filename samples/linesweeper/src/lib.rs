//! Linesweeper: a falling-block game, solo and versus for up to four.
//!
//! The [`rules`] know nothing of the engine. A match keeps them as a resource of its scene, and steps them once a tick.
//! The objects in `player_area` read that resource and draw it.

mod blocks;
mod controls;
mod high_scores;
mod play;
mod player_area;
mod saves;
mod screens;
mod sounds;
mod style;
mod title;
mod wallpaper;

use fanlight::prelude::*;
pub use linesweeper_rules as rules;
use serde::{Deserialize, Serialize};

pub use crate::play::SEATS;
use crate::{
    high_scores::HighScores,
    play::{Lineup, Match},
    sounds::Sounds,
    title::Title,
};

/// The game's name, used for the window, the config folder and replays.
pub const TITLE: &str = "Linesweeper";

/// The numbers of people and bots in a match that skips the title screen.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// The number of people at each machine, who share its keyboard.
    pub people: usize,
    /// The number of bots for each machine.
    pub bots: usize,
}

/// Sets up the game, and starts at the title screen or, if `counts` is given, in a match.
///
/// # Errors
/// Fails if a replay holds data that this game did not record.
pub fn setup(game: &mut Game, counts: Option<Counts>) -> GameResult {
    controls::declare(&mut game.players);

    let sounds = Sounds::new()?;
    let scores = HighScores::open(game)?;
    game.scene.play_music(Some(&sounds.music), 2.0);
    saves::declare(game, &sounds);
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
    });
    game.resources.insert(scores);
    game.resources.insert(style::theme());

    game.add_global_step(Phase::Input, play::dismiss_absent_bystanders);

    game.replace_state(Title::default());
    if let Some(Counts { people, bots }) = game.recorded("counts", counts)? {
        let machines = game.machines();
        let keyboards =
            (0..people.min(SEATS)).flat_map(|share| (0..machines).map(move |machine| (machine, share)));
        let people = keyboards
            .take(SEATS)
            .filter_map(|(machine, share)| game.players.join_keyboard_at(machine, share))
            .collect();
        let bots = bots.saturating_mul(machines);
        game.push_state(Match::new(Lineup { people, bots, skill: play::USUAL_SKILL }));
    }
    Ok(())
}
