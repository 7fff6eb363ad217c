//! The strokes that every type of widget is painted with.

use fanlight_render::{
    Color, DrawList, Paint, Rect,
    glam::{Vec2, vec2},
};

use crate::ui::{
    arrange::{INSET, PlacedWidget},
    theme::Theme,
    widget::Backing,
};

const DISABLED_OPACITY: f32 = 0.4;

/// Paints one widget, faded if the widget is disabled.
pub(super) struct Brush<'a, Id> {
    pub(super) list: &'a mut DrawList,
    pub(super) theme: &'a Theme,
    pub(super) placed: &'a PlacedWidget<Id>,
}

impl<Id> Brush<'_, Id> {
    /// Returns `color` as the widget shows it.
    pub(super) fn shade(&self, color: Color) -> Color {
        if self.placed.widget.is_disabled { color.faded(DISABLED_OPACITY) } else { color }
    }

    pub(super) fn accent(&self) -> Color {
        self.placed.widget.color.unwrap_or(self.theme.accent)
    }

    pub(super) fn fill(&mut self, area: Rect, radius: f32, color: Color) {
        self.list.rounded_rect(area, radius, self.shade(color));
    }

    pub(super) fn stroke(&mut self, [from, to]: [Vec2; 2], radius: f32, color: Color) {
        self.list.capsule(from, to, radius, self.shade(color));
    }

    pub(super) fn dot(&mut self, center: Vec2, radius: f32, color: Color) {
        self.list.circle(center, radius, self.shade(color));
    }

    /// Writes a line of text within the insets of `area`. `side` aligns the text: 0 is left, and 1 is right.
    pub(super) fn write(&mut self, text: &str, area: Rect, side: f32, color: Color) {
        let inset = INSET * self.placed.text_size;
        let x = area.min.x + inset + (area.size().x - 2.0 * inset) * side;
        let style =
            self.theme.text_style(self.placed.text_size, self.shade(color)).with_anchor(vec2(side, 0.5));
        self.list.text_with(text, vec2(x, area.center().y), &style);
    }

    pub(super) fn paint_backing(&mut self) {
        let (theme, area) = (self.theme, self.placed.area);
        let backing = self.placed.widget.kind.backing();
        let (skin, radius, color) = match backing {
            Backing::Nothing => return,
            Backing::Panel => (&theme.panel_skin, theme.radius * 1.5, theme.panel),
            Backing::Control => (&theme.control_skin, theme.radius, theme.control),
        };

        let white = self.shade(Color::WHITE);
        match skin {
            Some(skin) => skin.paint(self.list, area, white),
            None => self.fill(area, radius, color),
        }
        if let Some(outline) = self.placed.widget.color.filter(|_| backing == Backing::Panel) {
            self.list.rounded_rect(area, radius, Paint::outline(theme.focus_width, self.shade(outline)));
        }
    }

    /// Paints the scroll bar of a list or a grid that has hidden rows.
    pub(super) fn paint_scroll_bar(&mut self) {
        let PlacedWidget { area, text_size, .. } = *self.placed;
        let (visible, all) = (self.placed.visible_rows(), self.placed.all_rows());
        let radius = self.theme.radius;
        let end = |row: usize| {
            vec2(
                area.max.x - text_size * 0.3,
                area.min.y + radius + (area.size().y - 2.0 * radius) * row as f32 / all as f32,
            )
        };

        if visible.len() < all {
            self.stroke([end(visible.start), end(visible.end)], text_size * 0.1, self.theme.faint_text);
        }
    }
}
