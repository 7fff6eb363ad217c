//! Derby's command line.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use clap::{Parser, value_parser};
use derby::{Counts, Rules, SEATS};
use fanlight::{d3::App3d, prelude::*};

/// Car football for up to four people and bots.
#[derive(Parser)]
#[command(after_help = "Press a jump button to join, at the title or during play.

             drive                  jump      boost
  gamepad    left stick, triggers   South     West
  keyboard   W A S D                Space     Q
             arrows                 Enter     /
             I J K L                U         O
             keypad 8456            keypad 0  keypad 9

Escape or Start pauses.")]
struct Flags {
    /// Skip the lobby, and seat this many people at the keyboard
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    players: Option<u8>,
    /// Skip the lobby, and add this many bots; with no people, each has a pane (default: enough to make four)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    bots: Option<u8>,
    /// How long a match lasts
    #[arg(long, value_name = "N", default_value = "180", value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, seconds, options } = fanlight::parse_flags();
    let people = usize::from(players.unwrap_or(0));
    let counts = players.or(bots).map(|_| Counts { people, bots: bots.map_or(SEATS - people, usize::from) });

    if counts.is_some_and(|counts| !(1..=SEATS).contains(&(counts.people + counts.bots))) {
        fanlight::refuse_flags::<Flags>(format!("--players and --bots must add up to between 1 and {SEATS}"));
    }

    App3d::new(derby::TITLE).with_options(options).run(|game| derby::setup(game, Rules { counts, seconds }))
}
