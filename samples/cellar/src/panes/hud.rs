//! The HUDs: each player's own, and the party's.

use fanlight::{prelude::*, ui::Widget};

use super::sized_for;
use crate::{
    art::{Art, DARK, GOLD, Picture},
    controls::USE,
    quest::{Quest, SaveFailure},
    world::{Feature, Hero, Notice},
};

/// Draws a player's name and hearts, and a prompt for what the hero can use.
pub(crate) fn draw(scene: &Scene, list: &mut DrawList) {
    let Some(seat) = list.view().player else { return };
    let Some((handle, hero)) = scene.iter::<Hero>().find(|(_, hero)| hero.seat == seat) else { return };
    let (art, player) = (scene.resource::<Art>(), scene.player(seat));
    let mut theme = sized_for(&art.theme, list);
    (theme.padding, theme.gap, theme.text_size) = (5.0, 1.0, 9.0);

    let heart = |index| {
        art.icon(Picture::Heart).with_color(if index < hero.hearts { Color::WHITE } else { DARK.faded(0.9) })
    };
    let name = Span::text(player.name()).with_color(player.color());
    let status = (0..hero.class.hearts).map(heart).fold(RichText::from(name).with(" "), RichText::with);
    // The card goes in the corner that is furthest from the other players' panes.
    let corner = list.view().share.center().map(|it| f32::from(it > 0.51));
    Widget::rich_text(status).in_panel().anchored(corner).draw(list, &theme);

    let feature = scene.node(handle).and_then(|node| Feature::near(scene, node.world_position()));
    let prompt = feature.filter(|_| !player.is_bot() && !hero.is_busy).map(|(_, feature)| {
        let message = match feature {
            Feature::Keeper => "talk",
            Feature::Chest(_) | Feature::Gate => "open",
            Feature::Stairs if scene.named("keeper").is_some() => "go-down",
            Feature::Stairs => "go-up",
        };
        scene.translator().rich_text(message, [("button", player.glyph(USE))])
    });
    let words = scene.translator();
    let notice = (hero.notice.1 > 0.0).then(|| match hero.notice.0 {
        Notice::Locked => words.rich_text("locked", [("icon", art.icon(Picture::Key))]),
        Notice::Found(item) => words.rich_text(
            "found",
            [("icon", art.icon(item.picture())), ("item", words.text(item.name()).into())],
        ),
    });
    if let Some(line) = notice.or(prompt) {
        let failure = scene
            .resources
            .get::<SaveFailure>()
            .map(|_| Widget::label(words.text("save-failed")).with_color(GOLD));
        Widget::column([Widget::rich_text(line)].into_iter().chain(failure))
            .in_panel()
            .anchored(vec2(0.5, 0.78))
            .draw(list, &theme);
    }
}

/// Draws the party's next task and its lives.
pub(crate) fn draw_quest(scene: &Scene, list: &mut DrawList) {
    let (Quest { stage, lives }, words) = (*scene.resource(), scene.translator());
    let mut theme = scene.resource::<Art>().theme.clone();
    (theme.padding, theme.text_size) = (5.0, 9.0);

    let lives = Span::text(words.text_with("lives", [("count", lives)])).with_color(GOLD);
    let line = RichText::from(words.text(stage.message())).with("  ·  ").with(lives);
    Widget::rich_text(line).in_panel().anchored(vec2(0.5, 0.0)).draw(list, &theme);
}
