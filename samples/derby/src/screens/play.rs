//! One match, from the first kickoff to the final whistle.

use fanlight::{
    Reply,
    d3::*,
    prelude::*,
    ui::{PauseMenu, Reconnect},
};
use serde::{Deserialize, Serialize};

use super::outcome::{Next, Outcome};
use crate::{
    ball::Ball,
    bots, car, highlights, match_flow, panes, pitch,
    referee::{Referee, Stage},
    stadium, style,
    teams::{NAMES, SEATS, Team},
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    /// The number of cars. Bots fill the places that people do not take.
    cars: usize,
    /// The length of the match, in seconds.
    seconds: u32,
    /// Whether the match began with only bots. They then have panes, and the match goes on without people.
    is_exhibition: bool,
}

impl Match {
    pub(crate) fn new(cars: usize, seconds: u32) -> Self {
        Self { cars: cars.min(SEATS), seconds, is_exhibition: false }
    }

    fn add_bots(&self, game: &mut Game3d) {
        for _ in game.players.iter().count()..self.cars {
            game.players.add_bot();
        }
    }
}

/// Gives a newcomer a car, and a view unless the newcomer is a bot among people.
pub(crate) fn welcome(game: &mut Game3d, seat: usize) {
    let car = car::spawn(&mut game.scene, seat);
    game.destroy_on_leave(seat, car);

    let is_exhibition = game.state::<Match>().is_some_and(|it| it.is_exhibition);
    if is_exhibition || !game.players.get(seat).is_bot() {
        panes::welcome(game, car, seat);
    }
}

impl State<Space3d> for Match {
    fn enter(&mut self, game: &mut Game3d) -> GameResult {
        self.is_exhibition = game.players.people().next().is_none();

        game.scene.resources.insert(Referee::new(self.seconds));
        pitch::build(&mut game.scene);
        stadium::build(&mut game.scene);
        Ball::spawn(&mut game.scene);
        panes::arrange(game);
        highlights::watch(game);
        bots::drive_all(game);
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
        match_flow::step(&mut game.scene);

        match *game.scene.resource() {
            Referee { stage: Stage::Over(winner), seconds: Referee::CELEBRATION.., .. } => {
                game.push_state(Outcome::new(&game.scene, winner, self.is_exhibition));
            }
            _ if game.players.who_pressed(Button::PAUSE).is_some() => {
                game.push_state(
                    PauseMenu::new()
                        .with_item("Start again", Next::Rematch)
                        .with_item("Back to the title", Next::Title)
                        .with_drop_out(),
                );
            }
            _ => {}
        }
    }

    fn resume(&mut self, game: &mut Game3d, mut reply: Reply) {
        let Some(next) = reply.take() else { return };
        game.fading(style::NIGHT, 0.5);
        match next {
            Next::Rematch => game.replace_state(*self),
            Next::Title => game.pop_state(),
        }
    }

    fn exit(&mut self, game: &mut Game3d) {
        let Referee { goals: [ember, tide], scorers, stage, .. } = *game.scene.resource();
        let verdict =
            if let Stage::Over(winner) = stage { format!("{winner:?} wins") } else { "Unfinished".into() };
        println!("Ember {ember}, Tide {tide}. {verdict}");
        for (seat, goals) in scorers.into_iter().enumerate().filter(|(_, goals)| *goals > 0) {
            println!("{} of {:?}: {goals}", NAMES[seat], Team::of(seat));
        }
    }
}
