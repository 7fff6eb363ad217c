//! The choices that each player makes in a lobby, such as a character or a team.

use std::collections::BTreeMap;

use fanlight_render::Color;

use crate::{game::GameIn, input::players::Players, spatial::space::Space};

/// A choice that each player makes in a [`Lobby`](super::Lobby). Read it with
/// [`Game::lobby_choice`](crate::generic::GameIn::lobby_choice).
///
/// ```
/// use fanlight::{prelude::*, ui::{Lobby, LobbyChoice}};
///
/// let start = |game: &mut Game| {
///     let hero = game.lobby_choice(0, "hero");
/// };
/// let lobby = Lobby::new("Quest", 4, start)
///     .with_choice(LobbyChoice::new("hero", "Hero", ["Knight", "Mage", "Thief", "Monk"]).exclusive())
///     .with_choice(LobbyChoice::colors("team", "Team", [("Red", Color::RED), ("Blue", Color::BLUE)]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct LobbyChoice {
    pub(super) key: &'static str,
    pub(super) title: String,
    pub(super) options: Vec<String>,
    /// The color that each option gives its player. Empty for a choice that gives none.
    colors: Vec<Color>,
    is_exclusive: bool,
}

/// The option that each player has picked, by the player's arrival number and the choice's key.
#[derive(Default)]
struct Picks(BTreeMap<(u64, &'static str), usize>);

impl LobbyChoice {
    /// Creates a choice among `options`, which players see beside `title`. `key` identifies the choice in code.
    ///
    /// The players start on different options, in the order of their seats.
    pub fn new(
        key: &'static str,
        title: impl Into<String>,
        options: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let options = options.into_iter().map(|option| option.to_string()).collect();
        Self { key, title: title.into(), options, colors: Vec::new(), is_exclusive: false }
    }

    /// Creates a choice among named colors, which sets the [color](crate::Player::color) of the player.
    pub fn colors(
        key: &'static str,
        title: impl Into<String>,
        options: impl IntoIterator<Item = (impl ToString, Color)>,
    ) -> Self {
        let (names, colors): (Vec<_>, _) = options.into_iter().unzip();
        Self { colors, ..Self::new(key, title, names) }
    }

    /// Returns a choice in which no two people have the same option, as long as there are enough options.
    #[must_use]
    pub fn exclusive(self) -> Self {
        Self { is_exclusive: true, ..self }
    }

    /// Returns the indices of the options that the player in `seat` can pick.
    pub(super) fn open_options<S: Space>(&self, game: &GameIn<S>, seat: usize) -> Vec<usize> {
        let others = game.players.people().filter(|other| self.is_exclusive && other.seat() != seat);
        let taken = Vec::from_iter(others.filter_map(|other| game.lobby_choice(other.seat(), self.key)));

        let all = 0..self.options.len();
        let open = Vec::from_iter(all.clone().filter(|option| !taken.contains(option)));
        if open.is_empty() { all.collect() } else { open }
    }

    /// Gives the player in `seat` an open option, unless the player has one.
    pub(super) fn settle<S: Space>(&self, game: &mut GameIn<S>, seat: usize) {
        let open = self.open_options(game, seat);
        let kept = game.lobby_choice(seat, self.key).filter(|option| open.contains(option));
        let by_seat = open.iter().find(|&&option| option >= seat % self.options.len()).or(open.first());

        if let Some(&option) = by_seat.filter(|_| kept.is_none()) {
            self.pick(game, seat, option);
        }
    }

    /// Gives the player in `seat` this `option`, if it is open.
    pub(super) fn pick<S: Space>(&self, game: &mut GameIn<S>, seat: usize, option: usize) {
        if !self.open_options(game, seat).contains(&option) {
            return;
        }

        // The picks of players who have left are dropped.
        let mut picks: Picks = game.resources.remove().unwrap_or_default();
        picks
            .0
            .retain(|&(arrival, _), _| (0..Players::SEATS).any(|seat| game.players.arrival(seat) == arrival));
        picks.0.insert((game.players.arrival(seat), self.key), option);
        game.resources.insert(picks);

        if let Some(&color) = self.colors.get(option) {
            game.players.set_color(seat, color);
        }
    }
}

/// # Lobby choices
impl<S: Space> GameIn<S> {
    /// Returns the index of the option that the player in `seat` has for the [`LobbyChoice`] with this `key`.
    ///
    /// The pick lasts until the player leaves. A bot has none, and nor has a player who joined after the lobby.
    pub fn lobby_choice(&self, seat: usize, key: &str) -> Option<usize> {
        let picks = &self.resources.get::<Picks>()?.0;
        picks
            .iter()
            .find(|(other, _)| **other == (self.players.arrival(seat), key))
            .map(|(_, &option)| option)
    }
}
