//! How the screen is shared, and how each camera moves.

use fanlight::{ThreePanes, prelude::*};

use crate::{
    fighter::{Fighter, Hurt},
    hud, level, map, style,
};

/// Every pane shows this much of the world, whatever its shape, so that no one sees further.
const PANE_SPAN: Vec2 = vec2(1000.0, 562.5);
/// How much the whole of a dynamic split shows.
const SHARED_SPAN: Vec2 = vec2(1760.0, 990.0);

pub(crate) fn arrange(game: &mut Game, is_dynamic: bool) {
    let grid = Layout::auto().with_three(ThreePanes::WithSpare).with_glide(0.35);
    game.layout =
        if is_dynamic { Layout::dynamic(SHARED_SPAN) } else { grid }.with_dividers(4.0, style::DIVIDER);
    game.views.extend([map::view(), View::overlay(hud::draw_banner)]);
    game.add_step(Phase::Late, move |game| {
        // The map is the first view. Among four panes it sits where they meet.
        let panes = game.views.iter().filter(|view| view.place == Place::Pane).count();
        game.views[0].place = map::place(if panes == 4 && !is_dynamic { 0.5 } else { 1.0 });
        for &Hurt { seat, is_knockout } in &game.scene.events::<Hurt>() {
            let theirs = game.views.iter_mut().filter(|view| view.player == Some(seat));
            theirs.for_each(|view| view.rig.shake(if is_knockout { 16.0 } else { 6.0 }, 0.3));
        }
    });
}

pub(crate) fn pane(fighter: Handle<Fighter>, seat: usize) -> View {
    let rig = Rig::default()
        .with_dead_zone(vec2(40.0, 30.0))
        .with_look_ahead(0.25)
        .with_smoothing(0.1)
        .with_limits(level::WORLD.inflated(160.0))
        .with_scaling(Scaling::SameArea(PANE_SPAN));
    let view = View::default().following(fighter).with_rig(rig).with_player(seat).with_layers(!map::LAYER);
    view.with_background(style::VOID).with_hud(move |scene, list| hud::draw(scene, fighter, list))
}
