//! One battle, from the first wave to the last.

use fanlight::{
    Reply,
    d3::*,
    prelude::*,
    ui::{PauseMenu, Reconnect},
};
use serde::{Deserialize, Serialize};

use super::outcome::{Next, Outcome};
use crate::{
    bots, fort,
    hero::Hero,
    land, panes,
    siege::{Siege, Stage},
    style::{self, SEATS},
};

/// The seconds between the end of a battle and its outcome screen.
const AFTERMATH: f32 = 2.5;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Battle {
    /// The fewest heroes that there are. Bots fill the places that people do not take.
    heroes: usize,
    waves: u32,
    /// Whether the battle began with only bots. They then have views, and the battle goes on without people.
    is_exhibition: bool,
}

impl Battle {
    pub(crate) fn new(heroes: usize, waves: u32) -> Self {
        Self { heroes: heroes.min(SEATS), waves, is_exhibition: false }
    }

    fn add_bots(&self, game: &mut Game3d) {
        for _ in game.players.iter().count()..self.heroes {
            game.players.add_bot();
        }
    }
}

/// Gives a newcomer a hero, and a view unless the newcomer is a bot among people.
pub(crate) fn welcome(game: &mut Game3d, seat: usize) {
    let Some(hero) = Hero::spawn(&mut game.scene, seat) else { return };
    game.destroy_on_leave(seat, hero);

    let is_exhibition = game.state::<Battle>().is_some_and(|it| it.is_exhibition);
    if is_exhibition || !game.players.get(seat).is_bot() {
        panes::welcome(game, hero, seat);
    }
}

impl State<Space3d> for Battle {
    fn enter(&mut self, game: &mut Game3d) -> GameResult {
        self.is_exhibition = game.players.people().next().is_none();

        game.scene.resources.insert(Siege::new(self.waves));
        land::build(&mut game.scene);
        fort::build(&mut game.scene);
        fort::bake_paths(&mut game.scene)?;
        panes::arrange(game);
        game.add_step(Phase::Input, bots::drive_all);
        Reconnect::watch(game);

        game.open_seats(SEATS);
        game.on_join(welcome);
        self.add_bots(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game3d) {
        let is_deserted = game.players.people().next().is_none();
        if is_deserted && (!self.is_exhibition || game.scene.keyboard().pressed(Key::Escape)) {
            return game.fading(style::NIGHT, 0.5).pop_state();
        }

        self.add_bots(game);
        Siege::step(&mut game.scene);

        if let Siege { stage: Stage::Won | Stage::Lost, seconds: AFTERMATH.., .. } = game.scene.resource() {
            game.window.cursor = Default::default();
            game.push_state(Outcome::new(&game.scene));
        } else if game.players.who_pressed(Button::PAUSE).is_some() {
            game.window.cursor = Default::default();
            let menu = PauseMenu::new().with_item("Start again", Next::Again);
            game.push_state(menu.with_item("Back to the title", Next::Title).with_drop_out());
        }
    }

    fn resume(&mut self, game: &mut Game3d, mut reply: Reply) {
        match reply.take() {
            Some(Next::Again) => game.fading(style::NIGHT, 0.5).replace_state(*self),
            Some(Next::Title) => game.fading(style::NIGHT, 0.5).pop_state(),
            None => {}
        }
    }

    fn exit(&mut self, game: &mut Game3d) {
        let Siege { stage, wave, waves, felled, .. } = *game.scene.resource();
        let verdict = if matches!(stage, Stage::Won | Stage::Lost) {
            format!("{stage:?}")
        } else {
            "Unfinished".into()
        };
        println!("{verdict} in wave {wave} of {waves}, with {} raiders felled", felled.iter().sum::<u32>());
    }
}
