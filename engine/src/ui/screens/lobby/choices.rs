//! The choices that each player makes in a lobby, such as a character or a team.

use std::collections::BTreeMap;

use fanlight_render::Color;

use crate::base::intern::StaticName;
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
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub struct LobbyChoice {
    #[cfg_attr(feature = "saves", serde(deserialize_with = "crate::base::intern::deserialize"))]
    pub(super) key: StaticName,
    pub(super) title: String,
    pub(super) options: Vec<String>,
    /// The color that each option gives its player. Empty for a choice that gives none.
    colors: Vec<Color>,
    is_exclusive: bool,
}

/// The option that each player has picked, by the player's arrival number and the choice's key.
#[derive(Clone, Debug, Default)]
pub(crate) struct Picks(BTreeMap<(u64, &'static str), usize>);

#[cfg(feature = "saves")]
crate::base::saving::saved_as!(
    Picks: BTreeMap<(u64, String), usize> = |picks| Ok(picks.0.iter().map(|(&(player, key), &pick)| ((player, key.into()), pick)).collect()),
    |saved| {
        let picks = saved.into_iter().map(|((player, key), pick)| ((player, crate::base::intern::intern(key)), pick));
        Ok(Picks(picks.collect()))
    },
);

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

    /// Returns a choice in which no two people end with the same option, as long as there are enough options. An option
    /// belongs to the first player who becomes ready with it.
    #[must_use]
    pub fn exclusive(self) -> Self {
        Self { is_exclusive: true, ..self }
    }

    /// Returns the indices of the options that the player in `seat` can pick, while these seats are `ready`.
    pub(super) fn open_options<S: Space>(
        &self,
        game: &GameIn<S>,
        seat: usize,
        ready: &[usize],
    ) -> Vec<usize> {
        let is_restricted = self.is_exclusive && !ready.contains(&seat);
        self.options_not_held_by(game, if is_restricted { ready } else { &[] })
    }

    /// Whether the player in `seat` has an option that is open.
    pub(super) fn is_settled<S: Space>(&self, game: &GameIn<S>, seat: usize, ready: &[usize]) -> bool {
        let pick = game.lobby_choice(seat, self.key);
        self.options.is_empty()
            || pick.is_some_and(|option| self.open_options(game, seat, ready).contains(&option))
    }

    /// Gives the player in `seat` an open option, unless the player has one. An option that no one has is preferred.
    pub(super) fn settle<S: Space>(&self, game: &mut GameIn<S>, seat: usize, ready: &[usize]) {
        if self.is_settled(game, seat, ready) {
            return;
        }

        let unheld = self.options_not_held_by(game, &Vec::from_iter(0..Players::SEATS));
        let rank = |option: &usize| (!unheld.contains(option), *option < seat % self.options.len());
        if let Some(option) = self.open_options(game, seat, ready).into_iter().min_by_key(rank) {
            self.pick(game, seat, option);
        }
    }

    /// Returns the indices of the options that none of `seats` has, or of all the options if each one is held.
    fn options_not_held_by<S: Space>(&self, game: &GameIn<S>, seats: &[usize]) -> Vec<usize> {
        let held = Vec::from_iter(seats.iter().filter_map(|&seat| game.lobby_choice(seat, self.key)));
        let all = 0..self.options.len();
        let free = Vec::from_iter(all.clone().filter(|option| !held.contains(option)));
        if free.is_empty() { all.collect() } else { free }
    }

    pub(super) fn pick<S: Space>(&self, game: &mut GameIn<S>, seat: usize, option: usize) {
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
