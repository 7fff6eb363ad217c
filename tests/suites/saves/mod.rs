//! Saved games: a loaded game must play on exactly as the saved one did, and nothing may be lost.

mod bad_files;
mod contents;
mod games;
mod slots;
mod updates;
mod values;

use std::path::{Path, PathBuf};

use fanlight::{prelude::*, testing::Headless};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Gold(u32);

/// Opens a game called `title` that keeps its files in `folder`, and whose state is its [`Gold`].
fn open_as(title: &str, version: u32, folder: &Path, configure: impl FnOnce(&mut Options)) -> Headless {
    let mut options = Options::default();
    options.size = uvec2(640, 360);
    options.config_folder = Some(folder.into());
    configure(&mut options);

    let mut test = Headless::open(title, &options).unwrap();
    test.game_mut().saves(version).resource::<Gold>("Gold");
    test.game_mut().resources.insert(Gold(0));
    test
}

fn open(folder: &Path) -> Headless {
    open_as("Miner", 1, folder, |_| {})
}

/// Saves the game with this much gold, and waits for the file.
fn save(test: &mut Headless, slot: &str, gold: u32) {
    test.game_mut().resources.insert(Gold(gold));
    test.game_mut().save_game(slot, &gold).unwrap();
    test.run(1).unwrap();
    test.game_mut().saved_games();
}

fn gold(test: &Headless) -> u32 {
    test.game().resource::<Gold>().0
}

fn file_of(folder: &Path, slot: &str) -> PathBuf {
    folder.join(format!("saves/slot-{slot}.save"))
}
