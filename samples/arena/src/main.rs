//! Arena's command line.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

use arena::{Counts, Overrides, SEATS, Site, Split};
use clap::{Parser, value_parser};
use fanlight::prelude::*;

/// A top-down shooter for up to eight people and bots.
#[derive(Parser)]
#[command(after_help = "Press a fire button to join, at the title or during play.
            move         fire           dash          mine
  gamepad   left stick   right trigger  left trigger  West    the right stick aims
  keyboard  W A S D      Space          Q             E       join by a click to aim with the mouse
            arrows       Enter          Backspace     /
            I J K L      U              O             P
            keypad 8456  keypad 0       keypad 9      keypad 7
Escape or Start pauses.")]
struct Flags {
    /// Skip the title, and seat this many people at each machine's keyboard
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=4))]
    players: Option<u8>,
    /// Skip the title, and add this many bots for each machine; with no people, each has a pane (default: enough to make four)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=SEATS as i64))]
    bots: Option<u8>,
    /// Play every round on this map
    #[arg(long)]
    map: Option<Site>,
    /// How up to four people share the screen
    #[arg(long)]
    split: Option<Split>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, map, split, options } = fanlight::parse_flags();
    let people = usize::from(players.unwrap_or(0));
    let counts = players.or(bots).map(|_| Counts { people, bots: bots.map_or(4 - people, usize::from) });

    if counts.is_some_and(|counts| !(1..=SEATS).contains(&(counts.people + counts.bots))) {
        fanlight::refuse_flags::<Flags>(format!("--players and --bots must add up to between 1 and {SEATS}"));
    }

    let overrides = Overrides { counts, site: map, split };
    let app = App::new(arena::TITLE).with_options(options);
    let setup = move |game: &mut Game| arena::setup(game, overrides);
    cfg_select! {
        target_family = "wasm" => { app.run(setup) }
        _ => { app.run_online(fanlight::online::Udp::default(), setup) }
    }
}
