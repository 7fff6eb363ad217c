//! The HUD over one player's pane. It reads the scene and keeps no state.

use fanlight::{Player, prelude::*};

use super::minimap::Minimaps;
use crate::{
    combat::Mine,
    controls::{DASH, FIRE, MINE, MOVE},
    fighter::{FULL_HEALTH, Fighter, SECONDS_BETWEEN_DASHES},
    referee::{Referee, Stage},
    style,
};

/// The size of the status card, in pixels of a window that is 720 high.
const CARD: Vec2 = vec2(216.0, 72.0);
const MARGIN: f32 = 10.0;

pub(crate) fn draw(scene: &Scene, list: &mut DrawList) {
    let seat = list.view().player;
    let Some((_, fighter)) = scene.iter::<Fighter>().find(|(_, it)| Some(it.seat) == seat) else { return };
    let size = list.view().size.as_vec2();
    let share = list.view().share;
    let referee = scene.resource::<Referee>();

    // The card shrinks with its pane, but more slowly, so that it stays readable.
    let scale =
        (size / share.size()).min_element() / 720.0 * share.size().element_product().powf(0.24) * 1.25;

    // The card goes in the corner furthest from the other panes, or bottom left if each pane has a minimap.
    let corner = if scene.resource::<Minimaps>().is_one_each {
        vec2(0.0, 1.0)
    } else {
        share.center().map(|it| f32::from(it > 0.51))
    };

    list.scale(Vec2::splat(scale));
    list.translate(MARGIN + (size / scale - CARD - 2.0 * MARGIN) * corner);
    draw_card(fighter, referee, list);

    let player = scene.player(fighter.seat);
    if referee.stage == Stage::Countdown && !player.is_bot() {
        list.translate(Vec2::Y * if corner.y == 0.0 { CARD.y + 4.0 } else { -CARD.y - 8.0 });
        draw_controls(player, list);
    }
}

/// Draws a line of text. `anchor` is 0 to align it left, 0.5 to center it and 1 to align it right.
fn text(list: &mut DrawList, words: &str, at: Vec2, anchor: f32, size: f32, color: Color) {
    list.text_with(words, at, &TextStyle::new(size, color).with_anchor(vec2(anchor, 0.5)));
}

fn draw_card(fighter: &Fighter, referee: &Referee, list: &mut DrawList) {
    let Fighter { seat, color, weapon, timers, .. } = fighter;
    let card = Rect::from_min_size(Vec2::ZERO, CARD);
    let right = CARD.x - 12.0;
    list.rounded_rect(card, 9.0, style::GLASS.lerp(style::DANGER, timers.hurt * 1.5));
    list.rounded_rect(card, 9.0, Paint::outline(1.5, *color));

    text(list, style::NAMES[*seat], vec2(12.0, 16.0), 0.0, 17.0, *color);
    let score = format!("{}/{}", referee.scores[*seat].knockouts, referee.settings.knockouts);
    text(list, &score, vec2(right, 16.0), 1.0, 17.0, style::TEXT);

    if !fighter.is_standing() {
        text(list, "Knocked out", vec2(CARD.x / 2.0, 47.0), 0.5, 17.0, style::TEXT);
        return;
    }

    let dash = 1.0 - timers.next_dash / SECONDS_BETWEEN_DASHES;
    style::bar(list, Rect::new(12.0, 29.0, right - 12.0, 9.0), fighter.health / FULL_HEALTH, *color);
    style::bar(
        list,
        Rect::new(12.0, 41.0, right - 12.0, 3.0),
        dash,
        if dash == 1.0 { style::TEXT } else { style::FAINT },
    );

    let ammo = fighter.ammo.map_or(String::new(), |ammo| format!(" {ammo}"));
    text(list, &format!("{}{ammo}", weapon.name), vec2(12.0, 57.0), 0.0, 15.0, weapon.color);
    for index in 0..fighter.mines {
        Mine::draw_at(list, vec2(right - 8.0 - 20.0 * index as f32, 57.0), 9.0, *color);
    }
}

fn draw_controls(player: Player, list: &mut DrawList) {
    list.rounded_rect(Rect::from_min_size(Vec2::ZERO, CARD + Vec2::Y * 4.0), 9.0, style::GLASS);

    let buttons = [FIRE, DASH, MINE].map(|button| (button.name(), player.glyph(button)));
    let lettering = TextStyle::new(13.0, style::TEXT).with_anchor(vec2(1.0, 0.5));
    for (index, (action, glyph)) in [(MOVE.name(), player.glyph(MOVE))].into_iter().chain(buttons).enumerate()
    {
        let y = 13.0 + 16.5 * index as f32;
        text(list, action, vec2(12.0, y), 0.0, 14.0, style::FAINT);
        list.rich_text(&glyph.into(), vec2(CARD.x - 12.0, y), &lettering);
    }
}
