//! Outpost: up to four people and bots hold a fort against waves of raiders.
//!
//! `screens` has the states, from the title to the result. A battle puts the `land` and the `fort` into its scene, and a
//! `hero` for each seat. The [`Siege`] sends in each `raider`. Both are a `figure`, and `weapons` and `combat` have what they
//! do to each other. `panes` sets up the views and HUDs, and `bots` uses the same `controls` as people do.

mod bots;
mod combat;
mod controls;
mod figure;
mod fort;
mod hero;
mod land;
mod panes;
mod raider;
mod saves;
mod screens;
mod siege;
mod sounds;
mod style;
mod weapons;

use fanlight::{d3::*, prelude::*};
use serde::{Deserialize, Serialize};

use crate::screens::{Battle, Title};
pub use crate::{
    fort::Beacon,
    hero::Hero,
    raider::Raider,
    siege::{Siege, Stage},
    style::SEATS,
};

/// The game's name, used for the window, the config folder and replays.
pub const TITLE: &str = "Outpost";

/// Choices made on the command line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Rules {
    /// The numbers of people and bots. If given, the title screen and the lobby are skipped.
    pub counts: Option<Counts>,
    /// The number of waves that the fort must hold out for.
    pub waves: u32,
}

/// The numbers of people and bots in a battle.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// The number of people, who share the keyboard.
    pub people: usize,
    /// The number of bots.
    pub bots: usize,
}

/// Sets up the game, and starts at the title screen or in a battle.
///
/// # Errors
/// Fails if a replay holds data that this game did not record.
pub fn setup(game: &mut Game3d, rules: Rules) -> GameResult {
    let sounds = sounds::Sounds::new()?;
    let land = land::Land::new()?;
    let figures = figure::Figures::new()?;
    let armory = weapons::Armory::new()?;
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
        scene.resources.insert(land.clone());
        scene.resources.insert(figures.clone());
        scene.resources.insert(armory.clone());
    });
    game.resources.insert(style::theme());

    saves::declare(game);
    controls::declare(&mut game.players);
    game.add_global_step(Phase::Input, |game| style::name_and_color(&mut game.players));

    // A replay stores the rules, so that it plays the same whatever the flags say.
    let Rules { counts, waves } = game.recorded("rules", rules)?;
    game.replace_state(Title { waves });
    if let Some(Counts { people, bots }) = counts {
        for share in 0..people.min(SEATS) {
            game.players.join_keyboard(share);
        }

        game.push_state(Battle::new(people.saturating_add(bots), waves));
    }
    Ok(())
}
