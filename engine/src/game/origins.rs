//! What a game takes from outside besides its seed and its input: flags and settings files.

use std::path::PathBuf;

use serde::{Serialize, de::DeserializeOwned};

use super::GameIn;
use crate::{
    base::error::GameResult, input::replay::recorded::RecordedValues, platform::settings::SettingsFile,
    spatial::space::Space,
};

/// What a game starts from besides its seed.
#[derive(Default)]
pub(crate) struct Origins {
    /// Where settings are kept, if they are.
    pub(crate) config_folder: Option<PathBuf>,
    /// What has been passed through [`GameIn::recorded`], or what a replay holds.
    pub(crate) values: RecordedValues,
    /// Whether it is too late for more.
    pub(crate) are_fixed: bool,
}

/// # What comes from outside the game
impl<S: Space> GameIn<S> {
    /// Passes on something that setup has from elsewhere, such as a flag, a saved setting or the date. A
    /// recording keeps it under `name`, and a replay gives that back in place of `value`.
    ///
    /// # Errors
    /// If `value` cannot be serialized and read back, or the replay holds something else than a `T`.
    ///
    /// # Panics
    /// Once the first tick has begun.
    pub fn recorded<T: Serialize + DeserializeOwned>(&mut self, name: &str, value: T) -> GameResult<T> {
        assert!(!self.origins.are_fixed, "{name:?} comes too late to be recorded: ask for it during setup");
        let kept = self.origins.values.get_or_insert(name, &value);
        kept.map_err(|cause| format!("cannot record or replay {name:?}: {cause}").into())
    }

    /// The file `NAME.ron` in the user's config folder for this game, whose format is at `version`.
    ///
    /// In a replay, or a test with no such folder, it holds nothing and saving it does nothing.
    pub fn settings_file(&self, name: &str, version: u32) -> SettingsFile {
        SettingsFile::at(
            self.origins.config_folder.as_ref().map(|folder| folder.join(format!("{name}.ron"))),
            version,
        )
    }
}
