//! The seats' names, the palette, the menu theme and the lettering.

use fanlight::{Players, prelude::*, ui::Theme};

/// The largest number of players, people and bots together.
pub const SEATS: usize = 4;
pub(crate) const NAMES: [&str; SEATS] = ["Wren", "Flint", "Moss", "Juniper"];
pub(crate) const COLORS: [Color; SEATS] =
    [Color::hex(0x2f8cff), Color::hex(0xffb020), Color::hex(0xf2f2e6), Color::hex(0xc860ff)];

pub(crate) const NIGHT: Color = Color::hex(0x14201f);
pub(crate) const GLOW: Color = Color::hex(0x6ff2e0);
pub(crate) const DANGER: Color = Color::hex(0xff5238);

pub(crate) fn name_and_color(players: &mut Players) {
    for seat in 0..SEATS {
        players.set_name(seat, NAMES[seat]);
        players.set_color(seat, COLORS[seat]);
    }
}

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    theme.accent = GLOW;
    theme.backdrop = NIGHT.faded(0.6);
    theme
}

/// Returns a centered text style, with a dark outline that is readable on any background.
pub(crate) fn lettering(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(size / 12.0, NIGHT)
}

/// Draws a bar that is filled to `share` of its width.
pub(crate) fn draw_bar(list: &mut DrawList, center: Vec2, size: Vec2, share: f32, color: Color) {
    let bar = Rect::from_center_size(center, size);
    list.rounded_rect(bar.inflated(2.0), 4.0, NIGHT.faded(0.75));
    list.rounded_rect(Rect::from_min_size(bar.min, size * vec2(share.clamp(0.0, 1.0), 1.0)), 2.0, color);
}
