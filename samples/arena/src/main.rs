//! Arena: a top-down shooter for up to four people and bots.

mod bot;
mod bullet;
mod controls;
mod fighter;
mod hud;
mod level;
mod map;
mod medkit;
mod panes;
mod rules;
mod sounds;
mod sparks;
mod style;

use clap::{CommandFactory, Parser, ValueEnum, error::ErrorKind, value_parser};
use fanlight::{prelude::*, ui::Lobby};

use crate::{
    rules::{Match, SEATS},
    sounds::Sounds,
};

/// A top-down shooter for up to four people and bots. The first to five knockouts wins.
#[derive(Parser)]
#[command(after_help = "Press a fire button to join, in the lobby or during play:
  gamepad    left stick   right trigger, with the right stick to aim
  keyboard   W A S D      Space, or a click to aim with the mouse
             arrows       Enter
             I J K L      U
             keypad 8456  keypad 0
Escape or Start pauses.")]
struct Flags {
    /// Skip the lobby, and seat this many people at the keyboard
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    players: Option<u8>,
    /// Skip the lobby, and add this many bots; with no people, each has a pane (default: enough to make four)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    bots: Option<u8>,
    /// How the screen is shared
    #[arg(long, default_value = "grid")]
    split: Split,
    #[command(flatten)]
    options: Options,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Split {
    /// A pane each
    Grid,
    /// One picture while players are close, and a cell each when they part
    Dynamic,
}

/// `counts` is how many people and bots play, if the lobby is skipped.
fn setup(game: &mut Game, counts: Option<[usize; 2]>, is_dynamic: bool) -> SetupResult {
    let (counts, is_dynamic) = game.recorded("flags", (counts, is_dynamic))?;
    controls::declare(&mut game.players);
    let sounds = Sounds::new()?;
    game.scene.play_music(Some(&sounds.music), 2.0);
    game.furnish_scenes(move |scene| _ = scene.resources.insert(sounds.clone()));
    game.add_global_step(Phase::Input, |game| style::name_players(&mut game.players));

    if let Some([people, bots]) = counts {
        (0..people.min(SEATS)).for_each(|share| _ = game.players.join_keyboard(share));
        game.replace_state(Match::new(people + bots, is_dynamic));
    } else {
        let start =
            move |game: &mut Game| game.push_state(Match::new(SEATS, is_dynamic)).with_fade(style::VOID, 0.5);
        let goal =
            format!("The first to {} knockouts wins. Bots take the free seats.", rules::KNOCKOUTS_TO_WIN);
        game.replace_state(Lobby::new("ARENA", SEATS, start).with_subtitle(goal));
    }
    Ok(())
}

fn main() -> ExitCode {
    let Flags { players, bots, split, options } = Flags::parse();
    let people = usize::from(players.unwrap_or(0));
    let counts = players.or(bots).map(|_| [people, bots.map_or(SEATS - people, usize::from)]);
    if counts.is_some_and(|[people, bots]| !(1..=SEATS).contains(&(people + bots))) {
        let message = format!("--players and --bots must add up to between 1 and {SEATS}");
        Flags::command().error(ErrorKind::ValueValidation, message).exit();
    }
    App::new("Arena").with_options(options).run(|game| setup(game, counts, split == Split::Dynamic))
}
