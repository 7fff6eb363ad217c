//! Pictures of keys and of the mouse.

use fanlight_render::{Rect, glam::vec2};

use super::shape::{DARK, GRAY, HEIGHT, LIGHT, Mark, Shape, centered, text_width};
use crate::input::devices::{Control, Key, MouseButton, PadFamily};

/// Returns a key's cap, with `label` on it unless the key is an arrow.
pub(super) fn key(key: Key, label: String) -> Shape {
    let arrow = Key::ARROWS.iter().position(|&arrow| arrow == key).map(|index| ["↑", "←", "↓", "→"][index]);
    // A cap is lettered in the default font, so a name in a script that the font lacks gives way to the English one.
    let is_lettered = label.chars().all(|it| matches!(it, ' '..='\u{6ff}' | '\u{1e00}'..='\u{27bf}'));
    let label = if is_lettered { label } else { Control::Key(key).label(PadFamily::default()) };
    let label = arrow.map_or(label, String::from);
    let size = if label.chars().count() == 1 { 0.78 } else { 0.68 };
    let width = (text_width(&label, size) + 0.4).max(1.05);

    let side = centered(width, HEIGHT - 0.08);
    let top = Rect::from_min_size(side.min, side.size() - vec2(0.0, 0.14));
    let marks = vec![
        (Mark::Box(side, 0.2), GRAY),
        (Mark::Box(top, 0.2), LIGHT),
        (Mark::Text(label, top.center(), size), DARK),
    ];
    Shape { width, marks }
}

/// Returns a mouse with `button` lit, if there is one.
pub(super) fn mouse(button: Option<MouseButton>) -> Shape {
    let body = centered(0.84, HEIGHT);
    let lit = button.map_or(Rect::default(), |button| match button {
        MouseButton::Left => Rect::new(-0.32, -0.48, 0.3, 0.46),
        MouseButton::Right => Rect::new(0.02, -0.48, 0.3, 0.46),
        MouseButton::Middle => Rect::new(-0.1, -0.44, 0.2, 0.42),
        MouseButton::Forward => Rect::new(-0.5, -0.24, 0.22, 0.28),
        MouseButton::Back => Rect::new(-0.5, 0.06, 0.22, 0.28),
    });

    let marks = vec![
        (Mark::Box(body, 0.36), DARK),
        (Mark::Frame(body, 0.36), GRAY),
        (Mark::Line(vec2(-0.36, 0.02), vec2(0.36, 0.02)), GRAY),
        (Mark::Line(vec2(0.0, -0.54), vec2(0.0, 0.02)), GRAY),
        (Mark::Box(lit, 0.1), LIGHT),
    ];
    Shape { width: 1.0, marks }
}
