//! The screen where people join a game.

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
/// The size of a seat's card, in multiples of the theme's text size.
const CARD_SIZE: [f32; 2] = [11.0, 11.0];

/// The callback that starts the game.
type Start<S> = Box<dyn FnMut(&mut GameIn<S>)>;

/// The screen where people press a button to join, see their controls, and say that they are ready.
///
/// [`Button::CONFIRM`] marks a player as ready. [`Button::BACK`] takes that back, or leaves the seat if the player is
/// not ready. Escape pops the lobby, which ends the game if no state is below it.
///
/// ```
/// use fanlight::{prelude::*, ui::Lobby};
///
/// struct Match;
///
/// impl State for Match {
///     fn enter(&mut self, game: &mut Game) -> GameResult {
///         game.views.push(View::default());
///         Ok(())
///     }
/// }
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// game.replace_state(Lobby::new("Tag", 4, |game: &mut Game| game.replace_state(Match)));
/// ```
pub struct Lobby<S: Space = Space2d> {
    title: String,
    subtitle: String,
    seats: usize,
    min_people: usize,
    closes_when_empty: bool,
    start: Start<S>,
    /// The seats whose players are ready.
    ready: Vec<usize>,
    menu: Menu<()>,
}

impl<S: Space> Lobby<S> {
    /// Creates a lobby for up to `seats` people. `start` is called when all who have joined are ready, and should
    /// change the state.
    pub fn new(title: impl Into<String>, seats: usize, start: impl FnMut(&mut GameIn<S>) + 'static) -> Self {
        Self {
            title: title.into(),
            subtitle: String::new(),
            seats: seats.min(Players::SEATS),
            min_people: 1,
            closes_when_empty: false,
            start: Box::new(start),
            ready: Vec::new(),
            menu: Menu::for_everyone(),
        }
    }

    /// Returns the lobby with a line of text under its title.
    #[must_use]
    pub fn with_subtitle(self, subtitle: impl Into<String>) -> Self {
        Self { subtitle: subtitle.into(), ..self }
    }

    /// Returns a lobby that waits for at least this many people before it starts the game. The default is 1.
    #[must_use]
    pub fn with_least(self, people: usize) -> Self {
        Self { min_people: people.max(1), ..self }
    }

    /// Returns a lobby that is popped when no one is left in it. This lets someone with only a gamepad go back to a
    /// title screen.
    #[must_use]
    pub fn closing_when_empty(self) -> Self {
        Self { closes_when_empty: true, ..self }
    }

    fn show(&mut self, game: &mut GameIn<S>) {
        let theme = game.theme();
        let words = Wording::of(game);
        let players = &game.players;

        // A player who is already seated beyond the lobby's own seats gets a card too.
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

    /// Builds the panel for one seat. `most_prompts` is the number of controls on the longest card.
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
            let player = game.players.get(seat);
            let was_ready = self.ready.contains(&seat);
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
        } else if self.ready.len() >= self.min_people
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
