//! Keeps the players' changed controls in the user's config folder.

use std::{collections::BTreeMap, sync::Arc};

use super::{bindings::Overrides, seats::Players};
use crate::platform::settings::{SettingsFile, apply_changes};

pub(crate) struct BindingsFile {
    file: SettingsFile,
    /// The bindings when this process last read or wrote the file.
    saved: Arc<Overrides>,
    /// The bindings at the last attempt to write. A failed write is tried again with the next change.
    attempted: Arc<Overrides>,
}

impl BindingsFile {
    pub(crate) const VERSION: u32 = 1;

    /// Loads the file's bindings into `players`.
    pub(crate) fn open(file: SettingsFile, players: &mut Players) -> Self {
        let stored: Option<Overrides> = file.load().unwrap_or_else(|error| {
            crate::base::warning!("{error}. The file is left as it is, and the default controls are used");
            None
        });
        players.overrides = stored.unwrap_or_default().into();
        Self { file, saved: Arc::clone(&players.overrides), attempted: Arc::clone(&players.overrides) }
    }

    /// Saves the bindings changed since the last call, and keeps the changes that other running copies of the game
    /// saved.
    pub(crate) fn save_changes(&mut self, players: &Players) {
        if Arc::ptr_eq(&self.attempted, &players.overrides) {
            return;
        }
        self.attempted = Arc::clone(&players.overrides);
        let before = &self.saved;
        let after = &self.attempted;

        let none = BTreeMap::new();
        let result = self.file.update(|stored: &mut Overrides| {
            for profile in before.keys().chain(after.keys()) {
                let [before, after] = [before, after].map(|all| all.get(profile).unwrap_or(&none));
                apply_changes(stored.entry(*profile).or_default(), before, after);
            }
            stored.retain(|_, parts| !parts.is_empty());
        });
        match result {
            Ok(_) => self.saved = Arc::clone(&self.attempted),
            Err(error) => crate::base::warning!("the new controls are not saved: {error}"),
        }
    }
}
