//! The types and the functions that make up the game's state. With them declared, the game can be saved and taken back.

use fanlight::prelude::Game;

use crate::{art, bots, panes, quest, screens, sounds, world};

/// The version of the types below.
const VERSION: u32 = 1;

pub(crate) fn declare(game: &mut Game, sounds: &sounds::Sounds) {
    let mut saves = game.saves(VERSION);
    saves.asset("music", &sounds.music);
    saves.at_exit(screens::delve::autosave);

    saves.state::<screens::Delve>("Delve");
    saves.state::<screens::Title>("Title");
    saves.state::<screens::ending::Ending>("Ending");
    saves.reply::<screens::delve::SwitchSplit>("SwitchSplit");
    saves.reply::<screens::ending::Choice>("Choice");

    saves.object::<world::Feature, _>("Feature");
    saves.object::<world::Hero, _>("Hero");
    saves.object::<world::Monster, _>("Monster");
    saves.object::<world::feature::Torch, _>("Torch");
    saves.object::<world::shot::Shot, _>("Shot");

    saves.resource::<quest::Quest>("Quest");
    saves.event::<world::monster::Slain>("Slain");
    saves.event::<world::monster::Wound>("Wound");

    saves.function("bots::drive", bots::drive);
    saves.function("panes::draw_quest", panes::draw_quest);
    saves.function("panes::hud::draw", panes::hud::draw);
    saves.function("screens::delve::add_hero", screens::delve::add_hero);
    saves.function("screens::title::portrait", screens::title::portrait);
    saves.function("screens::title::scenery", screens::title::scenery);
    saves.function("screens::title::start", screens::title::start);
    saves.function("world::populate", world::populate);

    // These are made in setup, and never change.
    game.leave_out::<art::Art>();
    game.leave_out::<sounds::Sounds>();
    // This depends on the disk.
    game.leave_out::<quest::SaveFailure>();
}
