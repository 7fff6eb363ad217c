//! Linesweeper's command line.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use clap::{Parser, value_parser};
use fanlight::{online::Udp, prelude::*};
use linesweeper::{Counts, SEATS};

/// A falling-block game, solo and versus for up to four.
#[derive(Parser)]
#[command(after_help = "            move    soft drop  hard drop  turn   turn back  hold
  gamepad   D-pad   down       up         South  East       bumpers
  keyboard  A D     S          Space      W      Q          E
            arrows  down       Enter      up     /          Backspace
            J L     K          U          I      Y          O
            4 6     5          0          8      7          9
Escape or Start pauses.")]
struct Flags {
    /// Skip the title, and seat this many people at each machine's keyboard
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    players: Option<u8>,
    /// Skip the title, and add this many bots for each machine
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    bots: Option<u8>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, options } = fanlight::parse_flags();
    let counts = players
        .or(bots)
        .map(|_| Counts { people: players.unwrap_or(0).into(), bots: bots.unwrap_or(0).into() });

    if counts.is_some_and(|counts| !(1..=SEATS).contains(&(counts.people + counts.bots))) {
        fanlight::refuse_flags::<Flags>(format!("--players and --bots must add up to between 1 and {SEATS}"));
    }

    App::new(linesweeper::TITLE)
        .with_options(options)
        .run_online(Udp::default(), move |game| linesweeper::setup(game, counts))
}
