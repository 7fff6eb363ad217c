//! The palette, the names and the lettering.

use fanlight::{Players, prelude::*, ui::Theme};

use crate::SEATS;

pub(crate) const VOID: Color = Color::hex(0x090b14);
pub(crate) const GLASS: Color = Color::rgba(10, 12, 24, 205);
pub(crate) const STEEL: Color = Color::hex(0xb4bdd4);
pub(crate) const DIVIDER: Color = Color::hex(0xd5daf0);
pub(crate) const TEXT: Color = Color::hex(0xeef1ff);
pub(crate) const FAINT: Color = Color::hex(0x99a1c4);
pub(crate) const HEALTH: Color = Color::hex(0x7dffa8);
pub(crate) const FLAME: Color = Color::hex(0xffa23a);
pub(crate) const DANGER: Color = Color::hex(0xff3b4a);

/// Each seat is named for its color.
pub(crate) const NAMES: [&str; SEATS] = ["Coral", "Sky", "Amber", "Iris", "Fern", "Rust", "Rose", "Cobalt"];

pub(crate) fn name_players(players: &mut Players) {
    NAMES.into_iter().enumerate().for_each(|(seat, name)| players.set_name(seat, name));
}

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    (theme.accent, theme.backdrop) = (FLAME, VOID.faded(0.7));
    theme
}

/// Centered, with a dark edge that sets it off from anything.
pub(crate) fn lettering(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(0.8 + size * 0.06, VOID)
}

/// A bar that is `share` full.
pub(crate) fn bar(list: &mut DrawList, rect: Rect, share: f32, color: Color) {
    let radius = rect.size().y / 2.0;
    list.rounded_rect(rect, radius, Color::WHITE.faded(0.16));
    list.rounded_rect(Rect::from_min_size(rect.min, rect.size() * vec2(share, 1.0)), radius, color);
}

/// The box around a circle on the origin.
pub(crate) fn around(radius: f32) -> Rect {
    Rect::default().inflated(radius)
}
