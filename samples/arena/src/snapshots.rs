//! The types that make up the game's state. With them captured, a replay can go backward.

use fanlight::prelude::Game;

use crate::{bots, combat, effects, fighter, panes, referee, screens, settings, site, sounds, terrain};

pub(crate) fn capture(game: &mut Game) {
    // States, and their replies.
    game.capture::<screens::Round>();
    game.capture::<screens::Title>();
    game.capture::<screens::options::OptionsScreen>();
    game.capture::<screens::scoreboard::Next>();
    game.capture::<screens::scoreboard::Scoreboard>();
    game.capture::<settings::Settings>();

    // Objects.
    game.capture::<combat::Mine>();
    game.capture::<combat::shot::Shot>();
    game.capture::<fighter::Fighter>();
    game.capture::<fighter::tag::NameTag>();
    game.capture::<panes::minimap::Blip>();
    game.capture::<panes::minimap::Chart>();
    game.capture::<site::Pickup>();
    game.capture::<site::props::Barrel>();
    game.capture::<site::props::Crate>();
    game.capture::<site::props::Turnstile>();

    // Resources.
    game.capture::<bots::Bots>();
    game.capture::<effects::Stains>();
    game.capture::<panes::minimap::Minimaps>();
    game.capture::<referee::Referee>();
    game.capture::<sounds::Sounds>();
    game.capture::<terrain::Terrain>();

    // Events.
    game.capture::<combat::Blow>();
    game.capture::<combat::Jolt>();
    game.capture::<combat::Knockout>();
    game.capture::<combat::Quake>();
    game.capture::<combat::mine::FuseBurnt>();
    game.capture::<fighter::behavior::Respawn>();
    game.capture::<site::props::Restock>();

    // These are loaded once, and never change.
    game.leave_out::<fighter::behavior::FighterPrefab>();
    game.leave_out::<site::Sites>();
}
