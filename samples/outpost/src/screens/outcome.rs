//! The result of a battle, and the offer of another.

use fanlight::{
    Player,
    d3::*,
    prelude::*,
    ui::{Menu, Reconnect, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    siege::{Siege, Stage},
    style,
};

/// Ticks for which the buttons do nothing at first, since people are still hammering their controls.
const INPUT_DELAY: u32 = 45;
/// Ticks after which another battle starts, if there are no people to choose.
const TIMEOUT: u32 = 300;

/// The choice that the outcome screen or the pause menu returns to the battle.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Next {
    Again,
    Title,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Outcome {
    menu: Menu<Next>,
    panel: Widget<Next>,
    ticks: u32,
}

impl Outcome {
    pub(super) fn new(scene: &Scene3d) -> Self {
        let Siege { stage, wave, felled, .. } = *scene.resource();
        let headline = match stage {
            Stage::Won => Widget::label("The fort holds!").with_color(style::GLOW),
            _ => Widget::label(format!("Overrun in wave {wave}")).with_color(style::DANGER),
        };
        let tally = |player: Player| {
            Widget::label(format!("{} felled {}", player.name(), felled[player.seat()]))
                .with_color(player.color())
        };

        let panel = Widget::column([
            headline.with_text_scale(2.0),
            Widget::column(scene.players().iter().map(tally)).with_gap(3.0),
            Widget::row([
                Widget::button(Next::Again, "Play again"),
                Widget::button(Next::Title, "Back to the title"),
            ]),
        ]);
        let menu = Menu::for_everyone().with_backdrop(style::theme().backdrop);
        Self { menu, panel: panel.with_gap(12.0).in_panel(), ticks: 0 }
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
        let chosen = self.menu.show(game, self.panel.clone()).first().map(|response| response.id);
        let has_timed_out = self.ticks > TIMEOUT && game.players.people().next().is_none();
        if let Some(next) =
            chosen.filter(|_| self.ticks > INPUT_DELAY).or(has_timed_out.then_some(Next::Again))
        {
            game.pop_state_with(next);
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
