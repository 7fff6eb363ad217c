//! The picture of one control, as a list of marks. Lengths are in ems, from the picture's middle.

use fanlight_render::{Color, DrawList, Paint, Rect, TextStyle, glam::Vec2};

pub(super) const HEIGHT: f32 = 1.2;
pub(super) const DARK: Color = Color::hex(0x20242f);
pub(super) const GRAY: Color = Color::hex(0x7c849b);
pub(super) const LIGHT: Color = Color::hex(0xf1f3fa);
/// The width of an outline.
pub(super) const THIN: f32 = 0.08;

pub(super) struct Shape {
    pub(super) width: f32,
    /// The marks, from back to front.
    pub(super) marks: Vec<(Mark, Color)>,
}

pub(super) enum Mark {
    /// A filled rectangle, with the radius of its corners.
    Box(Rect, f32),
    /// The outline of a rectangle, with the radius of its corners.
    Frame(Rect, f32),
    Line(Vec2, Vec2),
    /// Text with its middle and its size.
    Text(String, Vec2, f32),
}

impl Shape {
    pub(super) fn draw(&self, list: &mut DrawList, tint: Color) {
        for (mark, color) in &self.marks {
            let color = color.tinted(tint);
            match mark {
                Mark::Box(area, radius) => list.rounded_rect(*area, *radius, color),
                Mark::Frame(area, radius) => list.rounded_rect(*area, *radius, Paint::outline(THIN, color)),
                Mark::Line(from, to) => list.capsule(*from, *to, THIN * 0.6, color),
                Mark::Text(text, middle, size) => {
                    list.text_with(text, *middle, &TextStyle::new(*size, color).centered())
                }
            }
        }
    }
}

/// Returns a rectangle of this size around the picture's middle.
pub(super) fn centered(width: f32, height: f32) -> Rect {
    Rect::from_center_size(Vec2::ZERO, Vec2::new(width, height))
}

pub(super) fn text_width(text: &str, size: f32) -> f32 {
    TextStyle::new(size, LIGHT).measure(text).size().x
}
