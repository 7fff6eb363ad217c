//! The match: who plays, who drives them, and who has won.

use fanlight::prelude::*;

use crate::{bot::Bot, bullet::Bullet, controls::KEYS, fighter::Fighter, level};

pub(crate) const KNOCKOUTS_TO_WIN: u32 = 5;
const SECONDS_BETWEEN_MATCHES: f32 = 4.0;

/// The resource that says how the match stands.
pub(crate) enum Match {
    Playing,
    Won { seat: usize, seconds_left: f32 },
}

/// Seats the people and then the bots, and returns their fighters.
pub(crate) fn start_match(game: &mut Game, people: usize, bots: usize) -> Vec<Handle<Fighter>> {
    let spawn = |seat| game.scene.spawn_at(level::HOMES[seat], Fighter::new(seat, seat < people));
    let fighters: Vec<_> = (0..people + bots).map(spawn).collect();
    for (seat, &fighter) in fighters.iter().enumerate() {
        let mut bot = (seat >= people).then(|| Bot::new(seat, game.seed()));
        game.add_step(Phase::Step, move |game| {
            drive(&mut game.scene, fighter, bot.as_mut());
        });
    }
    game.scene.resources.insert(Match::Playing);
    game.add_step(Phase::Step, referee);
    game.add_step(Phase::Exit, |game| print_scores(&game.scene));
    fighters
}

fn drive(scene: &mut Scene, fighter: Handle<Fighter>, bot: Option<&mut Bot>) -> Option<()> {
    let mut intent = match bot {
        Some(bot) => bot.intent(scene, scene.node(fighter)?.position()),
        None => KEYS[scene.get(fighter)?.seat].intent(scene.keyboard()),
    };
    intent.fire &= matches!(scene.resource(), Match::Playing);
    scene.get_mut(fighter)?.intent = intent;
    Bullet::fire(scene, fighter);
    Some(())
}

fn referee(game: &mut Game) {
    if game.scene.keyboard().pressed(Key::Escape) {
        game.quit();
    }
    let scene = &mut game.scene;
    *scene.resource_mut() = match *scene.resource() {
        Match::Playing => {
            let winner = scene.iter::<Fighter>().find(|(_, fighter)| fighter.knockouts >= KNOCKOUTS_TO_WIN);
            let Some((_, winner)) = winner else { return };
            Match::Won { seat: winner.seat, seconds_left: SECONDS_BETWEEN_MATCHES }
        }
        Match::Won { seat, seconds_left } if seconds_left > 0.0 => {
            Match::Won { seat, seconds_left: seconds_left - scene.dt() }
        }
        Match::Won { .. } => {
            scene.iter_mut::<Fighter>().for_each(|(_, fighter)| fighter.restart());
            Match::Playing
        }
    };
}

fn print_scores(scene: &Scene) {
    for (_, fighter) in scene.iter::<Fighter>() {
        let Fighter { knockouts, shots, walked, .. } = fighter;
        println!("{}: {knockouts} knockouts, {shots} shots, {walked:.0} units walked", fighter.name());
    }
}
