//! The user's own volume for each bus, which is kept from one run to the next.

use std::collections::BTreeMap;

use super::bus::Bus;
use crate::{
    base::warning,
    game::{GameIn, Phase},
    platform::settings::{SettingsFile, apply_changes},
    spatial::space::Space,
};

const FILE: &str = "volumes";
const VERSION: u32 = 1;

/// The game's service that holds the user's level for each bus that has been given one, by name.
#[derive(Default)]
struct Levels {
    current: BTreeMap<String, f32>,
    /// The levels when this copy of the game last read or wrote the file.
    saved: BTreeMap<String, f32>,
    file: Option<SettingsFile>,
    /// The last failure that was logged. A failed save is tried again as each state ends, and is reported only once.
    last_warning: String,
}

impl Levels {
    fn save(&mut self) {
        let Some(file) = self.file.as_ref().filter(|_| self.current != self.saved) else { return };
        match file.update(|stored| apply_changes(stored, &self.saved, &self.current)) {
            Ok(_) => self.saved.clone_from(&self.current),
            Err(error) => {
                let warning = format!("the volumes are not saved: {error}");
                if warning != self.last_warning {
                    warning!("{warning}");
                    self.last_warning = warning;
                }
            }
        }
    }
}

/// Saves the levels, since a game that ends with an error runs no `Phase::Exit`.
impl Drop for Levels {
    fn drop(&mut self) {
        self.save();
    }
}

/// # The user's volumes
impl<S: Space> GameIn<S> {
    /// Returns the user's own volume setting for a bus, from 0 to 1. The default is 1.
    ///
    /// The bus's sounds are multiplied by the square of this level, which the ear hears as an even scale, as well as by
    /// the game's own [volume](super::BusSettings::volume).
    pub fn loudness(&self, bus: Bus) -> f32 {
        let level = self.lasting.get::<Levels>().and_then(|levels| levels.current.get(bus.0));
        level.map_or(1.0, |level| level.clamp(0.0, 1.0))
    }

    /// Sets the user's [`loudness`](Self::loudness) for a bus, from 0 to 1. The level is saved in the user's config
    /// folder when the present state ends.
    ///
    /// A rollback does not take a level back, so this does nothing while an online match runs a tick again.
    pub fn set_loudness(&mut self, bus: Bus, level: f32) {
        if self.origins.is_rerun {
            return;
        }
        let level = if level.is_nan() { 1.0 } else { level };
        self.lasting.get_or_default::<Levels>().current.insert(bus.0.into(), level);
    }
}

/// Loads the user's levels, and has them saved whenever a state ends.
pub(super) fn install<S: Space>(game: &mut GameIn<S>) {
    let file = game.device_settings_file(FILE, VERSION);
    let loaded = file.load().inspect_err(|error| warning!("{error}. The volumes are as the game sets them"));
    let mut saved: BTreeMap<String, f32> = loaded.ok().flatten().unwrap_or_default();
    saved.retain(|_, level| !level.is_nan());

    // Menus show the levels, so a replay must have them too.
    if !saved.is_empty() || game.origins.values.contains("fanlight volumes") {
        saved = game.recorded("fanlight volumes", saved).unwrap_or_default();
    }

    game.lasting.insert(Levels {
        current: saved.clone(),
        saved,
        file: Some(file),
        last_warning: String::new(),
    });
    game.add_global_step(Phase::Exit, |game| game.lasting.get_or_default::<Levels>().save());
}
