//! The overlay on the whole window: the clock, the scores, recent knockouts and announcements.

use fanlight::prelude::*;

use crate::{
    referee::{News, Referee, Stage},
    settings::SEATS,
    style::{self, NAMES, lettering},
};

/// The width of one fighter's score, in pixels of a window that is 720 high.
const CHIP: f32 = 30.0;
/// The width of the clock, in the same pixels.
const CLOCK: f32 = 84.0;
const SECONDS_OF_NEWS: f64 = 3.0;

pub(crate) fn draw(scene: &Scene, list: &mut DrawList) {
    let size = list.view().size.as_vec2();
    let referee = scene.resource::<Referee>();

    // From here on the window is 720 high, and x counts from its middle.
    list.translate(vec2(size.x / 2.0, 0.0));
    list.scale(Vec2::splat(size.min_element() / 720.0));

    match referee.stage {
        Stage::Countdown => draw_countdown(scene, referee, list),
        Stage::Fight => {
            if referee.seconds < 0.7 {
                announce(list, "FIGHT!", 175.0, 110.0, style::FLAME);
            } else if referee.seconds_left() == 0.0 {
                announce(list, "The next to lead wins", 120.0, 24.0, style::FLAME);
            }

            draw_scores(scene, referee, list);
            draw_news(scene, referee, list);
        }
        Stage::Won(seat) if referee.seconds < Referee::SECONDS_AFTER_WIN => {
            announce(list, &format!("{} wins!", NAMES[seat]), 200.0, 84.0, scene.player(seat).color());
        }
        Stage::Won(_) => {}
    }
}

fn announce(list: &mut DrawList, words: &str, y: f32, size: f32, color: Color) {
    list.text_with(words, vec2(0.0, y), &lettering(size, color));
}

fn draw_countdown(scene: &Scene, referee: &Referee, list: &mut DrawList) {
    let goal = referee.settings.knockouts;
    let goal = format!("First to {goal} knockout{}", if goal == 1 { "" } else { "s" });

    list.rounded_rect(Rect::new(-165.0, 24.0, 330.0, 250.0), 16.0, style::VOID.faded(0.92));
    announce(list, &format!("ROUND {}", referee.round), 60.0, 40.0, style::TEXT);
    announce(list, &goal, 100.0, 22.0, style::TEXT);
    announce(list, &referee.seconds_left().ceil().to_string(), 175.0, 120.0, style::FLAME);
    if scene.players().people().count() < SEATS {
        announce(list, "Press fire to join at any time", 250.0, 16.0, style::FAINT);
    }
}

/// Draws the clock, and then each fighter's score, best first.
fn draw_scores(scene: &Scene, referee: &Referee, list: &mut DrawList) {
    let ranking = referee.ranking(scene);
    let seconds = referee.seconds_left().ceil() as u32;
    let panel =
        Rect::from_center_size(vec2(0.0, 26.0), vec2(CLOCK + CHIP * ranking.len() as f32 + 6.0, 36.0));
    list.rounded_rect(panel, 10.0, style::VOID.faded(0.9));

    let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
    let color = if seconds <= 15 { style::DANGER } else { style::TEXT };
    list.text_with(&clock, vec2(panel.min.x + CLOCK / 2.0, 26.0), &TextStyle::new(22.0, color).centered());

    for (place, seat) in ranking.into_iter().enumerate() {
        let center = vec2(panel.min.x + CLOCK + CHIP * (place as f32 + 0.5), 26.0);
        list.rounded_rect(
            Rect::from_center_size(center, Vec2::splat(CHIP - 4.0)),
            6.0,
            scene.player(seat).color(),
        );
        let digits = TextStyle::new(18.0, style::VOID).centered();
        list.text_with(&referee.scores[seat].knockouts.to_string(), center, &digits);
    }
}

/// Draws the latest three knockouts, newest first.
fn draw_news(scene: &Scene, referee: &Referee, list: &mut DrawList) {
    let fresh = referee.news.iter().rev().take_while(|news| scene.time() - news.time < SECONDS_OF_NEWS);
    for (row, &News { by, seat, .. }) in fresh.take(3).enumerate() {
        let name = |text: &str, seat: usize| Span::text(text).with_color(scene.player(seat).color());
        let victim = name(if by == seat { "careless" } else { NAMES[seat] }, seat);
        let line = RichText::from(name(NAMES[by], by)).with(" got ").with(victim);

        // The backing keeps the names readable over lava.
        let center = vec2(0.0, 60.0 + 25.0 * row as f32);
        let lettering = TextStyle::new(16.0, style::TEXT).centered();
        let backing = Rect::from_center_size(center, vec2(line.measure(&lettering).size().x + 18.0, 23.0));
        list.rounded_rect(backing, 7.0, style::VOID.faded(0.9));
        list.rich_text(&line, center, &lettering);
    }
}
