//! The views: how the screen is split, how each camera moves, and the HUDs, minimaps and ticker.
//!
//! This folder may use any module but `screens`.

pub(crate) mod hud;
pub(crate) mod minimap;
pub(crate) mod ticker;

use fanlight::{ThreePanes, prelude::*};

pub(crate) use self::minimap::place_minimaps;
use crate::{
    combat::{Jolt, Quake},
    fighter::{self, Fighter},
    layers,
    referee::Referee,
    settings::Split,
    style,
    terrain::Terrain,
};

/// The size of the world that a pane shows. A pane of another shape shows the same area, so that no one sees more.
const PANE_SPAN: Vec2 = vec2(1120.0, 630.0);
/// The size of the world that the whole window shows in a dynamic split.
const SHARED_SPAN: Vec2 = vec2(1664.0, 936.0);
/// The distance up to which an explosion jolts a player, in world units.
const QUAKE_REACH: f32 = 900.0;

/// Sets up a round's layout, ticker and minimap chart, and the step that passes on jolts.
pub(crate) fn arrange(game: &mut Game, split: Split) {
    let layout = match split {
        Split::Dynamic => Layout::dynamic(SHARED_SPAN),
        Split::Grid => Layout::auto().with_three(ThreePanes::WithSpare),
    };
    game.layout = layout.with_dividers(4.0, style::DIVIDER).with_glide(0.35);

    game.views.push(View::overlay(ticker::draw));
    minimap::chart(&mut game.scene);
    game.add_step(Phase::Late, pass_on_jolts);
}

/// Puts a fighter on the minimap and, if `has_pane`, adds a view that follows it.
pub(crate) fn welcome(game: &mut Game, fighter: Handle<Fighter>, seat: usize, has_pane: bool) {
    minimap::mark(&mut game.scene, fighter, seat);

    let rig = Rig::default()
        .with_dead_zone(vec2(40.0, 30.0))
        .with_look_ahead(0.18)
        .with_smoothing(0.12)
        .with_limits(game.scene.resource::<Terrain>().bounds.inflated(120.0))
        .with_scaling(Scaling::SameArea(PANE_SPAN));
    let view =
        View::default().following(fighter).with_rig(rig).with_player(seat).with_layers(!layers::MINIMAP);
    let view = view.with_background(style::VOID).with_hud(hud::draw);
    if has_pane {
        game.views.push(view);
    }
}

/// Turns this tick's jolts and quakes into gamepad rumble and, if the settings allow it, camera shake.
pub(crate) fn pass_on_jolts(game: &mut Game) {
    let shakes = game.scene.resource::<Referee>().settings.shake;
    let scene = &mut game.scene;
    let mut jolts = Vec::from_iter(scene.events::<Jolt>().iter().map(|jolt| (jolt.seat, jolt.strength)));
    for &Quake(center) in &scene.events::<Quake>() {
        let felt =
            |(fighter, place): (&Fighter, Vec2)| (fighter.seat, 1.0 - place.distance(center) / QUAKE_REACH);
        jolts.extend(fighter::standing(scene).map(felt));
    }

    for (seat, strength) in jolts.into_iter().filter(|&(_, strength)| strength > 0.1) {
        let seconds = 0.1 + 0.35 * strength;
        scene.rumble(seat, strength, seconds);
        if let Some(view) = scene.view_of(seat).filter(|_| shakes) {
            scene.change_view(view, move |view| view.rig.shake(20.0 * strength, seconds));
        }
    }
}
