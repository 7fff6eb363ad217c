//! The types and the functions that make up the game's state. With them declared, the game can be saved and taken back.

use fanlight::d3::Game3d;

use crate::{bots, combat, figure, fort, hero, land, panes, raider, screens, siege, sounds, weapons};

/// The version of the types below.
const VERSION: u32 = 1;

pub(crate) fn declare(game: &mut Game3d) {
    let mut saves = game.saves(VERSION);

    saves.state::<screens::Battle>("Battle");
    saves.state::<screens::Title>("Title");
    saves.state::<screens::outcome::Outcome>("Outcome");
    saves.reply::<screens::outcome::Next>("Next");

    saves.object::<fort::Beacon, _>("Beacon");
    saves.object::<hero::Hero, _>("Hero");
    saves.object::<raider::Raider, _>("Raider");
    saves.object::<weapons::Bolt, _>("Bolt");
    saves.object::<weapons::Grenade, _>("Grenade");

    saves.resource::<screens::title::Invitation>("Invitation");
    saves.resource::<siege::Siege>("Siege");
    saves.event::<combat::Wound>("Wound");
    saves.event::<raider::Felled>("Felled");

    saves.function("bots::drive_all", bots::drive_all);
    saves.function("panes::aim_cameras", panes::aim_cameras);
    saves.function("panes::hud::draw_hero", panes::hud::draw_hero);
    saves.function("panes::hud::draw_siege", panes::hud::draw_siege);
    saves.function("screens::battle::welcome", screens::battle::welcome);
    saves.function("screens::title::draw_logo", screens::title::draw_logo);
    saves.function("screens::title::start", screens::title::start);

    // These are made in setup, and never change.
    game.leave_out::<figure::Figures>();
    game.leave_out::<land::Land>();
    game.leave_out::<sounds::Sounds>();
    game.leave_out::<weapons::Armory>();
}
