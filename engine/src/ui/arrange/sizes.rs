//! The size that each type of widget needs for its own contents.

use fanlight_render::{
    Color, TextStyle,
    glam::{Vec2, vec2},
};

use super::placed::PlacedWidget;
use crate::ui::{
    theme::Theme,
    widget::{TextField, WidgetKind},
};

// These sizes are in multiples of a widget's text size.
const LINE: f32 = 1.2;
pub(super) const CONTROL_HEIGHT: f32 = 1.9;
pub(super) const LIST_ROW: f32 = 1.6;
pub(in crate::ui) const INSET: f32 = 0.75;
pub(in crate::ui) const SWITCH: Vec2 = vec2(2.0, 1.1);
pub(super) const TRACK: f32 = 7.0;
pub(in crate::ui) const BAR: Vec2 = vec2(7.0, 0.6);
pub(super) const SCROLL_BAR: f32 = 0.7;
pub(super) const KEYBOARD_MARGIN: f32 = 0.25;

/// Returns the text with which a choice shows its current option.
pub(in crate::ui) fn in_arrows(option: &str) -> String {
    format!("‹ {option} ›")
}

/// Returns the width of the box that a field's text is shown in, in multiples of the text size. Longer text scrolls.
pub(super) fn text_box_width(field: &TextField) -> f32 {
    (field.longest as f32 * 0.62).clamp(2.5, 16.0)
}

impl<Id> PlacedWidget<Id> {
    /// Returns the style of a label or a rich text.
    pub(in crate::ui) fn label_style(&self, theme: &Theme, color: Color) -> TextStyle {
        let mut style = theme.text_style(self.text_size, color).with_anchor(self.widget.anchor);
        style.wrap = self.widget.wrap;
        style
    }

    /// Returns the size that the widget's own contents need, in design units.
    pub(super) fn natural_size(&self, theme: &Theme) -> Vec2 {
        let widget = &self.widget;
        let paragraph =
            |measured: Vec2| vec2(widget.wrap.unwrap_or(measured.x), measured.y.max(LINE * self.text_size));

        // Controls are measured in multiples of the text size, and scaled at the end.
        let style = theme.text_style(1.0, Color::WHITE);
        let width = |text: &str| style.measure(text).size().x;

        let size = match &widget.kind {
            WidgetKind::Group { .. } | WidgetKind::Grid { .. } | WidgetKind::Custom(_) => Vec2::ZERO,
            WidgetKind::Sprite(_) | WidgetKind::Bar(_) if widget.min_size != Vec2::ZERO => Vec2::ZERO,
            WidgetKind::Sprite(frame) => return frame.size.as_vec2(),
            WidgetKind::Bar(_) => BAR,
            WidgetKind::RichText(text) => {
                return paragraph(text.measure(&self.label_style(theme, Color::WHITE)).size());
            }
            WidgetKind::Label(text) if widget.wrap.is_some() => {
                return paragraph(self.label_style(theme, Color::WHITE).measure(text).size());
            }
            WidgetKind::Label(text) => vec2(width(text), text.lines().count().max(1) as f32 * LINE),
            WidgetKind::Button(text) => vec2(width(text) + 2.0 * INSET, CONTROL_HEIGHT),
            WidgetKind::Toggle(text, _) => vec2(width(text) + 3.0 * INSET + SWITCH.x, CONTROL_HEIGHT),
            WidgetKind::Slider(text, _) => vec2(width(text) + 4.0 * INSET + TRACK, CONTROL_HEIGHT),
            WidgetKind::Choice { text, options, .. } => {
                let widest = options.iter().map(|option| width(&in_arrows(option))).fold(0.0, f32::max);
                vec2(width(text) + 4.0 * INSET + widest, CONTROL_HEIGHT)
            }
            WidgetKind::Tabs { titles, .. } => {
                let widest = titles.iter().map(|title| width(title)).fold(0.0, f32::max);
                vec2((widest + 2.0 * INSET) * titles.len() as f32, CONTROL_HEIGHT)
            }
            WidgetKind::TextField(field) => {
                let line = vec2(width(&field.label) + 3.0 * INSET + text_box_width(field), CONTROL_HEIGHT);
                let keys =
                    field.keyboard.as_ref().map_or(Vec2::ZERO, |keys| keys.size() + 2.0 * KEYBOARD_MARGIN);
                vec2(line.x.max(keys.x), line.y + keys.y)
            }
            WidgetKind::List { rows, .. } => {
                // Hidden rows count too, so that the list keeps its width as it scrolls.
                let widest = self.row_widths.iter().copied().fold(0.0, f32::max);
                vec2(widest + 4.0 * INSET, *rows as f32 * LIST_ROW)
            }
        };
        size * self.text_size
    }
}
