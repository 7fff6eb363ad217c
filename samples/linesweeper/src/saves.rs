//! The types and the functions that make up the game's state. With them declared, the game can be saved and taken back.

use fanlight::prelude::Game;

use crate::{high_scores, play, player_area, screens, sounds, title, wallpaper};

/// The version of the types below.
const VERSION: u32 = 1;

pub(crate) fn declare(game: &mut Game, sounds: &sounds::Sounds) {
    let mut saves = game.saves(VERSION);
    saves.asset("music", &sounds.music);

    saves.state::<play::Match>("Match");
    saves.state::<screens::Initials>("Initials");
    saves.state::<screens::Results>("Results");
    saves.state::<title::Title>("Title");
    saves.reply::<screens::Again>("Again");

    saves.object::<player_area::banner::Banner, _>("Banner");
    saves.object::<player_area::board_view::BoardView, _>("BoardView");
    saves.object::<player_area::callout::Callout, _>("Callout");
    saves.object::<player_area::countdown::CountdownView, _>("CountdownView");
    saves.object::<player_area::particle_field::ParticleField, _>("ParticleField");
    saves.object::<player_area::rival::Rival, _>("Rival");
    saves.object::<player_area::sidebar::Sidebar, _>("Sidebar");
    saves.object::<title::Logo, _>("Logo");
    saves.object::<wallpaper::Wallpaper, _>("Wallpaper");

    saves.resource::<linesweeper_rules::Contest>("Contest");
    saves.resource::<play::Bots>("Bots");
    saves.resource::<play::Contestants>("Contestants");
    saves.resource::<player_area::Countdown>("Countdown");

    saves.function("play::drive", play::drive);
    saves.function("title::start", title::start);

    // The sounds are made in setup, and never change.
    game.leave_out::<sounds::Sounds>();
    // The scores belong to the user, and a restore must not take one back.
    game.leave_out::<high_scores::HighScores>();
}
