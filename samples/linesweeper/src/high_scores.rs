//! The table of best solo games, and its file.

use std::{cmp::Reverse, error::Error};

use fanlight::{SettingsError, SettingsFile, prelude::*};
use serde::{Deserialize, Serialize};

const PLACES: usize = 10;
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) name: String,
    pub(crate) points: u64,
    pub(crate) lines: u32,
}

/// The table of high scores. It is a resource of the game.
pub(crate) struct HighScores {
    /// The entries, best first.
    pub(crate) entries: Vec<Entry>,
    /// The index of the entry that was added last, if it is in the table.
    pub(crate) newest: Option<usize>,
    /// Whether the file could not be read or written. The log says why, and the file is left as it is.
    pub(crate) has_failed: bool,
    /// The entries that have not been written to the file yet.
    unsaved: Vec<Entry>,
    file: SettingsFile,
}

impl HighScores {
    pub(crate) fn open(game: &mut Game) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let file = game.settings_file("scores", VERSION);
        let loaded =
            load(&file).inspect_err(|error| log::warn!("{error}. No high score is saved until it is mended"));

        // The screen that follows a game depends on the table, so a replay stores the table.
        let (has_failed, entries) = game.recorded("scores", (loaded.is_err(), loaded.unwrap_or_default()))?;
        Ok(Self { entries: best(entries), newest: None, has_failed, unsaved: Vec::new(), file })
    }

    /// Whether `points` is enough for a place in the table.
    pub(crate) fn has_room_for(&self, points: u64) -> bool {
        points > self.entries.get(PLACES - 1).map_or(0, |last| last.points)
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        self.entries = best([&self.entries[..], std::slice::from_ref(&entry)].concat());
        self.newest = self.entries.iter().rposition(|other| *other == entry);

        self.unsaved.push(entry);
        self.has_failed =
            self.save().inspect_err(|error| log::warn!("the high scores are not saved: {error}")).is_err();
    }

    /// Adds the unsaved entries to the table in the file, since another copy of the game may have added to it too.
    fn save(&mut self) -> Result<(), SettingsError> {
        self.file.update(|stored: &mut Vec<Entry>| *stored = best([&stored[..], &self.unsaved].concat()))?;
        self.unsaved.clear();
        Ok(())
    }
}

fn load(file: &SettingsFile) -> Result<Vec<Entry>, SettingsError> {
    Ok(file.load()?.unwrap_or_default())
}

/// Sorts the entries, best first, and keeps as many as the table has places. Of two equal scores, the earlier stays
/// ahead.
fn best(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_key(|entry| Reverse(entry.points));
    entries.truncate(PLACES);
    entries
}
