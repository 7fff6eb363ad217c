//! What a game takes from outside besides its seed and its input: flags and settings files.

use std::path::PathBuf;

use serde::{Serialize, de::DeserializeOwned};

use super::GameIn;
use crate::{
    base::error::GameResult,
    input::replay::recorded::RecordedValues,
    platform::{journal::Journal, settings::SettingsFile},
    spatial::space::Space,
};

/// The values from outside that a game starts with, besides its seed.
#[derive(Default)]
pub(crate) struct Origins {
    /// The folder for settings files, or `None` if no settings are kept.
    pub(crate) config_folder: Option<PathBuf>,
    /// The title that marks the game's files.
    pub(crate) title: String,
    /// The folder for saved games, or `None` if none are kept.
    pub(crate) save_folder: Option<PathBuf>,
    /// Whether the run must be the same with any saved games, because it is being recorded or shared.
    pub(crate) is_repeatable: bool,
    /// Whether the driver takes a picture for each saved game.
    pub(crate) takes_pictures: bool,
    /// The effects that wait for their ticks to be final, while an online match is on.
    pub(crate) journal: Option<Journal>,
    /// Whether an online match has run this tick before.
    pub(crate) is_rerun: bool,
    /// The values that have been passed through [`GameIn::recorded`], or that a replay holds.
    pub(crate) values: RecordedValues,
    /// Whether a replay of version 1 is playing. Its input fits only the font and the pause menu that it was made with.
    pub(crate) has_first_menus: bool,
    /// Whether setup is over, so that no more values can be recorded.
    pub(crate) are_fixed: bool,
}

/// # What comes from outside the game
impl<S: Space> GameIn<S> {
    /// Makes a value from outside the game, such as a flag, a saved setting or the date, part of a recording.
    ///
    /// Normally this returns `value`, and a recording keeps it under `name`. A replay returns the recorded value
    /// instead.
    ///
    /// # Errors
    /// If `value` cannot be serialized and read back, or the replay holds something other than a `T`.
    ///
    /// # Panics
    /// Once the first tick has begun.
    pub fn recorded<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: T) -> GameResult<T> {
        assert!(!self.origins.are_fixed, "{name:?} comes too late to be recorded: ask for it during setup");

        let kept = self.origins.values.get_or_insert(name, &value);
        kept.map_err(|cause| format!("cannot record or replay {name:?}: {cause}").into())
    }

    /// Returns the settings file `NAME.ron` in the user's config folder for this game. `version` is the current version
    /// of the file's format.
    ///
    /// In a replay, or in a test with no config folder, the file holds nothing and saving it does nothing. In an online
    /// match, a tick's save reaches the disk once the tick can no longer be undone.
    pub fn settings_file(&self, name: &str, version: u32) -> SettingsFile {
        self.device_settings_file(name, version).with_journal(self.origins.journal.clone())
    }

    /// Returns a settings file for what no rollback takes back, and which is therefore saved at once.
    pub(crate) fn device_settings_file(&self, name: &str, version: u32) -> SettingsFile {
        SettingsFile::at(
            self.origins.config_folder.as_ref().map(|folder| folder.join(format!("{name}.ron"))),
            version,
        )
    }
}
