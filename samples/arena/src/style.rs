//! The palette, and the depths that things are painted at.

use fanlight::{Players, prelude::*};

pub(crate) const VOID: Color = Color::hex(0x090b14);
pub(crate) const FLOOR: Color = Color::hex(0x1a2036);
pub(crate) const FLOOR_LINE: Color = Color::hex(0x121627);
pub(crate) const WALL: Color = Color::hex(0x414e7c);
pub(crate) const WALL_EDGE: Color = Color::hex(0x7686c2);
pub(crate) const DIVIDER: Color = Color::hex(0xd5daf0);
pub(crate) const TEXT: Color = Color::hex(0xeef1ff);
pub(crate) const HEALTH: Color = Color::hex(0x7dffa8);

/// Each seat is named for its color.
pub(crate) const NAMES: [&str; 4] = ["Coral", "Sky", "Amber", "Iris"];

pub(crate) const Z_FLOOR: i16 = -2;
pub(crate) const Z_SHADOW: i16 = -1;
pub(crate) const Z_GLOW: i16 = 1;
pub(crate) const Z_TAG: i16 = 2;

/// A bar that is `share` full.
pub(crate) fn bar(list: &mut DrawList, rect: Rect, share: f32, color: Color) {
    let radius = rect.size().y / 2.0;
    list.rounded_rect(rect, radius, Color::WHITE.faded(0.16));
    list.rounded_rect(Rect::from_min_size(rect.min, rect.size() * vec2(share, 1.0)), radius, color);
}

pub(crate) fn name_players(players: &mut Players) {
    NAMES.into_iter().enumerate().for_each(|(seat, name)| players.set_name(seat, name));
}
