//! The screen where people join a game.

mod card;
mod choices;

use std::{cell::RefCell, fmt, rc::Rc};

use fanlight_render::Color;

use self::card::CardControl;
pub use self::choices::LobbyChoice;
#[cfg(feature = "saves")]
pub(crate) use self::choices::Picks;
use crate::{
    base::{callback::Callback, error::GameResult},
    game::{GameIn, State, Step, step},
    input::{
        devices::Key,
        players::{Button, Player, Players},
    },
    spatial::space::{Space, Space2d},
    ui::{
        menu::{Change, Menu, Response},
        widget::Widget,
    },
};

const CARDS_IN_A_ROW: usize = 4;
/// The share of the theme's backdrop that covers a lobby's scenery.
const SCENERY_VEIL: f32 = 0.35;

/// The callback that builds what is behind the cards.
type Scenery<S> = Callback<Rc<RefCell<dyn FnMut(&mut GameIn<S>) -> GameResult>>>;
/// The callback that takes a seat, and builds the picture on its card.
type Portrait<S> = Callback<Rc<dyn Fn(&GameIn<S>, usize) -> Widget>>;

pub(crate) fn lobby_scenery<S: Space>(
    build: impl FnMut(&mut GameIn<S>) -> GameResult + 'static,
) -> Scenery<S> {
    Callback::new(build, |build| Rc::new(RefCell::new(build)) as _)
}

pub(crate) fn lobby_portrait<S: Space>(
    portrait: impl Fn(&GameIn<S>, usize) -> Widget + 'static,
) -> Portrait<S> {
    Callback::new(portrait, |portrait| Rc::new(portrait) as _)
}

/// The screen where people press a button to join, see their controls, make their choices, and say that they are ready.
///
/// [`Button::CONFIRM`] marks a player as ready. In a lobby with choices or name entry, each card is a menu with a button
/// for that. [`Button::BACK`] takes readiness back, or leaves the seat if the player is not ready. Escape pops the lobby,
/// which ends the game if no state is below it.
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
#[derive(Clone)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize), serde(bound = ""))]
pub struct Lobby<S: Space = Space2d> {
    title: String,
    subtitle: String,
    /// The widget that is shown in place of the title.
    header: Option<Widget>,
    scenery: Option<Scenery<S>>,
    portrait: Option<Portrait<S>>,
    choices: Vec<LobbyChoice>,
    /// The most characters in a name, if players can enter one.
    longest_name: Option<usize>,
    seats: usize,
    min_people: usize,
    closes_when_empty: bool,
    start: Step<S>,
    /// The seats whose players are ready.
    ready: Vec<usize>,
    menu: Menu<(usize, CardControl)>,
}

impl<S: Space> Lobby<S> {
    /// Creates a lobby for up to `seats` people. `start` is called when all who have joined are ready, and should
    /// change the state.
    pub fn new(title: impl Into<String>, seats: usize, start: impl FnMut(&mut GameIn<S>) + 'static) -> Self {
        Self {
            title: title.into(),
            header: None,
            scenery: None,
            portrait: None,
            choices: Vec::new(),
            longest_name: None,
            subtitle: String::new(),
            seats: seats.min(Players::SEATS),
            min_people: 1,
            closes_when_empty: false,
            start: step(start),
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

    /// Returns the lobby with one more choice on every person's card.
    #[must_use]
    pub fn with_choice(mut self, choice: LobbyChoice) -> Self {
        self.choices.push(choice);
        self
    }

    /// Returns the lobby with a field on every person's card for a [name](Player::name) of at most `longest` characters.
    #[must_use]
    pub fn with_name_entry(self, longest: usize) -> Self {
        Self { longest_name: Some(longest), ..self }
    }

    /// Returns the lobby with a picture on each taken seat's card, such as the chosen character. `portrait` takes the
    /// seat, and is called in every tick.
    #[must_use]
    pub fn with_portrait(self, portrait: impl Fn(&GameIn<S>, usize) -> Widget + 'static) -> Self {
        Self { portrait: Some(lobby_portrait(portrait)), ..self }
    }

    /// Returns the lobby with `header`, such as a logo, in place of its title.
    #[must_use]
    pub fn with_header(self, header: Widget) -> Self {
        Self { header: Some(header), ..self }
    }

    /// Returns the lobby with a scene behind its cards, in place of a plain color. `build` is called when the lobby is
    /// entered, and adds the objects, the steps and a view.
    #[must_use]
    pub fn with_scenery(self, build: impl FnMut(&mut GameIn<S>) -> GameResult + 'static) -> Self {
        Self { scenery: Some(lobby_scenery(build)), ..self }
    }

    /// Whether each card is a menu.
    fn has_controls(&self) -> bool {
        !self.choices.is_empty() || self.longest_name.is_some()
    }

    fn show(&mut self, game: &mut GameIn<S>) -> Vec<Response<(usize, CardControl)>> {
        for seat in people(game) {
            self.choices.iter().for_each(|choice| choice.settle(game, seat, &self.ready));
        }
        let theme = game.theme();
        let players = &game.players;

        // A player who is already seated beyond the lobby's own seats gets a card too.
        let seats: Vec<_> =
            (0..players.iter().last().map_or(0, |last| last.seat() + 1).max(self.seats)).collect();
        let row = |seats: &[usize]| Widget::row(seats.iter().map(|&seat| self.card(game, seat, &theme)));

        let has_room = players.people().filter(|player| player.seat() < self.seats).count() < self.seats;
        let invitation = if has_room { game.invitation() } else { String::new() };

        let title = || Widget::label(&self.title).with_text_scale(3.2);
        let screen = Widget::column([
            Widget::column([
                self.header.clone().map_or_else(title, Widget::without_ids),
                Widget::label(&self.subtitle).with_color(if self.scenery.is_some() {
                    theme.text
                } else {
                    theme.faint_text
                }),
            ]),
            Widget::column(seats.chunks(CARDS_IN_A_ROW).map(row)),
            Widget::label(invitation).with_color(theme.accent),
        ]);
        self.menu.show(game, screen.with_gap(if self.has_controls() { 1.0 } else { 2.0 } * theme.padding))
    }

    /// Applies the buttons that act on a whole card.
    fn read_buttons(&mut self, game: &mut GameIn<S>, seat: usize) {
        let player = game.players.get(seat);
        let was_ready = self.ready.contains(&seat);
        if player.is_disconnected() || player.pressed(Button::BACK) {
            self.ready.retain(|&other| other != seat);
            if player.is_disconnected() || !was_ready {
                game.players.leave(seat);
            }
        } else if player.pressed(Button::CONFIRM) && !was_ready && !self.has_controls() {
            self.ready.push(seat);
        }
    }

    /// Shows the cards, and applies what players did to the controls on them.
    fn read_cards(&mut self, game: &mut GameIn<S>) {
        let responses = self.show(game);

        // A pick is an index among the options that were open when the cards were built.
        for response in &responses {
            if let ((seat, CardControl::Choice(choice)), Change::Picked(index)) =
                (response.id, response.change)
                && let Some(&option) = self.choices[choice].open_options(game, seat, &self.ready).get(index)
            {
                self.choices[choice].pick(game, seat, option);
            }
        }

        for Response { seat, id, change } in responses {
            // Of two who become ready with one exclusive option in one tick, the second must choose again.
            let can_be_ready = !self.ready.contains(&seat)
                && self.choices.iter().all(|it| it.is_settled(game, seat, &self.ready));
            match (id.1, self.menu.text(id)) {
                (CardControl::Ready, _) if can_be_ready => self.ready.push(seat),
                (_, Some(name)) if name.trim().is_empty() => game.players.forget_name(seat),
                (_, Some(name)) => {
                    game.players.set_name(seat, if change == Change::Entered { name.trim() } else { name })
                }
                _ => {}
            }
        }
    }
}

fn people<S: Space>(game: &GameIn<S>) -> Vec<usize> {
    game.players.people().map(Player::seat).collect()
}

impl<S: Space> State<S> for Lobby<S> {
    fn enter(&mut self, game: &mut GameIn<S>) -> GameResult {
        game.open_seats(self.seats);

        let color = game.theme().backdrop;
        let backdrop = match &self.scenery {
            Some(build) => build.borrow_mut()(game).map(|()| color.faded(SCENERY_VEIL))?,
            None => Color { a: u8::MAX, ..color },
        };
        self.menu = Menu::for_everyone().with_backdrop(backdrop);
        self.show(game);
        Ok(())
    }

    fn step(&mut self, game: &mut GameIn<S>) {
        // The Escape that ends an edit does not also close the lobby.
        let was_editing = people(game).into_iter().any(|seat| self.menu.is_editing(seat));
        people(game).into_iter().for_each(|seat| self.read_buttons(game, seat));
        self.read_cards(game);

        let is_deserted = self.closes_when_empty && game.players.people().next().is_none();
        if is_deserted || (game.scene.keyboard().pressed(Key::Escape) && !was_editing) {
            game.pop_state();
        } else if self.ready.len() >= self.min_people
            && game.players.people().all(|player| self.ready.contains(&player.seat()))
        {
            self.ready.clear();
            self.start.borrow_mut()(game);
        }
    }
}

impl<S: Space> fmt::Debug for Lobby<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lobby").field("title", &self.title).finish_non_exhaustive()
    }
}

/// Lets snapshots hold a lobby, and the choices that were made in one.
pub(super) fn capture<S: Space>(game: &mut GameIn<S>) {
    game.capture::<Lobby<S>>();
    game.capture::<choices::Picks>();
}
