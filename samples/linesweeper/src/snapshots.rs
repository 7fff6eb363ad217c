//! The types that make up the game's state. With them captured, a replay can go backward.

use fanlight::prelude::Game;

use crate::{high_scores, play, player_area, screens, sounds, title, wallpaper};

pub(crate) fn capture(game: &mut Game) {
    // States, and their replies.
    game.capture::<play::Match>();
    game.capture::<screens::Again>();
    game.capture::<screens::Initials>();
    game.capture::<screens::Results>();
    game.capture::<title::Title>();

    // Objects.
    game.capture::<player_area::banner::Banner>();
    game.capture::<player_area::board_view::BoardView>();
    game.capture::<player_area::callout::Callout>();
    game.capture::<player_area::countdown::CountdownView>();
    game.capture::<player_area::particle_field::ParticleField>();
    game.capture::<player_area::rival::Rival>();
    game.capture::<player_area::sidebar::Sidebar>();
    game.capture::<title::Logo>();
    game.capture::<wallpaper::Wallpaper>();

    // Resources.
    game.capture::<linesweeper_rules::Contest>();
    game.capture::<play::Bots>();
    game.capture::<play::Contestants>();
    game.capture::<player_area::Countdown>();
    game.capture::<sounds::Sounds>();

    // The scores belong to the user, and a restore must not take one back.
    game.leave_out::<high_scores::HighScores>();
}
