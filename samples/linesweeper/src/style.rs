//! The palette and the lettering.

use fanlight::{prelude::*, ui::Theme};

pub(crate) const NIGHT: Color = Color::hex(0x0a0b1a);
pub(crate) const GLASS: Color = Color::rgba(6, 7, 18, 225);
pub(crate) const TEXT: Color = Color::hex(0xf2f3ff);
pub(crate) const FAINT: Color = Color::hex(0x9298c4);
pub(crate) const GOLD: Color = Color::hex(0xffd75e);
pub(crate) const DANGER: Color = Color::hex(0xff4560);
pub(crate) const VIOLET: Color = Color::hex(0x7a5cff);

pub(crate) fn theme() -> Theme {
    let mut theme = Theme::default();
    theme.accent = GOLD;
    theme.panel = Color::rgba(20, 20, 46, 245);
    theme.backdrop = NIGHT.faded(0.72);
    theme
}

/// Returns a centered text style, made bold by an outline of the text's own color.
pub(crate) fn bold(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).centered().with_outline(size * 0.03, color)
}

/// A cubic ease-out: goes from 0 to 1 as `share` does, quickly at first. `share` is clamped to that range.
pub(crate) fn ease(share: f32) -> f32 {
    1.0 - (1.0 - share.clamp(0.0, 1.0)).powi(3)
}
