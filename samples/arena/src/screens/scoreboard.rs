//! The scoreboard that is shown after a round.

use fanlight::{
    prelude::*,
    ui::{Menu, Reconnect, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    referee::{Referee, Score},
    style::{self, NAMES},
};

/// Ticks for which the buttons do nothing at first, since people are still hammering their controls.
const INPUT_DELAY: u32 = 45;
/// Ticks after which the scoreboard closes by itself, if there are no people to choose.
const TIMEOUT: u32 = 240;

/// The choice that the scoreboard or the pause menu returns to the round.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Next {
    Round,
    Rematch,
    Title,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Scoreboard {
    menu: Menu<Next>,
    table: Widget<Next>,
    /// The choice of the first button.
    onward: Next,
    /// The choice that is made if there are no people.
    unattended: Next,
    ticks: u32,
}

impl Scoreboard {
    /// Creates the scoreboard for the round in `scene`.
    pub(super) fn new(scene: &Scene, is_exhibition: bool) -> Self {
        let referee: &Referee = scene.resource();
        let ranking = referee.ranking(scene);
        let best = referee.champion().or(ranking.first().copied()).unwrap_or_default();
        let (headline, onward) = match referee.champion() {
            Some(_) => (format!("{} is the champion!", NAMES[best]), Next::Rematch),
            None => (format!("{} takes round {}", NAMES[best], referee.round), Next::Round),
        };

        let line = |cells: [&str; 4], color| {
            let cell = |(text, side)| {
                Widget::label(text).with_color(color).with_min_size(vec2(72.0, 0.0)).anchored(vec2(side, 0.5))
            };
            Widget::row(cells.into_iter().zip([0.0, 1.0, 1.0, 1.0]).map(cell))
        };
        let row = |seat: usize| {
            let Score { knockouts, falls, rounds } = referee.scores[seat];
            let pips: String =
                (0..referee.settings.rounds).map(|it| if it < rounds { '●' } else { '○' }).collect();
            line([NAMES[seat], &knockouts.to_string(), &falls.to_string(), &pips], scene.player(seat).color())
        };

        let heading = line(["", "knockouts", "falls", "rounds"], style::FAINT);
        let table = Widget::column([
            Widget::label(headline).with_text_scale(1.7).with_color(scene.player(best).color()),
            Widget::column([heading].into_iter().chain(ranking.into_iter().map(row))).with_gap(3.0),
        ]);

        let menu = Menu::for_everyone().with_backdrop(style::theme().backdrop);
        let unattended = if is_exhibition { onward } else { Next::Title };
        Self { menu, table: table.with_gap(12.0), onward, unattended, ticks: 0 }
    }
}

impl State for Scoreboard {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        Reconnect::watch(game);
        self.step(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        self.ticks += 1;

        let onward = if self.onward == Next::Round { "Next round" } else { "Rematch" };
        let choices = [(self.onward, onward), (Next::Title, "Back to the title")];
        let buttons = Widget::row(choices.map(|(next, text)| Widget::button(next, text)));
        let responses =
            self.menu.show(game, Widget::column([self.table.clone(), buttons]).with_gap(12.0).in_panel());

        let chosen = responses.first().map(|response| response.id).filter(|_| self.ticks > INPUT_DELAY);
        let has_timed_out = self.ticks > TIMEOUT && game.players.people().next().is_none();
        if let Some(next) = chosen.or(has_timed_out.then_some(self.unattended)) {
            game.pop_state_with(next);
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
