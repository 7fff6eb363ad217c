//! The panel that a lobby shows for each seat.

use fanlight_render::{RichText, glam::vec2};

use super::Lobby;
use crate::{
    game::GameIn,
    input::players::{Button, Player, Players},
    spatial::space::Space,
    ui::{theme::Theme, widget::Widget},
};

/// The least size of a card, in multiples of the theme's text size.
const SIZE: [f32; 2] = [11.0, 11.0];
/// The size of the text of prompts and choices, in multiples of the theme's.
const SMALL: f32 = 0.8;

/// A control on a card. The id of its widget is the card's seat and the control.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum CardControl {
    /// The choice with this index.
    Choice(usize),
    Name,
    Ready,
}

pub(super) type Card = Widget<(usize, CardControl)>;

impl<S: Space> Lobby<S> {
    pub(super) fn card(&self, game: &GameIn<S>, seat: usize, theme: &Theme) -> Card {
        let player = game.players.get(seat);
        let size = vec2(SIZE[0], SIZE[1]) * theme.text_size;
        if player.device().is_none() {
            return Widget::label(game.words("ui-free-seat"))
                .with_color(theme.faint_text)
                .in_panel()
                .with_min_size(size);
        }

        let mut lines = vec![Widget::label(player.name()).with_text_scale(1.3).with_color(player.color())];
        lines.extend(self.portrait.as_ref().map(|portrait| portrait(game, seat).without_ids()));
        if self.has_controls() {
            lines.extend((!player.is_bot()).then(|| self.controls(game, player).with_gap(theme.gap / 2.0)));
        }
        // An on-screen keyboard takes the room of the prompts.
        if !self.menu.is_editing(seat) {
            lines.push(prompts(&game.players, player, theme));
            lines.push(self.status(game, player, theme).with_min_size(vec2(0.0, 2.0 * theme.text_size)));
        }

        let gap = if self.has_controls() { theme.gap } else { theme.padding };
        Widget::column(lines)
            .with_gap(gap)
            .in_panel()
            .with_color(player.color())
            .with_min_size(size)
            .for_player(seat)
    }

    /// Builds the choices, the name field and the button with which a player becomes ready.
    fn controls(&self, game: &GameIn<S>, player: Player) -> Card {
        let seat = player.seat();
        let choices = self.choices.iter().enumerate().map(|(index, choice)| {
            let open = choice.open_options(game, seat, &self.ready);
            let chosen = open.iter().position(|&option| Some(option) == game.lobby_choice(seat, choice.key));
            let options = open.iter().map(|&option| &choice.options[option]);
            Widget::choice((seat, CardControl::Choice(index)), &choice.title, options, chosen.unwrap_or(0))
        });
        let name = self.longest_name.map(|longest| {
            Widget::text_field((seat, CardControl::Name), game.words("ui-name"), player.given_name(), longest)
        });
        let ready = Widget::button((seat, CardControl::Ready), game.words("ui-ready-button"));

        let controls = choices.chain(name).chain([ready]).map(|control| control.with_text_scale(SMALL));
        Widget::column(controls).disabled_if(self.ready.contains(&seat))
    }

    fn status(&self, game: &GameIn<S>, player: Player, theme: &Theme) -> Card {
        if player.is_bot() || self.ready.contains(&player.seat()) {
            return Widget::label(game.words("ui-ready")).with_text_scale(1.3).with_color(theme.accent);
        }

        let hint = |id, button| small(game.sentence(id, "control", player.glyph(button)));
        let ready = (!self.has_controls()).then(|| hint("ui-press-when-ready", Button::CONFIRM));
        Widget::column(ready.into_iter().chain([hint("ui-press-to-leave", Button::BACK)]))
            .with_gap(theme.gap / 2.0)
    }
}

/// Builds the table of a player's actions and their controls.
fn prompts(players: &Players, player: Player, theme: &Theme) -> Card {
    let row = |action: String, control: RichText| {
        Widget::row([
            small(action.into()).with_color(theme.faint_text).anchored(vec2(0.0, 0.5)),
            small(control).anchored(vec2(1.0, 0.5)),
        ])
    };
    let rows =
        player.prompted_actions().map(|(action, controls)| row(action, player.glyph_of(&controls).into()));

    // Blank rows keep every card's lines level.
    let longest = players.iter().map(|player| player.prompted_actions().count()).max().unwrap_or(0);
    let blanks = std::iter::repeat_with(|| row(String::new(), RichText::default()));
    Widget::column(rows.chain(blanks).take(longest)).with_gap(theme.gap / 2.0)
}

fn small(text: RichText) -> Card {
    Widget::rich_text(text).with_text_scale(SMALL)
}
