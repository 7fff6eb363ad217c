use std::fmt;

use fanlight_render::{Color, glam::vec2};

use super::wording::{Wording, fill};
use crate::{
    base::error::GameResult,
    game::{GameIn, State},
    input::{
        devices::Key,
        players::{Button, Player, Players},
    },
    spatial::space::{Space, Space2d},
    ui::{menu::Menu, theme::Theme, widget::Widget},
};

const CARDS_IN_A_ROW: usize = 4;
/// In multiples of the theme's text size.
const CARD_SIZE: [f32; 2] = [11.0, 11.0];

type Start<S> = Box<dyn FnMut(&mut GameIn<S>)>;

/// The screen where people press a button to join, see their controls, and say that they are ready.
///
/// [`Button::CONFIRM`] says so, and [`Button::BACK`] takes that back or leaves. Escape pops the lobby,
/// which ends the game if no state is below it.
pub struct Lobby<S: Space = Space2d> {
    title: String,
    subtitle: String,
    seats: usize,
    least: usize,
    closes_when_empty: bool,
    start: Start<S>,
    ready: Vec<usize>,
    menu: Menu<()>,
}

impl<S: Space> Lobby<S> {
    /// A lobby for up to `seats` people. `start` is called when all who have joined are ready, and should
    /// change the state.
    pub fn new(title: impl Into<String>, seats: usize, start: impl FnMut(&mut GameIn<S>) + 'static) -> Self {
        Self {
            title: title.into(),
            subtitle: String::new(),
            seats: seats.min(Players::SEATS),
            least: 1,
            closes_when_empty: false,
            start: Box::new(start),
            ready: Vec::new(),
            menu: Menu::for_everyone(),
        }
    }

    /// With a line under the title.
    #[must_use]
    pub fn with_subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Waiting for at least this many people.
    #[must_use]
    pub fn with_least(self, people: usize) -> Self {
        Self { least: people.max(1), ..self }
    }

    /// One that is popped when no one is left in it: the way back to a title screen for someone with a gamepad.
    #[must_use]
    pub fn closing_when_empty(self) -> Self {
        Self { closes_when_empty: true, ..self }
    }

    fn show(&mut self, game: &mut GameIn<S>) {
        let (theme, words, players) = (game.theme(), Wording::of(game), &game.players);
        let seats: Vec<_> =
            (0..players.iter().last().map_or(0, |last| last.seat() + 1).max(self.seats)).collect();
        let most_prompts = players.iter().map(|player| player.prompts().count()).max().unwrap_or(0);
        let row = |seats: &[usize]| {
            Widget::row(seats.iter().map(|&seat| self.card(players.get(seat), most_prompts, &theme, &words)))
        };
        let has_room = players.people().filter(|player| player.seat() < self.seats).count() < self.seats;
        let invitation = if has_room { game.invitation() } else { String::new() };
        let screen = Widget::column([
            Widget::column([
                Widget::label(&self.title).with_text_scale(3.2),
                Widget::label(&self.subtitle).with_color(theme.faint_text),
            ]),
            Widget::column(seats.chunks(CARDS_IN_A_ROW).map(row)),
            Widget::label(invitation).with_color(theme.accent),
        ]);
        self.menu.show(game, screen.with_gap(2.0 * theme.padding));
    }

    fn card(&self, player: Player, most_prompts: usize, theme: &Theme, words: &Wording) -> Widget {
        let small = |text: String, color: Color| Widget::label(text).with_text_scale(0.8).with_color(color);
        let size = vec2(CARD_SIZE[0], CARD_SIZE[1]) * theme.text_size;
        if player.device().is_none() {
            return Widget::label(&words.free_seat)
                .with_color(theme.faint_text)
                .in_panel()
                .with_min_size(size);
        }
        let control = |(action, prompt): (&str, String)| {
            Widget::row([
                small(action.into(), theme.faint_text).anchored(vec2(0.0, 0.5)),
                small(prompt, theme.text).anchored(vec2(1.0, 0.5)),
            ])
        };
        let status = if player.is_bot() || self.ready.contains(&player.seat()) {
            Widget::label(&words.ready).with_text_scale(1.3).with_color(theme.accent)
        } else {
            let [ready, leave] =
                [(&words.press_when_ready, Button::CONFIRM), (&words.press_to_leave, Button::BACK)]
                    .map(|(sentence, button)| fill(sentence, &player.prompt(button)));
            small(format!("{ready}\n{leave}"), theme.text)
        };
        // Blank rows keep every card's lines level.
        let blanks = (player.prompts().count()..most_prompts).map(|_| ("", String::new()));
        let lines = [
            Widget::label(player.name()).with_text_scale(1.3).with_color(player.color()),
            Widget::column(player.prompts().chain(blanks).map(control)).with_gap(theme.gap / 2.0),
            status.with_min_size(vec2(0.0, 2.0 * theme.text_size)),
        ];
        Widget::column(lines)
            .with_gap(theme.padding)
            .in_panel()
            .with_color(player.color())
            .with_min_size(size)
    }
}

impl<S: Space> State<S> for Lobby<S> {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        game.open_seats(self.seats);
        self.menu = Menu::for_everyone().with_backdrop(Color { a: u8::MAX, ..game.theme().backdrop });
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        for seat in Vec::from_iter(game.players.people().map(Player::seat)) {
            let (player, was_ready) = (game.players.get(seat), self.ready.contains(&seat));
            if player.is_disconnected() || player.pressed(Button::BACK) {
                self.ready.retain(|&other| other != seat);
                if player.is_disconnected() || !was_ready {
                    game.players.leave(seat);
                }
            } else if player.pressed(Button::CONFIRM) && !was_ready {
                self.ready.push(seat);
            }
        }
        self.show(game);
        let is_deserted = self.closes_when_empty && game.players.people().next().is_none();
        if is_deserted || game.scene.keyboard().pressed(Key::Escape) {
            game.pop_state();
        } else if self.ready.len() >= self.least
            && game.players.people().all(|player| self.ready.contains(&player.seat()))
        {
            self.ready.clear();
            (self.start)(game);
        }
    }
}

impl<S: Space> fmt::Debug for Lobby<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lobby").field("title", &self.title).finish_non_exhaustive()
    }
}
