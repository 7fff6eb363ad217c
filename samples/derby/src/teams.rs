//! The seats, and the two teams that they play for.

use fanlight::{Players, prelude::*};
use serde::{Deserialize, Serialize};

/// The largest number of players, people and bots together.
pub const SEATS: usize = 4;
/// The name of each seat.
pub(crate) const NAMES: [&str; SEATS] = ["Cinder", "Breaker", "Scorch", "Ripple"];

/// A team. Even seats play for Ember, and odd seats for Tide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Team {
    /// The orange team, which defends the goal at positive z.
    Ember,
    /// The blue team, which defends the goal at negative z.
    Tide,
}

impl Team {
    pub(crate) const BOTH: [Self; 2] = [Self::Ember, Self::Tide];

    pub(crate) fn of(seat: usize) -> Self {
        Self::BOTH[seat % 2]
    }

    pub(crate) fn color(self) -> Color {
        [Color::hex(0xff6a2b), Color::hex(0x2ba8ff)][self as usize]
    }

    /// Returns the sign of z at the team's own goal.
    pub(crate) fn end(self) -> f32 {
        [1.0, -1.0][self as usize]
    }
}

/// Gives each seat its name and its team's color.
pub(crate) fn name_and_color(players: &mut Players) {
    for (seat, name) in NAMES.into_iter().enumerate() {
        players.set_name(seat, name);
        players.set_color(seat, Team::of(seat).color());
    }
}
