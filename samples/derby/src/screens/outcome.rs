//! The result of a match, and the offer of another.

use fanlight::{
    Player,
    d3::*,
    prelude::*,
    ui::{Menu, Reconnect, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{referee::Referee, style, teams::Team};

/// Ticks for which the buttons do nothing at first, since people are still hammering their controls.
const INPUT_DELAY: u32 = 45;
/// Ticks after which the screen closes by itself, if there are no people to choose.
const TIMEOUT: u32 = 300;

/// The choice that the outcome screen or the pause menu returns to the match.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Next {
    Rematch,
    Title,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    menu: Menu<Next>,
    panel: Widget<Next>,
    /// The choice that is made if there are no people.
    unattended: Next,
    ticks: u32,
}

impl Outcome {
    pub(super) fn new(scene: &Scene3d, winner: Team, is_exhibition: bool) -> Self {
        let Referee { goals: [ember, tide], scorers, .. } = *scene.resource();

        let row =
            |player: Player| {
                let goals = scorers[player.seat()];
                let tally = format!("{goals} {}", if goals == 1 { "goal" } else { "goals" });
                let cells = [(player.name(), 0.0), (&tally, 1.0)];
                Widget::row(cells.map(|(text, side)| {
                    Widget::label(text).with_color(player.color()).anchored(vec2(side, 0.5))
                }))
            };
        let panel = Widget::column([
            Widget::label(format!("{winner:?} wins!")).with_text_scale(2.2).with_color(winner.color()),
            Widget::label(format!("Ember {ember} - {tide} Tide")).with_text_scale(1.3),
            Widget::column(scene.players().iter().map(row)).with_gap(3.0),
            Widget::row([
                Widget::button(Next::Rematch, "Rematch"),
                Widget::button(Next::Title, "Back to the title"),
            ]),
        ]);

        let menu = Menu::for_everyone().with_backdrop(style::theme().backdrop);
        let unattended = if is_exhibition { Next::Rematch } else { Next::Title };
        Self { menu, panel: panel.with_gap(12.0).in_panel(), unattended, ticks: 0 }
    }
}

impl State<Space3d> for Outcome {
    fn enter(&mut self, game: &mut Game3d) -> GameResult {
        Reconnect::watch(game);
        self.step(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game3d) {
        self.ticks += 1;
        let chosen = self
            .menu
            .show(game, self.panel.clone())
            .first()
            .map(|response| response.id)
            .filter(|_| self.ticks > INPUT_DELAY);

        let has_timed_out = self.ticks > TIMEOUT && game.players.people().next().is_none();
        if let Some(next) = chosen.or(has_timed_out.then_some(self.unattended)) {
            game.pop_state_with(next);
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
