//! Cellar's command line.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use cellar::{Counts, SEATS};
use clap::Parser;
use fanlight::prelude::*;

/// A co-op dungeon game for up to four people and bots.
#[derive(Parser)]
#[command(after_help = "Press a use button to join, at the title or during play.
            move         attack    use       bag
  gamepad   left stick   West      South     North
  keyboard  W A S D      E         Space     Q
            arrows       /         Enter     Backspace
            I J K L      P         U         O
            keypad 8456  keypad 7  keypad 0  keypad 9
Escape or Start pauses.")]
struct Flags {
    /// Skip the title, and seat this many people at the keyboard
    #[arg(long, value_name = "N")]
    players: Option<u8>,
    /// Skip the title, and add this many bots; with no people, each has a pane
    #[arg(long, value_name = "N")]
    bots: Option<u8>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, options } = fanlight::parse_flags();
    let count = |flag: Option<u8>| flag.map_or(0, usize::from);
    let counts = players.or(bots).map(|_| Counts { people: count(players), bots: count(bots) });

    if counts.is_some_and(|counts| !(1..=SEATS).contains(&(counts.people + counts.bots))) {
        fanlight::refuse_flags::<Flags>(format!("--players and --bots must add up to between 1 and {SEATS}"));
    }
    App::new(cellar::TITLE).with_options(options).run(|game| cellar::setup(game, counts))
}
