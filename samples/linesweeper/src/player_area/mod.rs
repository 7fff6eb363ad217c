//! One player's part of the scene: their well, everything around it, and the pane that shows it.
//!
//! Each object is given the number of a board. In its `tick` it reads that board from the scene's `Contest`.
//!
//! This folder may use `blocks`, `sounds`, `style` and `wallpaper`.

pub(crate) mod banner;
pub(crate) mod board_view;
mod boards;
pub(crate) mod callout;
pub(crate) mod countdown;
pub(crate) mod particle_field;
pub(crate) mod rival;
pub(crate) mod sidebar;

use fanlight::{Players, prelude::*};
use linesweeper_rules::Event;

pub(crate) use self::countdown::Countdown;
use self::{
    banner::Banner, board_view::BoardView, boards::board, callout::Callout, countdown::CountdownView,
    particle_field::ParticleField, rival::Rival, sidebar::Sidebar,
};
use crate::{
    blocks::{SIDE, WELL, cells},
    sounds::Sounds,
    style,
    wallpaper::{self, Wallpaper},
};

/// The area that a pane shows with one or two players.
const WIDE: Rect = cells(-4.6, -3.6, 19.2, 24.6);
/// The area that a pane shows with more players. The pane is then so narrow that the rivals go below the well.
const TALL: Rect = cells(-4.5, -3.8, 19.0, 35.6);

/// Returns the position of a player area. Areas are so far apart that no pane sees another player's.
fn origin(number: usize) -> Vec2 {
    vec2(number as f32 * 2.0 * wallpaper::REACH, 0.0)
}

/// Spawns every player's area, and adds a pane for each. `seats` holds the seat that plays each board, and `best` is
/// the high score.
pub(crate) fn set_up_all(game: &mut Game, seats: &[usize], best: Option<u64>) {
    let columns = |count: usize| {
        (0..count).map(|it| Rect::new(it as f32 / count as f32, 0.0, 1.0 / count as f32, 1.0)).collect()
    };
    game.layout =
        Layout::custom((1..=seats.len()).map(columns)).with_dividers(3.0, style::NIGHT).with_glide(0.3);

    for (number, &seat) in seats.iter().enumerate() {
        spawn_area(&mut game.scene, &game.players, number, seats, best);
        let shown = if seats.len() > 2 { TALL } else { WIDE };
        let view = View::new(Camera::at(origin(number) + shown.center()))
            .with_player(seat)
            .with_background(style::NIGHT);
        game.views.push(view.with_rig(Rig::default().with_scaling(Scaling::AtLeast(shown.size()))));
    }
}

/// Spawns the objects of the area for board `number`.
fn spawn_area(
    scene: &mut Scene,
    players: &Players,
    number: usize,
    seats: &[usize],
    best: Option<u64>,
) -> Option<()> {
    let area = scene.spawn_node(origin(number));
    let player = players.get(seats[number]);
    let is_solo = seats.len() == 1;
    let color = if is_solo { style::VIOLET } else { player.color() };
    let heading = match best.filter(|_| is_solo) {
        Some(best) => format!("Best {best}"),
        None => player.name().into(),
    };

    scene.spawn_under(area, WELL.center(), Wallpaper::new(color, number as u64))?;
    let own = board(scene, number).clone();
    scene.attach(area, Sidebar::new(number, own.clone(), heading, color))?;
    scene.attach(area, BoardView::new(number, own, color))?;
    scene.attach(area, ParticleField::new(number))?;
    scene.attach(area, Callout::new(number))?;
    scene.attach(area, Banner::new(number))?;
    scene.attach(area, CountdownView::new(player))?;

    let others = seats.iter().enumerate().filter(|&(other, _)| other != number);
    for (index, (other, &seat)) in others.enumerate() {
        let (corner, scale) = match seats.len() {
            2 => (vec2(-3.85, 14.0), 0.3),
            all => (vec2(5.75 + 5.7 * (index as f32 - (all - 1) as f32 / 2.0), 22.4), 0.42),
        };
        let rival = Rival::new(other, board(scene, other).clone(), players.get(seat));
        scene.spawn_under(area, Transform::at(corner * SIDE).with_scale(Vec2::splat(scale)), rival)?;
    }
    Some(())
}

/// Plays sounds, shakes the camera and rumbles the gamepad for the events of board `number` in this tick.
pub(crate) fn give_feedback(game: &mut Game, number: usize, seat: usize) {
    let volume = if game.players.get(seat).is_bot() { 0.35 } else { 1.0 };
    for event in board(&game.scene, number).events().to_vec() {
        if let Some(sound) = game.scene.resource::<Sounds>().of(&event) {
            game.scene.play(&sound.with_volume(volume));
        }

        let (strength, seconds) = match event {
            Event::Locked(_, clear, _) if clear.attack >= 4 => (0.4, 0.25),
            Event::Raised(lines) => (0.2 + 0.1 * lines.min(6) as f32, 0.3),
            Event::ToppedOut => (1.0, 0.6),
            _ => continue,
        };

        game.scene.rumble(seat, strength, seconds);
        let theirs = game.views.iter_mut().filter(|view| view.player == Some(seat));
        for view in theirs {
            view.rig.shake(strength * 16.0, seconds);
        }
    }
}
