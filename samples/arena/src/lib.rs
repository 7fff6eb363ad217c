//! Arena: a top-down shooter for up to eight people and bots.
//!
//! `screens` has the states, from the title to the scoreboard. A round puts a `site` (a map) into its scene, and a
//! `fighter` for each seat. Objects harm each other only through the events in `combat`, and the [`Referee`] counts the
//! knockouts. `panes` sets up the views and HUDs, and `bots` uses the same `controls` as people do.

mod bots;
mod combat;
mod controls;
mod effects;
mod fighter;
mod layers;
mod panes;
mod referee;
mod saves;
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
    screens::{Round, Title},
    settings::Settings,
    site::Sites,
    sounds::Sounds,
};
pub use crate::{
    referee::{Referee, Score, Stage},
    settings::{SEATS, Site, Split},
};

/// The game's name, used for the window, the config folder and replays.
pub const TITLE: &str = "Arena";

/// Choices made on the command line, which take the place of the menus.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Overrides {
    /// The numbers of people and bots. If given, the title screen is skipped.
    pub counts: Option<Counts>,
    /// The map for every round. `None` uses the saved option.
    pub site: Option<Site>,
    /// How the screen is shared. `None` uses the saved option.
    pub split: Option<Split>,
}

/// The numbers of people and bots in a match.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// The number of people at each machine, who share its keyboard.
    pub people: usize,
    /// The number of bots for each machine.
    pub bots: usize,
}

/// Loads everything, and starts at the title or in a round.
///
/// # Errors
/// Fails if an asset is damaged, or if a replay holds data that this game did not record.
pub fn setup(game: &mut Game, overrides: Overrides) -> GameResult {
    game.assets.mount(AssetSource::beside_program());
    // A page has fetched the same files already.
    #[cfg(not(target_family = "wasm"))]
    game.assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/assets"));

    let sites = Sites::load(game)?;
    let stains = Stains::load(&game.assets)?;
    let sounds = Sounds::new()?;
    fighter::load(game)?;

    game.resources.insert(sites);
    game.resources.insert(style::theme());
    game.scene.play_music(Some(&sounds.music), 2.0);
    // A page has no use for saves, whose code would only lengthen its download.
    if !cfg!(target_family = "wasm") {
        saves::declare(game, &sounds);
    }
    game.furnish_scenes(move |scene| {
        scene.resources.insert(sounds.clone());
        scene.resources.insert(stains.clone());
    });

    controls::declare(&mut game.players);
    game.add_global_step(Phase::Input, |game| style::name_players(&mut game.players));

    // A replay stores both values, so that it plays the same whatever the flags and the options file say.
    let Overrides { counts, site, split } = game.recorded("overrides", overrides)?;
    let saved = game.recorded("settings", Settings::load(game))?;
    let settings = Settings { site: site.or(saved.site), split: split.unwrap_or(saved.split), ..saved };

    game.replace_state(Title::new(settings));
    if let Some(Counts { people, bots }) = counts {
        let keyboards = (0..people.min(SEATS))
            .flat_map(|share| (0..game.machines()).map(move |machine| (machine, share)));
        for (machine, share) in Vec::from_iter(keyboards.take(SEATS)) {
            game.players.join_keyboard_at(machine, share);
        }

        let fighters = people.saturating_add(bots).saturating_mul(game.machines());
        game.push_state(Round::first(Settings { fighters, ..settings }));
    }
    Ok(())
}
