//! The teams, and the colors and lettering of the whole game.

use fanlight::{Players, prelude::*, ui::Theme};

use crate::SEATS;

pub(crate) const NIGHT: Color = Color::hex(0x12142b);
pub(crate) const GLASS: Color = Color::rgba(14, 16, 36, 205);
pub(crate) const GOLD: Color = Color::hex(0xffd35c);
pub(crate) const NAMES: [&str; SEATS] = ["Cinder", "Breaker", "Scorch", "Ripple"];

/// A side. Seats take them by turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    /// It defends the goal at positive z.
    Ember,
    /// It defends the other.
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

    /// The sign of z at its own goal.
    pub(crate) fn end(self) -> f32 {
        [1.0, -1.0][self as usize]
    }
}

pub(crate) fn dress(players: &mut Players) {
    for (seat, name) in NAMES.into_iter().enumerate() {
        players.set_name(seat, name);
        players.set_color(seat, Team::of(seat).color());
    }
}

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    (theme.accent, theme.backdrop) = (GOLD, NIGHT.faded(0.6));
    theme
}

/// Centered, and readable over anything.
pub(crate) fn lettering(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(size / 12.0, NIGHT)
}
