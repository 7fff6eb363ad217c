//! How loud the user wants each bus, which is kept from one run to the next.

use std::collections::BTreeMap;

use super::Bus;
use crate::{Phase, game::GameIn, space::Space};

const FILE: &str = "volumes";
const VERSION: u32 = 1;

/// The game's resource: a level for each bus that has been given one, by name.
#[derive(Default)]
struct Levels(BTreeMap<String, f32>);

/// # The user's volumes
impl<S: Space> GameIn<S> {
    /// Where the user has put a bus's slider, from 0 to 1. Its sounds are multiplied by the square of this, which
    /// ears take for an even scale, as well as by the game's own [volume](super::BusSettings::volume).
    pub fn loudness(&self, bus: Bus) -> f32 {
        let level = self.resources.get::<Levels>().and_then(|levels| levels.0.get(bus.0));
        level.filter(|level| !level.is_nan()).map_or(1.0, |level| level.clamp(0.0, 1.0))
    }

    /// Sets the [`loudness`](Self::loudness). It is saved in the user's config folder when the present state ends.
    pub fn set_loudness(&mut self, bus: Bus, level: f32) {
        self.resources.get_or_default::<Levels>().0.insert(bus.0.into(), level);
    }
}

pub(super) fn keep<S: Space>(game: &mut GameIn<S>) {
    let file = game.settings_file(FILE, VERSION);
    let loaded =
        file.load().inspect_err(|error| log::warn!("{error}. The volumes are as the game sets them"));
    let mut saved: BTreeMap<String, f32> = loaded.ok().flatten().unwrap_or_default();
    // Menus show them, so a replay must have them too.
    if !saved.is_empty() || game.origins.values.contains_key("fanlight volumes") {
        saved = game.recorded("fanlight volumes", saved).unwrap_or_default();
    }
    game.resources.insert(Levels(saved.clone()));
    game.add_global_step(Phase::Exit, move |game| {
        let Levels(levels) = game.resources.get_or_default();
        if *levels != saved {
            saved.clone_from(levels);
            file.save(&saved).unwrap_or_else(|error| log::warn!("the volumes are not saved: {error}"));
        }
    });
}
