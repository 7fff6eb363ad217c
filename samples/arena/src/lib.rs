//! Arena: a top-down shooter for up to eight people and bots.
//!
//! `screens` has the states, from the title to the scoreboard. A round puts a `site` into its scene, and a
//! `fighter` for each seat. Things in the world harm each other only by the events in `combat`, which the
//! [`Referee`] counts. `panes` shows it all, and `bots` works the same `controls` as people do.

mod bots;
mod combat;
mod controls;
mod effects;
mod fighter;
mod layers;
mod panes;
mod referee;
mod screens;
mod settings;
mod site;
mod sounds;
mod style;
mod terrain;

use fanlight::{AssetSource, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    effects::Stains,
    fighter::Fighter,
    screens::{Round, Title},
    settings::Settings,
    site::Sites,
    sounds::Sounds,
};
pub use crate::{
    referee::{Referee, Score, Stage},
    settings::{Site, Split},
};

/// It names the window, the config folder and replays.
pub const TITLE: &str = "Arena";
/// How many can play.
pub const SEATS: usize = 8;

/// What the command line decides, in place of the menus.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Overrides {
    /// With these, the title is skipped.
    pub counts: Option<Counts>,
    /// Where every round is played.
    pub site: Option<Site>,
    /// How the screen is shared.
    pub split: Option<Split>,
}

/// Who plays.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// At the keyboard.
    pub people: usize,
    /// Played by the game.
    pub bots: usize,
}

/// Loads everything, and starts at the title or in a round.
///
/// # Errors
/// If an asset is damaged, or a replay holds something else than this game recorded.
pub fn setup(game: &mut Game, overrides: Overrides) -> GameResult {
    game.assets.mount(AssetSource::beside_program());
    game.assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/assets"));
    let (sites, stains, sounds) = (Sites::load(game)?, Stains::load(&game.assets)?, Sounds::new()?);
    Fighter::load(game)?;
    game.resources.insert(sites);
    game.resources.insert(style::theme());
    game.scene.play_music(Some(&sounds.music), 2.0);
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
        scene.resources.insert(stains.clone());
    });
    controls::declare(&mut game.players);
    game.add_global_step(Phase::Input, |game| style::name_players(&mut game.players));

    let Overrides { counts, site, split } = game.recorded("overrides", overrides)?;
    let saved = game.recorded("settings", Settings::load(game))?;
    let settings = Settings { site: site.or(saved.site), split: split.unwrap_or(saved.split), ..saved };
    game.replace_state(Title::new(settings));
    if let Some(Counts { people, bots }) = counts {
        (0..people.min(SEATS)).for_each(|share| _ = game.players.join_keyboard(share));
        game.push_state(Round::first(Settings { fighters: people.saturating_add(bots), ..settings }));
    }
    Ok(())
}
