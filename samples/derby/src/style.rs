//! The palette, the menu theme and the lettering.

use fanlight::{prelude::*, ui::Theme};

pub(crate) const NIGHT: Color = Color::hex(0x12142b);
pub(crate) const GLASS: Color = Color::rgba(14, 16, 36, 205);
pub(crate) const GOLD: Color = Color::hex(0xffd35c);

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    theme.accent = GOLD;
    theme.backdrop = NIGHT.faded(0.6);
    theme
}

/// Returns a centered text style, with a dark outline that is readable on any background.
pub(crate) fn lettering(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(size / 12.0, NIGHT)
}
