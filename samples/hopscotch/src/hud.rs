//! The scores, and who has won.

use fanlight::{
    prelude::*,
    ui::{Theme, Widget},
};

use crate::hopper::Hopper;

pub(crate) fn draw(scene: &Scene, list: &mut DrawList) {
    let mut theme = Theme::default();
    theme.padding = 5.0;
    let hoppers = || scene.iter::<Hopper>().map(|(_, hopper)| hopper);
    for Hopper { seat, color, coins, .. } in hoppers() {
        let score = Widget::label(format!("{}: {coins}", scene.player(*seat).name())).with_color(*color);
        score.in_panel().anchored(vec2(*seat as f32, 0.0)).draw(list, &theme);
    }

    // The level has an odd number of coins, so there is no draw.
    let news = match (scene.tagged("Coin").len(), hoppers().max_by_key(|hopper| hopper.coins)) {
        (0, Some(winner)) => format!("{} wins!", scene.player(winner.seat).name()),
        (left, _) => format!("Coins left: {left}"),
    };
    Widget::label(news).in_panel().anchored(vec2(0.5, 0.0)).draw(list, &theme);
}
