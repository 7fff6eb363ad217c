//! The palette, and the depths that things are painted at.

use fanlight::prelude::*;

pub(crate) const VOID: Color = Color::hex(0x090b14);
pub(crate) const FLOOR: Color = Color::hex(0x1a2036);
pub(crate) const FLOOR_LINE: Color = Color::hex(0x121627);
pub(crate) const WALL: Color = Color::hex(0x414e7c);
pub(crate) const WALL_EDGE: Color = Color::hex(0x7686c2);
pub(crate) const PANEL: Color = Color::rgba(9, 11, 20, 200);
pub(crate) const TEXT: Color = Color::hex(0xeef1ff);
pub(crate) const HEALTH: Color = Color::hex(0x7dffa8);

/// Each seat's name and color.
pub(crate) const SEATS: [(&str, Color); 4] = [
    ("Coral", Color::hex(0xff5d73)),
    ("Sky", Color::hex(0x4cc9f0)),
    ("Amber", Color::hex(0xffc145)),
    ("Iris", Color::hex(0xc08bff)),
];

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
