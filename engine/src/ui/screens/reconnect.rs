//! The prompt for a gamepad that has been unplugged.

use crate::{
    base::error::GameResult,
    game::{GameIn, Phase, State},
    input::{
        devices::{Control, Key},
        players::{Button, Players},
    },
    spatial::space::Space,
    ui::{menu::Menu, widget::Widget},
};

/// The prompt that pauses a game while someone's gamepad is unplugged.
///
/// The prompt names one player at a time, and gives that player the next device to press a button, since two gamepads
/// of one make cannot be told apart. Escape, or another player's [`Button::BACK`], empties that seat. The seats of a
/// machine that has left an online match are emptied with no prompt.
///
/// ```
/// use fanlight::ui::Reconnect;
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// Reconnect::watch(game);
/// ```
#[derive(Clone, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct Reconnect {
    menu: Menu<()>,
}

impl Reconnect {
    /// Creates a prompt that closes once no seat is disconnected.
    pub fn new() -> Self {
        Self { menu: Menu::for_everyone() }
    }

    /// Makes the current state show the prompt whenever a seat is disconnected.
    pub fn watch<S: Space>(game: &mut GameIn<S>) {
        game.add_step(Phase::Late, prompt_to_reconnect);
    }

    fn show<S: Space>(&mut self, game: &mut GameIn<S>, seat: usize) {
        let theme = game.theme();
        let player = game.players.get(seat);

        let other = game.players.people().find(|other| !other.is_disconnected());
        let way_out =
            other.map_or_else(|| player.glyph_of(&[Control::Key(Key::Escape)]), |it| it.glyph(Button::BACK));

        let lines = [
            Widget::rich_text(game.sentence("ui-disconnected", "name", player.name()))
                .with_text_scale(1.3)
                .with_color(player.color()),
            Widget::rich_text(game.sentence("ui-press-to-reclaim", "name", player.name())),
            Widget::rich_text(game.sentence("ui-press-to-drop", "control", way_out))
                .with_color(theme.faint_text),
        ];
        let prompt = Widget::column(lines).with_gap(theme.padding).in_panel().with_color(player.color());
        self.menu.show(game, prompt);
    }
}

impl Default for Reconnect {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Space> State<S> for Reconnect {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        self.menu = Menu::for_everyone().with_backdrop(game.theme().backdrop);
        if let Some(seat) = disconnected_seat(game) {
            self.show(game, seat);
        }
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        drop_stranded(game);
        let gives_up =
            game.players.who_pressed(Button::BACK).is_some() || game.scene.keyboard().pressed(Key::Escape);
        if let Some(seat) = disconnected_seat(game).filter(|_| gives_up) {
            game.players.leave(seat);
        }

        match disconnected_seat(game) {
            Some(seat) => self.show(game, seat),
            None => game.pop_state(),
        }
    }

    fn is_see_through(&self) -> bool {
        true
    }
}

fn disconnected_seat<S: Space>(game: &GameIn<S>) -> Option<usize> {
    game.players.iter().find(|player| player.is_disconnected()).map(|player| player.seat())
}

fn drop_stranded<S: Space>(game: &mut GameIn<S>) {
    for seat in 0..Players::SEATS {
        if game.players.get(seat).is_stranded() {
            game.players.leave(seat);
        }
    }
}

pub(crate) fn prompt_to_reconnect<S: Space>(game: &mut GameIn<S>) {
    drop_stranded(game);
    if disconnected_seat(game).is_some() && !game.is_changing_state() {
        game.push_state(Reconnect::new());
    }
}
