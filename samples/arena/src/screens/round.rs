//! One round, from the countdown to the scoreboard.

use fanlight::{
    Reply,
    prelude::*,
    ui::{PauseMenu, Reconnect},
};
use serde::{Deserialize, Serialize};

use super::scoreboard::{Next, Scoreboard};
use crate::{
    bots,
    fighter::Fighter,
    panes,
    referee::{Referee, Score, Stage},
    settings::{SEATS, Settings, Site},
    site, style,
};

/// The time scale just after a round is won.
const SLOW_MOTION: f32 = 0.3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Round {
    settings: Settings,
    /// The number of the round, counted from 1.
    number: usize,
    /// The number of rounds that each seat had won before this one.
    wins: [u32; SEATS],
    /// Whether the round began with only bots. They then have panes, and the round goes on without people.
    is_exhibition: bool,
}

impl Round {
    pub(crate) fn first(settings: Settings) -> Self {
        Self { settings, number: 1, wins: [0; SEATS], is_exhibition: false }
    }

    fn site(&self) -> Site {
        self.settings.site.unwrap_or(Site::ALL[(self.number - 1) % Site::ALL.len()])
    }

    /// Adds bots in place of people who leave, and removes the lowest-ranked bot when a person joins.
    fn balance_bots(&self, game: &mut Game) {
        let present = game.players.iter().count();
        let wanted = self.settings.fighters.min(SEATS);
        for _ in present..wanted {
            game.players.add_bot();
        }

        if present > wanted {
            let ranking = game.scene.resource::<Referee>().ranking(&game.scene);
            let last = ranking.into_iter().rfind(|&seat| game.players.get(seat).is_bot());
            if let Some(seat) = last {
                game.players.leave(seat);
            }
        }

        style::name_players(&mut game.players);
    }
}

/// Gives a newcomer a fighter, and a pane unless the newcomer is a bot among people.
pub(crate) fn welcome(game: &mut Game, seat: usize) {
    let fighter = match Fighter::spawn(game, seat) {
        Ok(fighter) => fighter,
        Err(cause) => return game.fail(format!("prefabs/fighter.ron lacks a part: {cause}")),
    };
    game.destroy_on_leave(seat, fighter);

    let is_exhibition = game.state::<Round>().is_some_and(|round| round.is_exhibition);
    panes::welcome(game, fighter, seat, is_exhibition || !game.players.get(seat).is_bot());
    panes::place_minimaps(game);
}

pub(crate) fn bid_farewell(game: &mut Game, _seat: usize) {
    panes::place_minimaps(game);
}

impl State for Round {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        self.is_exhibition = game.players.people().next().is_none();
        let settings = self.settings;

        game.scene.resources.insert(Referee::new(settings, self.number, self.wins));
        site::build(game, self.site());
        panes::arrange(game, settings.split);
        bots::drive_all(game, settings.skill);
        game.add_step(Phase::Step, Fighter::respawn_due);
        Reconnect::watch(game);

        game.open_seats(SEATS);
        game.on_join(welcome);
        game.on_leave(bid_farewell);

        self.balance_bots(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let is_deserted = game.players.people().next().is_none();
        if is_deserted && (!self.is_exhibition || game.scene.keyboard().pressed(Key::Escape)) {
            return game.fading(style::VOID, 0.5).pop_state();
        }

        Referee::step(&mut game.scene);
        if let Stage::Won(_) = game.scene.resource::<Referee>().stage {
            game.open_seats(0);
        } else {
            self.balance_bots(game);
        }

        match *game.scene.resource() {
            Referee { stage: Stage::Won(_), seconds: ..Referee::SECONDS_AFTER_WIN, .. } => {
                game.set_time_scale(SLOW_MOTION)
            }
            Referee { stage: Stage::Won(_), .. } => {
                game.push_state(Scoreboard::new(&game.scene, self.is_exhibition))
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

    fn resume(&mut self, game: &mut Game, mut reply: Reply) {
        let Some(next) = reply.take() else { return };
        let wins = game.scene.resource::<Referee>().scores.map(|score| score.rounds);

        game.fading(style::VOID, 0.5);
        match next {
            Next::Round => game.replace_state(Self { number: self.number + 1, wins, ..*self }),
            Next::Rematch => game.replace_state(Self::first(self.settings)),
            Next::Title => game.pop_state(),
        }
    }

    fn exit(&mut self, game: &mut Game) {
        let referee: &Referee = game.scene.resource();
        let line = |seat: usize| {
            let Score { knockouts, falls, rounds } = referee.scores[seat];
            let verdict = if referee.champion() == Some(seat) { ", the champion" } else { "" };
            format!(
                "{}: {knockouts} knockouts, {falls} falls, {rounds} rounds{verdict}\n",
                style::NAMES[seat]
            )
        };
        let lines: String = referee.ranking(&game.scene).into_iter().map(line).collect();
        let report = format!("Round {}, {:?}\n{lines}", self.number, self.site());
        game.when_confirmed(move || print!("{report}"));
    }
}
