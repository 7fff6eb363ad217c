//! The match: who plays, and who has won.

use fanlight::{
    prelude::*,
    ui::{PauseMenu, Reconnect},
};

use crate::{bot, bullet::Bullet, controls::FIRE, fighter::Fighter, level, map, medkit, panes, style};

pub(crate) const SEATS: usize = 4;
pub(crate) const KNOCKOUTS_TO_WIN: u32 = 5;
const SECONDS_BETWEEN_ROUNDS: f32 = 4.0;

/// The resource that says how the match stands.
pub(crate) enum Round {
    Playing,
    Won { seat: usize, seconds_left: f32 },
}

pub(crate) struct Match {
    /// Bots make the number of fighters up to this.
    fighters: usize,
    is_dynamic: bool,
    /// With no people at the start, bots get panes and the match never ends for want of people.
    is_exhibition: bool,
}

impl Match {
    pub(crate) fn new(fighters: usize, is_dynamic: bool) -> Self {
        Self { fighters: fighters.min(SEATS), is_dynamic, is_exhibition: false }
    }

    fn add_bots(&self, game: &mut Game) {
        while game.players.iter().count() < self.fighters {
            game.players.add_bot();
            style::name_players(&mut game.players);
        }
    }
}

impl State for Match {
    fn enter(&mut self, game: &mut Game) {
        self.is_exhibition = game.players.people().next().is_none();
        level::build(&mut game.scene);
        medkit::scatter(&mut game.scene);
        game.scene.resources.insert(Round::Playing);
        panes::arrange(game, self.is_dynamic);
        bot::drive_all(game);
        Reconnect::watch(game);

        let is_exhibition = self.is_exhibition;
        game.open_seats(SEATS);
        game.on_join(move |game, seat| {
            let fighter = game.scene.spawn_at(level::HOMES[seat], Fighter::new(seat));
            map::mark(&mut game.scene, fighter, seat);
            if is_exhibition || !game.players.get(seat).is_bot() {
                game.views.push(panes::pane(fighter, seat));
            }
        });
        game.on_leave(|game, seat| {
            let fighter = game.scene.iter::<Fighter>().find(|(_, fighter)| fighter.seat == seat);
            fighter.map(|(handle, _)| handle).map(|fighter| game.scene.destroy(fighter));
        });
        style::name_players(&mut game.players);
        self.add_bots(game);
    }

    fn step(&mut self, game: &mut Game) {
        let has_people = game.players.people().next().is_some();
        if game.players.who_pressed(Button::PAUSE).is_some() {
            game.push_state(PauseMenu::new());
        } else if !has_people && (!self.is_exhibition || game.scene.keyboard().pressed(Key::Escape)) {
            game.pop_state().with_fade(style::VOID, 0.5);
            return;
        }
        self.add_bots(game);
        fire(&mut game.scene);
        referee(&mut game.scene);
    }

    fn exit(&mut self, game: &mut Game) {
        for (_, Fighter { seat, knockouts, shots, walked, .. }) in game.scene.iter::<Fighter>() {
            println!(
                "{}: {knockouts} knockouts, {shots} shots, {walked:.0} units walked",
                style::NAMES[*seat]
            );
        }
        (0..SEATS).for_each(|seat| _ = game.players.leave(seat));
    }
}

fn fire(scene: &mut Scene) {
    let is_on = matches!(scene.resource(), Round::Playing);
    let firing =
        scene.iter::<Fighter>().filter(|(_, fighter)| is_on && scene.player(fighter.seat).is_down(FIRE));
    for fighter in Vec::from_iter(firing.map(|(handle, _)| handle)) {
        Bullet::fire(scene, fighter);
    }
}

fn referee(scene: &mut Scene) {
    *scene.resource_mut() = match *scene.resource() {
        Round::Playing => {
            let winner = scene.iter::<Fighter>().find(|(_, fighter)| fighter.knockouts >= KNOCKOUTS_TO_WIN);
            let Some((_, winner)) = winner else { return };
            Round::Won { seat: winner.seat, seconds_left: SECONDS_BETWEEN_ROUNDS }
        }
        Round::Won { seat, seconds_left } if seconds_left > 0.0 => {
            Round::Won { seat, seconds_left: seconds_left - scene.dt() }
        }
        Round::Won { .. } => {
            scene.iter_mut::<Fighter>().for_each(|(_, fighter)| fighter.restart());
            Round::Playing
        }
    };
}
