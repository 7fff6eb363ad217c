//! Arena: a top-down shooter for up to four people and bots.

mod bot;
mod bullet;
mod controls;
mod fighter;
mod hud;
mod level;
mod medkit;
mod rules;
mod sparks;
mod style;

use clap::{CommandFactory, Parser, error::ErrorKind, value_parser};
use fanlight::prelude::*;

const SEATS: u8 = 4;

/// A top-down shooter for up to four people and bots. The first to five knockouts wins.
#[derive(Parser)]
#[command(after_help = "Keys, to move and to fire:
  player 1   W A S D     Space
  player 2   arrows      Enter
  player 3   I J K L     U
  player 4   keypad 8456 keypad 0
Escape quits.")]
struct Flags {
    /// How many people play, each in a pane (default: 2, or none if --bots is given)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=i64::from(SEATS)))]
    players: Option<u8>,
    /// How many bots play; with no people, each has a pane (default: enough to make four)
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(0..=i64::from(SEATS)))]
    bots: Option<u8>,
    #[command(flatten)]
    options: Options,
}

fn main() -> ExitCode {
    let Flags { players, bots, options } = Flags::parse();
    let people = players.unwrap_or(if bots.is_some() { 0 } else { 2 });
    let bots = bots.unwrap_or(SEATS - people);
    if !(1..=SEATS).contains(&(people + bots)) {
        let message = format!("--players and --bots must add up to between 1 and {SEATS}");
        Flags::command().error(ErrorKind::ValueValidation, message).exit();
    }
    App::new("Arena").with_options(options).run(|game| {
        level::build(&mut game.scene);
        medkit::scatter(&mut game.scene);
        let fighters = rules::start_match(game, people.into(), bots.into());
        let watched = if people > 0 { people } else { bots };
        for (seat, &fighter) in fighters.iter().enumerate().take(watched.into()) {
            let view = View::new(Camera::default().with_zoom(0.7)).following(fighter).with_player(seat);
            let hud = move |scene: &Scene, list: &mut DrawList| hud::draw(scene, fighter, list);
            game.views.push(view.with_background(style::VOID).with_hud(hud));
        }
        Ok(())
    })
}
