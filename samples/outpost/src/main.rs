//! Outpost's command line.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use clap::{Parser, value_parser};
use fanlight::{d3::App3d, prelude::*};
use outpost::{Counts, Rules, SEATS};

/// Hold a fort against waves of raiders, with up to four people and bots.
#[derive(Parser)]
#[command(after_help = "Press a fire button to join, at the title or during play.

             move         fire      grenade   first person
  gamepad    left stick   South     West      North
  keyboard   W A S D      Space     Q         E
             arrows       Enter     /         .
             I J K L      U         O         P
             keypad 8456  keypad 0  keypad 9  keypad 7

The right stick aims, or looks around in first person, as the mouse does. Escape or Start pauses.")]
struct Flags {
    /// Skip the lobby, and seat this many people at the keyboard
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    players: Option<u8>,
    /// Skip the lobby, and add this many bots; with no people, each has a view (default: none)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    bots: Option<u8>,
    /// How many waves there are
    #[arg(long, value_name = "N", default_value = "5", value_parser = value_parser!(u32).range(1..=99))]
    waves: u32,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, waves, options } = fanlight::parse_flags();
    let count = |flag: Option<u8>| flag.map_or(0, usize::from);
    let counts = players.or(bots).map(|_| Counts { people: count(players), bots: count(bots) });

    if counts.is_some_and(|counts| !(1..=SEATS).contains(&(counts.people + counts.bots))) {
        fanlight::refuse_flags::<Flags>(format!("--players and --bots must add up to between 1 and {SEATS}"));
    }

    App3d::new(outpost::TITLE).with_options(options).run(|game| outpost::setup(game, Rules { counts, waves }))
}
