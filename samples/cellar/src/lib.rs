//! Cellar: a co-op dungeon game for up to four people and bots.
//!
//! `screens` has the states. A delve loads each floor of the `world` as a scene of its own, and keeps the [`Quest`].
//! `panes` has each player's view, HUD, bag and dialogue. `bots` uses the same `controls` as people do. All the words
//! are in `assets/text`.

mod art;
mod bots;
mod controls;
mod items;
mod panes;
mod quest;
mod saves;
mod screens;
mod sounds;
mod world;

use fanlight::{AssetSource, prelude::*};
use serde::{Deserialize, Serialize};

use crate::{
    art::Art,
    screens::{Delve, Title},
    sounds::Sounds,
};
pub use crate::{
    items::Item,
    quest::{Quest, Stage},
    world::{FLOORS, Hero, Monster},
};

/// The game's name, used for the window, the config folder and replays.
pub const TITLE: &str = "Cellar";
/// The most heroes in a party.
pub const SEATS: usize = 4;

/// The numbers of people and bots in a party.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Counts {
    /// The number of people, who share the keyboard.
    pub people: usize,
    /// The number of bots.
    pub bots: usize,
}

/// Loads everything, and starts at the title, or in the cellar if `counts` is given.
///
/// # Errors
/// Fails if an asset is damaged, or if a replay holds data that this game did not record.
pub fn setup(game: &mut Game, counts: Option<Counts>) -> GameResult {
    game.assets.mount(AssetSource::beside_program());
    game.assets.mount(fanlight::embed!("$CARGO_MANIFEST_DIR/assets"));
    game.load_language("en", "text/en.ftl")?;
    game.load_language("de", "text/de.ftl")?;
    controls::declare(&mut game.players);

    let sounds = Sounds::new()?;
    let art = Art::load(&game.assets, &sounds)?;
    game.resources.insert(art.theme.clone());
    game.scene.play_music(Some(&sounds.music), 2.0);
    saves::declare(game, &sounds);
    game.furnish_scenes(move |scene| {
        scene.resources.insert(art.clone());
        scene.resources.insert(sounds.clone());
    });

    game.replace_state(Title::new());
    if let Some(Counts { people, bots }) = game.recorded("counts", counts)? {
        (0..people.min(SEATS)).for_each(|share| _ = game.players.join_keyboard(share));
        (people..people.saturating_add(bots).min(SEATS)).for_each(|_| _ = game.players.add_bot());
        game.push_state(Delve::default());
    }
    Ok(())
}
