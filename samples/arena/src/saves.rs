//! The types and the functions that make up the game's state. With them declared, the game can be saved and taken back.

use fanlight::prelude::Game;

use crate::{bots, combat, effects, fighter, panes, referee, screens, settings, site, sounds, terrain};

/// The version of the types below.
const VERSION: u32 = 1;

pub(crate) fn declare(game: &mut Game, sounds: &sounds::Sounds) {
    let mut saves = game.saves(VERSION);
    saves.asset("music", &sounds.music);

    saves.state::<screens::Round>("Round");
    saves.state::<screens::Title>("Title");
    saves.state::<screens::options::OptionsScreen>("OptionsScreen");
    saves.state::<screens::scoreboard::Scoreboard>("Scoreboard");
    saves.reply::<screens::scoreboard::Next>("Next");
    saves.reply::<settings::Settings>("Settings");

    saves.object::<combat::Mine, _>("Mine");
    saves.object::<combat::shot::Shot, _>("Shot");
    saves.object::<fighter::Fighter, _>("Fighter");
    saves.object::<fighter::tag::NameTag, _>("NameTag");
    saves.object::<panes::minimap::Blip, _>("Blip");
    saves.object::<panes::minimap::Chart, _>("Chart");
    saves.object::<site::Pickup, _>("Pickup");
    saves.object::<site::props::Barrel, _>("Barrel");
    saves.object::<site::props::Crate, _>("Crate");
    saves.object::<site::props::Turnstile, _>("Turnstile");

    saves.resource::<bots::Bots>("Bots");
    saves.resource::<panes::minimap::Minimaps>("Minimaps");
    saves.resource::<referee::Referee>("Referee");
    saves.resource::<terrain::Terrain>("Terrain");
    saves.event::<combat::Blow>("Blow");
    saves.event::<combat::Jolt>("Jolt");
    saves.event::<combat::Knockout>("Knockout");
    saves.event::<combat::Quake>("Quake");
    saves.event::<combat::mine::FuseBurnt>("FuseBurnt");
    saves.event::<fighter::behavior::Respawn>("Respawn");
    saves.event::<site::props::Restock>("Restock");

    saves.function("bots::drive", bots::drive);
    saves.function("fighter::Fighter::respawn_due", fighter::Fighter::respawn_due);
    saves.function("panes::hud::draw", panes::hud::draw);
    saves.function("panes::pass_on_jolts", panes::pass_on_jolts);
    saves.function("panes::ticker::draw", panes::ticker::draw);
    saves.function("screens::round::bid_farewell", screens::round::bid_farewell);
    saves.function("screens::round::welcome", screens::round::welcome);
    saves.function("screens::title::draw_heading", screens::title::draw_heading);
    saves.function("screens::title::draw_small_logo", screens::title::draw_small_logo);
    saves.function("screens::title::fly_on", screens::title::fly_on);
    saves.function("screens::title::lobby_scenery", screens::title::lobby_scenery);
    saves.function("screens::title::start", screens::title::start);
    saves.function("site::props::restock_barrels", site::props::restock_barrels);
    saves.function("terrain::cost", terrain::cost);

    // These are made in setup, and never change.
    game.leave_out::<effects::Stains>();
    game.leave_out::<fighter::behavior::FighterPrefab>();
    game.leave_out::<site::Sites>();
    game.leave_out::<sounds::Sounds>();
}
