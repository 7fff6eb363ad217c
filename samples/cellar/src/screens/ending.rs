//! The screen over a delve that has been won or lost.

use fanlight::{
    prelude::*,
    ui::{Menu, Widget},
};
use serde::{Deserialize, Serialize};

use crate::{
    art::{Art, DARK, GOLD},
    quest::{Quest, Stage},
    world::Hero,
};

/// Seconds before the buttons work, so that a press from the game chooses nothing.
const PAUSE: f64 = 1.0;
/// Seconds after which a party of bots starts again.
const BOTS_WAIT: f64 = 5.0;

/// The party's choice after a delve, which the ending returns as its reply.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Choice {
    Again,
    Leave,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    menu: Menu<Choice>,
}

impl Ending {
    pub(super) fn new() -> Self {
        Self { menu: Menu::for_everyone().with_backdrop(DARK.faded(0.7)) }
    }

    fn widget(game: &Game) -> Widget<Choice> {
        let (art, words) = (game.scene.resource::<Art>(), game.translator());
        let mut heroes =
            Vec::from_iter(game.scenes_below().flat_map(Scene::iter::<Hero>).map(|(_, hero)| hero));
        heroes.sort_by_key(|hero| hero.seat);

        let card = |hero: &Hero| {
            let player = game.players.get(hero.seat);
            Widget::column([
                Widget::sprite(art.frame(hero.class.picture)).with_min_size(Vec2::splat(48.0)),
                Widget::label(player.name()).with_color(player.color()),
                Widget::label(words.text_with("slain", [("count", hero.slain)])).with_text_scale(0.85),
            ])
        };
        let verdict = if game.resource::<Quest>().stage == Stage::Won { "won" } else { "lost" };
        let buttons = [(Choice::Again, "again"), (Choice::Leave, "leave")]
            .map(|(id, text)| Widget::button(id, words.text(text)));

        let rows = [
            Widget::label(words.text(verdict)).with_color(GOLD).with_text_scale(1.8),
            Widget::row(heroes.into_iter().map(card)).with_gap(16.0),
            Widget::row(buttons).disabled_if(game.scene.time() < PAUSE),
        ];
        Widget::column(rows).with_gap(14.0).in_panel()
    }
}

impl State for Ending {
    fn enter(&mut self, game: &mut Game) -> GameResult {
        self.step(game);
        Ok(())
    }

    fn step(&mut self, game: &mut Game) {
        let chosen = self.menu.show(game, Self::widget(game)).first().map(|response| response.id);
        let is_unattended = game.players.people().next().is_none() && game.scene.time() > BOTS_WAIT;
        if let Some(choice) = chosen.or(is_unattended.then_some(Choice::Again)) {
            game.fading(DARK, 0.5).pop_state_with(choice);
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
