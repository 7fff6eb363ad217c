//! The types and the functions that make up the game's state. With them declared, the game can be saved and taken back.

use fanlight::d3::Game3d;

use crate::{ball, bots, car, highlights, looks, panes, referee, screens, sounds, stadium};

/// The version of the types below.
const VERSION: u32 = 1;

pub(crate) fn declare(game: &mut Game3d, sounds: &sounds::Sounds) {
    let mut saves = game.saves(VERSION);
    saves.asset("crowd", &sounds.crowd);

    saves.state::<screens::Match>("Match");
    saves.state::<screens::Title>("Title");
    saves.state::<screens::outcome::Outcome>("Outcome");
    saves.reply::<screens::outcome::Next>("Next");

    saves.object::<ball::Ball, _>("Ball");
    saves.object::<car::Car, _>("Car");
    saves.object::<car::look::Bodywork, _>("Bodywork");
    saves.object::<stadium::Stand, _>("Stand");

    saves.resource::<bots::Bots>("Bots");
    saves.resource::<highlights::Highlight>("Highlight");
    saves.resource::<referee::Referee>("Referee");
    saves.resource::<screens::title::Invitation>("Invitation");

    saves.function("bots::drive", bots::drive);
    saves.function("highlights::draw_caption", highlights::draw_caption);
    saves.function("highlights::step", highlights::step);
    saves.function("panes::hud::draw", panes::hud::draw);
    saves.function("panes::shake_at_goal", panes::shake_at_goal);
    saves.function("screens::play::welcome", screens::play::welcome);
    saves.function("screens::title::draw_logo", screens::title::draw_logo);
    saves.function("screens::title::start", screens::title::start);

    // These are made in setup, and never change.
    game.leave_out::<ball::BallModel>();
    game.leave_out::<looks::Looks>();
    game.leave_out::<sounds::Sounds>();
}
