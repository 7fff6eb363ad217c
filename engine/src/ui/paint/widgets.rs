//! The look of each type of widget.

use fanlight_render::{
    Color, Rect, SpriteStyle,
    glam::{Vec2, vec2},
};

use super::brush::Brush;
use crate::{
    objects::sprites::SpriteFrame,
    ui::{
        arrange::{BAR, INSET, SWITCH, in_arrows},
        widget::WidgetKind,
    },
};

impl<Id> Brush<'_, Id> {
    pub(super) fn paint(&mut self) {
        let (placed, theme) = (self.placed, self.theme);
        let (widget, area) = (&placed.widget, placed.area);
        let text_color = widget.color.unwrap_or(theme.text);
        let anchor = area.min + area.size() * widget.anchor;

        self.paint_backing();
        match &widget.kind {
            WidgetKind::Group { .. } | WidgetKind::Grid { .. } => {}
            WidgetKind::Label(text) => {
                self.list.text_with(text, anchor, &placed.label_style(theme, self.shade(text_color)))
            }
            WidgetKind::RichText(text) => {
                self.list.rich_text(text, anchor, &placed.label_style(theme, self.shade(text_color)))
            }
            WidgetKind::Sprite(frame) => self.paint_sprite(frame, anchor),
            WidgetKind::Bar(share) => self.paint_bar(*share),
            WidgetKind::Custom(painter) => self.list.scoped(|list| painter.0(list, area)),
            WidgetKind::Button(text) => self.write(text, area, 0.5, text_color),
            WidgetKind::Toggle(text, is_on) => {
                self.write(text, area, 0.0, theme.text);
                self.paint_switch(*is_on);
            }
            WidgetKind::Slider(text, value) => {
                self.write(text, area, 0.0, theme.text);
                self.paint_track(*value);
            }
            WidgetKind::Choice { text, options, chosen } => {
                self.write(text, area, 0.0, theme.text);
                if let Some(option) = options.get(*chosen) {
                    self.write(&in_arrows(option), area, 1.0, self.accent());
                }
            }
            WidgetKind::Tabs { titles, chosen } => self.paint_tabs(titles, *chosen),
            WidgetKind::TextField(field) => self.paint_text_field(field),
            WidgetKind::List { items, .. } => {
                for (item, row) in
                    placed.visible_rows().filter_map(|index| Some((&items[index], placed.item_area(index)?)))
                {
                    self.write(&item.text, row, 0.0, theme.text);
                    self.write(&item.detail, row, 1.0, self.accent());
                }
            }
        }
        self.paint_scroll_bar();
    }

    fn paint_sprite(&mut self, frame: &SpriteFrame, position: Vec2) {
        let widget = &self.placed.widget;
        let texels = frame.size.as_vec2();
        let room = if widget.min_size == Vec2::ZERO { texels } else { widget.min_size };

        let style =
            SpriteStyle::new().with_size(texels * (room / texels).min_element()).with_origin(widget.anchor);
        let tint = self.shade(widget.color.unwrap_or(Color::WHITE));
        frame.draw(self.list, position, &style.with_tint(tint));
    }

    fn paint_bar(&mut self, share: f32) {
        let (area, least) = (self.placed.area, self.placed.widget.min_size.y);
        let height = if least > 0.0 { least } else { self.placed.text_size * BAR.y };
        let bar = Rect::from_center_size(area.center(), area.size().with_y(height));

        self.fill(bar, self.theme.radius, self.theme.control);
        self.fill(
            Rect::from_min_size(bar.min, bar.size() * vec2(share, 1.0)),
            self.theme.radius,
            self.accent(),
        );
    }

    fn paint_switch(&mut self, is_on: bool) {
        let (area, size, theme) = (self.placed.area, self.placed.text_size, self.theme);
        let radius = SWITCH.y * size / 2.0;
        let on = vec2(area.max.x - INSET * size - radius, area.center().y);
        let off = on - Vec2::X * (SWITCH.x - SWITCH.y) * size;

        let (track, knob, place) =
            if is_on { (self.accent(), theme.panel, on) } else { (theme.control, theme.faint_text, off) };
        self.stroke([off, on], radius, track);
        self.dot(place, radius * 0.75, knob);
    }

    fn paint_track(&mut self, value: f32) {
        let size = self.placed.text_size;
        let [start, end] = self.placed.track();
        let knob = start.lerp(end, value);

        self.stroke([start, end], size * 0.15, self.theme.control);
        self.stroke([start, knob], size * 0.15, self.accent());
        self.dot(knob, size * 0.4, self.theme.text);
    }

    fn paint_tabs(&mut self, titles: &[String], chosen: usize) {
        let size = self.placed.text_size;
        for (index, title) in titles.iter().enumerate() {
            let tab = self.placed.tab_area(index, titles.len());
            self.write(
                title,
                tab,
                0.5,
                if index == chosen { self.theme.text } else { self.theme.faint_text },
            );

            if index == chosen {
                let ends = [tab.min.x + INSET * size, tab.max.x - INSET * size]
                    .map(|x| vec2(x, tab.max.y - 0.28 * size));
                self.stroke(ends, 0.07 * size, self.accent());
            }
        }
    }
}
