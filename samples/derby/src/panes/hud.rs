//! The HUD over one driver's pane. It reads the scene and keeps no state.

use fanlight::{d3::*, prelude::*};

use crate::{
    car::Car,
    controls::{BOOST, DRIVE, JUMP, STEER},
    referee::{Referee, Stage},
    style::{self, lettering},
    teams::{NAMES, Team},
};

/// The shorter side of the pane for which the HUD's lengths are given, in pixels.
const SIDE: f32 = 360.0;
const MARGIN: f32 = 9.0;

pub(crate) fn draw(scene: &Scene3d, list: &mut DrawList) {
    let seat = list.view().player;
    let Some((_, car)) = scene.iter::<Car>().find(|(_, it)| Some(it.seat) == seat) else { return };
    let referee = scene.resource::<Referee>();

    // The HUD grows with its pane, but more slowly.
    let scale = (list.view().size.min_element() as f32 / SIDE).powf(0.7);
    let size = list.view().size.as_vec2() / scale;
    list.scale(Vec2::splat(scale));

    list.scoped(|list| {
        list.translate(vec2(MARGIN, size.y - MARGIN - 40.0));
        draw_score(referee, list);
    });
    list.scoped(|list| {
        list.translate(size - MARGIN - vec2(130.0, 40.0));
        draw_tank(car, list);
    });

    if let Some((text, color)) = banner(referee) {
        let swell = 1.0 + (0.2 - referee.seconds).max(0.0) * 2.0;
        let height = (1.3 * size.x / text.len() as f32).min(46.0);
        list.text_with(&text, size * vec2(0.5, 0.28), &lettering(height * swell, color));
    }

    let player = scene.player(car.seat);
    if referee.stage == Stage::Kickoff && referee.goals == [0; 2] && !player.is_bot() {
        let prompts = [player.prompt(DRIVE), player.prompt(STEER), player.prompt(JUMP), player.prompt(BOOST)];
        let text = format!(
            "Drive {}   Steer {}\nJump {}   Boost {}",
            prompts[0], prompts[1], prompts[2], prompts[3]
        );
        list.text_with(&text, vec2(size.x / 2.0, size.y - 72.0), &lettering(14.0, Color::WHITE));
    }
}

/// Returns the text and the color of the announcement to show now, if there is one.
fn banner(referee: &Referee) -> Option<(String, Color)> {
    match referee.stage {
        Stage::Kickoff => Some((format!("{}", (Referee::COUNTDOWN - referee.seconds).ceil()), Color::WHITE)),
        Stage::Play => (referee.seconds < 0.7).then(|| ("Go!".into(), style::GOLD)),
        Stage::Goal(team) => Some((format!("{team:?} scores!"), team.color())),
        Stage::Highlight(_) => None,
        Stage::Over(_) => (referee.seconds < Referee::CELEBRATION).then(|| ("Full time".into(), style::GOLD)),
    }
}

fn draw_score(referee: &Referee, list: &mut DrawList) {
    list.rounded_rect(Rect::new(0.0, 0.0, 160.0, 40.0), 8.0, style::GLASS);
    for (team, x) in Team::BOTH.into_iter().zip([20.0, 140.0]) {
        list.rounded_rect(Rect::from_center_size(vec2(x, 20.0), Vec2::splat(32.0)), 6.0, team.color());
        list.text_with(
            &referee.goals[team as usize].to_string(),
            vec2(x, 20.0),
            &lettering(22.0, Color::WHITE),
        );
    }

    let left = referee.clock.ceil() as u32;
    let is_over = matches!(referee.stage, Stage::Over(_) | Stage::Goal(_));
    let (clock, size) = if left == 0 && !is_over {
        ("Next goal\nwins".into(), 13.0)
    } else {
        (format!("{}:{:02}", left / 60, left % 60), 22.0)
    };
    list.text_with(
        &clock,
        vec2(80.0, 20.0),
        &lettering(size, if left <= 10 { style::GOLD } else { Color::WHITE }),
    );
}

fn draw_tank(car: &Car, list: &mut DrawList) {
    let gauge = Rect::new(8.0, 24.0, 114.0, 9.0);
    let color = Team::of(car.seat).color();
    list.rounded_rect(Rect::new(0.0, 0.0, 130.0, 40.0), 8.0, style::GLASS);
    list.text(NAMES[car.seat], vec2(8.0, 5.0), 13.0, color);
    list.text_with(
        "boost",
        vec2(122.0, 5.0),
        &TextStyle::new(13.0, Color::WHITE.faded(0.6)).with_anchor(Vec2::X),
    );

    list.rounded_rect(gauge, 4.0, Color::WHITE.faded(0.15));
    list.rounded_rect(Rect::from_min_size(gauge.min, gauge.size() * vec2(car.fuel, 1.0)), 4.0, style::GOLD);
}
