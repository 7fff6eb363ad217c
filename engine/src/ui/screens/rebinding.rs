//! The screen where a player changes their controls.

use fanlight_render::glam::vec2;

use crate::{
    base::error::GameResult,
    game::{GameIn, State},
    input::players::Button,
    spatial::space::Space,
    ui::{
        menu::{Change, Menu, Response},
        widget::Widget,
    },
};

/// How many bindings the list shows at a time.
const ROWS: usize = 9;

/// The screen where one player changes their controls. Changes are saved as they are made.
///
/// ```
/// use fanlight::ui::Rebinding;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.push_state(Rebinding::new(0));
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Rebinding {
    seat: usize,
    menu: Menu<RebindingItem>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
enum RebindingItem {
    Parts,
    Reset,
    Done,
}

impl Rebinding {
    /// Creates the screen for the player in `seat`.
    pub fn new(seat: usize) -> Self {
        Self { seat, menu: Menu::for_player(seat) }
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>) -> Vec<Response<RebindingItem>> {
        let theme = game.theme();
        let player = game.players.get(self.seat);

        let item = |part: &str| {
            let labels: Vec<_> =
                player.controls(part).into_iter().map(|control| player.label(control)).collect();
            let detail = if player.rebinding() == Some(part) {
                game.words("ui-press-a-control")
            } else {
                labels.join(", ")
            };
            (game.players.shown_part(part), detail)
        };
        let hint = player
            .rebinding()
            .map(|_| game.sentence("ui-press-to-cancel", "control", player.glyph(Button::PAUSE)));

        let rows = [
            Widget::rich_text(game.sentence("ui-controls-of", "name", player.name()))
                .with_text_scale(1.4)
                .with_color(player.color()),
            Widget::rich_text(hint.unwrap_or_default()).with_text_scale(0.8).with_color(theme.faint_text),
            Widget::list(RebindingItem::Parts, game.players.parts().map(item), ROWS)
                .with_min_size(vec2(26.0 * theme.text_size, 0.0)),
            Widget::row([
                Widget::button(RebindingItem::Reset, game.words("ui-reset")),
                Widget::button(RebindingItem::Done, game.words("ui-done")),
            ]),
        ];
        self.menu.show(game, Widget::column(rows).in_panel())
    }
}

impl<S: Space> State<S> for Rebinding {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        self.menu = Menu::for_player(self.seat).with_backdrop(game.theme().backdrop);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        let responses = self.show(game);
        let player = game.players.get(self.seat);

        // No one else could close the screen.
        let is_abandoned = player.device().is_none() || player.is_bot() || player.is_disconnected();
        let mut is_over = is_abandoned || player.pressed(Button::BACK) || player.pressed(Button::PAUSE);

        for Response { id, change, .. } in responses {
            match (id, change) {
                (_, Change::Picked(index)) => {
                    let part = game.players.parts().nth(index).unwrap_or_default().to_owned();
                    game.players.start_rebinding(self.seat, &part);
                }
                (RebindingItem::Reset, _) => game.players.reset_bindings(self.seat),
                _ => is_over = true,
            }
        }

        if is_over {
            game.pop_state();
        }
    }

    fn exit(&mut self, game: &mut GameIn<S>) {
        game.players.cancel_rebinding(self.seat);
    }

    fn is_see_through(&self) -> bool {
        true
    }
}
