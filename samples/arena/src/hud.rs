//! What is drawn over the panes. It reads the scene and keeps nothing.

use fanlight::{
    prelude::*,
    ui::{Theme, Widget},
};

use crate::{
    controls::{FIRE, MOVE},
    fighter::Fighter,
    rules::{KNOCKOUTS_TO_WIN, Round},
    style,
};

/// The controls are spelled out until a fighter has walked this far and fired.
const LEARNING_DISTANCE: f32 = 300.0;

pub(crate) fn draw(scene: &Scene, fighter: Handle<Fighter>, list: &mut DrawList) {
    let Some(fighter) = scene.get(fighter) else { return };
    let (player, mut theme) = (scene.player(fighter.seat), Theme::default());
    // It keeps to the window's size, and so stays as large when others join.
    theme.design_size *= 1.7 * list.view().share.size();

    let score = "●".repeat(fighter.knockouts.min(KNOCKOUTS_TO_WIN) as usize)
        + &"○".repeat(KNOCKOUTS_TO_WIN.saturating_sub(fighter.knockouts) as usize);
    let mut rows = vec![
        Widget::row([
            Widget::label(player.name()).with_color(player.color()).anchored(vec2(0.0, 0.5)),
            Widget::label(score).anchored(vec2(1.0, 0.5)),
        ]),
        Widget::bar(fighter.health()).with_color(player.color()).with_size(vec2(130.0, 7.0)),
    ];
    let is_learning = !player.is_bot() && (fighter.walked < LEARNING_DISTANCE || fighter.shots == 0);
    let note = if fighter.is_standing() {
        is_learning.then(|| format!("{} to move\n{} to fire", player.prompt(MOVE), player.prompt(FIRE)))
    } else {
        Some(format!("Back in {:.0}", fighter.out_for.ceil()))
    };
    rows.extend(note.map(|note| Widget::label(note).with_text_scale(0.85).anchored(Vec2::ZERO)));

    // In the corner that is furthest from the other panes.
    let corner = list.view().share.center().map(|side| f32::from(side > 0.51));
    Widget::column(rows).in_panel().anchored(corner).draw(list, &theme);
}

pub(crate) fn draw_banner(scene: &Scene, list: &mut DrawList) {
    if let Round::Won { seat, .. } = *scene.resource() {
        let winner = scene.player(seat);
        let banner = Widget::label(format!("{} wins!", style::NAMES[seat]))
            .with_text_scale(2.4)
            .with_color(winner.color());
        banner.in_panel().with_color(winner.color()).anchored(vec2(0.5, 0.2)).draw(list, &Theme::default());
    }
}
