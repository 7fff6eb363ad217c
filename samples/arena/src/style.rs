//! The palette, the names and the lettering.

use fanlight::{Players, prelude::*, ui::Theme};

use crate::settings::SEATS;

pub(crate) const VOID: Color = Color::hex(0x090b14);
pub(crate) const GLASS: Color = Color::rgba(10, 12, 24, 205);
pub(crate) const STEEL: Color = Color::hex(0xb4bdd4);
pub(crate) const DIVIDER: Color = Color::hex(0xd5daf0);
pub(crate) const TEXT: Color = Color::hex(0xeef1ff);
pub(crate) const FAINT: Color = Color::hex(0x99a1c4);
pub(crate) const HEALTH: Color = Color::hex(0x7dffa8);
pub(crate) const FLAME: Color = Color::hex(0xffa23a);
pub(crate) const DANGER: Color = Color::hex(0xff3b4a);

/// The name of each seat, which describes its color.
pub(crate) const NAMES: [&str; SEATS] = ["Coral", "Sky", "Amber", "Iris", "Fern", "Rust", "Rose", "Cobalt"];

pub(crate) fn name_players(players: &mut Players) {
    for (seat, name) in NAMES.into_iter().enumerate() {
        players.set_name(seat, name);
    }
}

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    theme.accent = FLAME;
    theme.backdrop = VOID.faded(0.7);
    theme
}

/// Returns a centered text style, with a dark outline that is readable on any background.
pub(crate) fn lettering(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(0.8 + size * 0.06, VOID)
}

/// Draws a progress bar. `share` is how full it is, from 0 to 1.
pub(crate) fn bar(list: &mut DrawList, rect: Rect, share: f32, color: Color) {
    let radius = rect.size().y / 2.0;
    list.rounded_rect(rect, radius, Color::WHITE.faded(0.16));
    list.rounded_rect(Rect::from_min_size(rect.min, rect.size() * vec2(share, 1.0)), radius, color);
}

/// Returns the bounds of a circle that is centered on the origin.
pub(crate) fn around(radius: f32) -> Rect {
    Rect::default().inflated(radius)
}
