//! The confirmation that the pause menu shows before it quits.

use fanlight_render::glam::vec2;

use super::reconnect::Reconnect;
use crate::{
    base::error::GameResult,
    game::{GameIn, State},
    input::{devices::Key, players::Button},
    spatial::space::Space,
    ui::{
        menu::{Menu, Response},
        widget::Widget,
    },
};

/// Asks whether to end the program. Everyone's focus starts on "no".
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct QuitQuestion {
    /// Each button's id is whether that button quits.
    menu: Menu<bool>,
}

impl QuitQuestion {
    pub(super) fn new() -> Self {
        Self { menu: Menu::for_everyone() }
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<bool>> {
        let question = Widget::label(game.words("ui-quit-question"))
            .with_text_scale(1.4)
            .with_min_size(vec2(15.0, 2.8) * game.theme().text_size);
        let rows = [
            question,
            Widget::button(false, game.words("ui-do-not-quit")),
            Widget::button(true, game.words("ui-do-quit")),
        ];

        self.menu.show(game, Widget::column(rows).in_panel())
    }
}

impl<S: Space> State<S> for QuitQuestion {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        self.menu = Menu::for_everyone().with_backdrop(game.theme().backdrop);
        Reconnect::watch(game);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let responses = self.show(game);

        let backs_out = [Button::BACK, Button::PAUSE]
            .into_iter()
            .any(|button| game.players.who_pressed(button).is_some())
            || game.scene.keyboard().pressed(Key::Escape);

        // Of two who answer in one tick, the one who wants to stay wins.
        if backs_out || responses.iter().any(|response| !response.id) {
            game.pop_state();
        } else if !responses.is_empty() {
            responses.iter().for_each(|response| game.quit_for(response.seat));
            // Online, the game goes on for the other machines.
            if game.is_online() {
                game.pop_state();
            }
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
