//! Draws widgets and the players' focus outlines.

use fanlight_render::{
    Color, DrawList, Paint, Rect, SpriteStyle,
    glam::{Vec2, vec2},
};

use super::{
    arrange::{Arranged, BAR, INSET, PlacedWidget, SWITCH, in_arrows},
    theme::Theme,
    widget::{Widget, WidgetKind},
};

/// A player's focus: the index of a placed widget, the item within it, and the player's color.
pub(super) type Focus = (usize, usize, Color);

impl Widget {
    /// Draws the widget in the list's pane, whatever coordinate space the list is in. The widget takes no input and
    /// shows no focus; use a [`Menu`](super::Menu) for that.
    pub fn draw(self, list: &mut DrawList, theme: &Theme) {
        Arranged::new(self, theme.clone(), None).paint(list, &[]);
    }
}

impl<Id> Arranged<Id> {
    pub(super) fn paint(&self, list: &mut DrawList, focuses: &[Focus]) {
        let Theme { focus_width, radius, .. } = self.theme;
        list.scoped(|list| {
            list.screen_space();
            list.transform(self.to_pixels(list.view().size));
            self.placed.iter().for_each(|placed| placed.paint(list, &self.theme));

            for (number, &(index, item, color)) in focuses.iter().enumerate() {
                let Some(area) = self.placed[index].item_area(item) else { continue };

                // Players who focus the same widget each get a slice of its outline.
                let shares = |focuses: &[Focus]| {
                    focuses.iter().filter(|other| (other.0, other.1) == (index, item)).count() as f32
                };
                let width = area.size().x / shares(focuses);
                let share = Rect::new(
                    area.min.x + width * shares(&focuses[..number]),
                    area.min.y,
                    width,
                    area.size().y,
                );

                list.scoped(|list| {
                    if shares(focuses) > 1.0 {
                        list.clip(share);
                    }
                    list.rounded_rect(area, radius, color.faded(0.16));
                    list.rounded_rect(area, radius, Paint::outline(focus_width, color));
                });
            }
        });
    }
}

impl<Id> PlacedWidget<Id> {
    fn paint(&self, list: &mut DrawList, theme: &Theme) {
        let widget = &self.widget;
        let area = self.area;
        let size = self.text_size;
        let radius = theme.radius;
        let accent = widget.color.unwrap_or(theme.accent);

        let at = |share: Vec2| area.min + area.size() * share;
        // `side` aligns the text: 0 is left, and 1 is right.
        let write = |list: &mut DrawList, text: &str, area: Rect, side: f32, color: Color| {
            let inner = area.inflated(-INSET * size);
            let style = theme.text_style(size, color).with_anchor(vec2(side, 0.5));
            list.text_with(text, vec2(inner.min.x + inner.size().x * side, area.center().y), &style);
        };

        if widget.id.is_some() {
            list.rounded_rect(area, radius, theme.control);
        }

        match &widget.kind {
            WidgetKind::Group { is_panel: false, .. } => {}
            WidgetKind::Group { is_panel: true, .. } => {
                list.rounded_rect(area, radius * 1.5, theme.panel);
                if let Some(outline) = widget.color {
                    list.rounded_rect(area, radius * 1.5, Paint::outline(theme.focus_width, outline));
                }
            }
            WidgetKind::Label(text) => {
                let style =
                    theme.text_style(size, widget.color.unwrap_or(theme.text)).with_anchor(widget.anchor);
                list.text_with(text, at(widget.anchor), &style);
            }
            WidgetKind::Image(texture) => {
                let room =
                    if widget.min_size == Vec2::ZERO { texture.size().as_vec2() } else { widget.min_size };
                let size = texture.size().as_vec2() * (room / texture.size().as_vec2()).min_element();

                let style = SpriteStyle::new().with_size(size).with_origin(widget.anchor);
                list.sprite_with(
                    texture,
                    at(widget.anchor),
                    &style.with_tint(widget.color.unwrap_or(Color::WHITE)),
                );
            }
            WidgetKind::Bar(share) => {
                let height = if widget.min_size.y > 0.0 { widget.min_size.y } else { size * BAR.y };
                let bar = Rect::from_center_size(area.center(), area.size().with_y(height));
                list.rounded_rect(bar, radius, theme.control);
                list.rounded_rect(
                    Rect::from_min_size(bar.min, bar.size() * vec2(*share, 1.0)),
                    radius,
                    accent,
                );
            }
            WidgetKind::Button(text) => write(list, text, area, 0.5, widget.color.unwrap_or(theme.text)),
            WidgetKind::Toggle(text, is_on) => {
                write(list, text, area, 0.0, theme.text);

                let switch_radius = SWITCH.y * size / 2.0;
                let on = vec2(area.max.x - INSET * size - switch_radius, area.center().y);
                let off = on - Vec2::X * (SWITCH.x - SWITCH.y) * size;
                list.capsule(off, on, switch_radius, if *is_on { accent } else { theme.control });
                list.circle(
                    if *is_on { on } else { off },
                    switch_radius * 0.75,
                    if *is_on { theme.panel } else { theme.faint_text },
                );
            }
            WidgetKind::Slider(text, value) => {
                write(list, text, area, 0.0, theme.text);
                let [start, end] = self.track();
                list.capsule(start, end, size * 0.15, theme.control);
                list.capsule(start, start.lerp(end, *value), size * 0.15, accent);
                list.circle(start.lerp(end, *value), size * 0.4, theme.text);
            }
            WidgetKind::Choice { text, options, chosen } => {
                write(list, text, area, 0.0, theme.text);
                if let Some(option) = options.get(*chosen) {
                    write(list, &in_arrows(option), area, 1.0, accent);
                }
            }
            WidgetKind::List { items, rows, first } => {
                for index in self.visible_items() {
                    let Some(row) = self.item_area(index) else { continue };
                    let item = &items[index];
                    write(list, &item.text, row, 0.0, theme.text);
                    write(list, &item.detail, row, 1.0, accent);
                }

                // The scroll bar.
                if *rows < items.len() {
                    let end = |item: usize| {
                        vec2(
                            area.max.x - size * 0.3,
                            area.min.y
                                + radius
                                + (area.size().y - 2.0 * radius) * item as f32 / items.len() as f32,
                        )
                    };
                    list.capsule(end(*first), end(first + rows), size * 0.1, theme.faint_text);
                }
            }
        }
    }
}
