//! The look of a text field and its on-screen keyboard.

use fanlight_render::{
    Rect,
    glam::{Vec2, vec2},
};

use super::brush::Brush;
use crate::ui::widget::{Editor, ScreenKey, ScreenKeyboard, TextField};

/// The width of the caret and of the lines under the text, in multiples of the text size.
const THIN: f32 = 0.08;

impl<Id> Brush<'_, Id> {
    pub(super) fn paint_text_field(&mut self, field: &TextField) {
        let (area, size) = (self.placed.area, self.placed.text_size);
        let text_box = self.placed.text_box();
        self.write(
            &field.label,
            Rect::from_min_size(area.min, area.size().with_y(text_box.size().y)),
            0.0,
            self.theme.text,
        );

        let color = if field.editor.is_some() { self.theme.text } else { self.accent() };
        let style = self.theme.text_style(size, self.shade(color)).with_anchor(vec2(0.0, 0.5));
        // The bar makes spaces at the end of the text count.
        let width = |text: &str| style.measure(&format!("{text}|")).size().x - style.measure("|").size().x;

        let (before, after) = field.text.split_at(field.offset(field.editor.map_or(0, |it| it.after_caret)));
        let to_caret = format!("{before}{}", field.composition);
        let caret = width(&to_caret);
        // Text that is too long for the box scrolls, so that the caret stays in sight.
        let hidden = field.editor.map_or(0.0, |_| (caret + THIN * size - text_box.size().x).max(0.0));
        let start = vec2(text_box.min.x - hidden, text_box.center().y);

        let [accent, faint] =
            [self.accent(), self.theme.faint_text.faded(0.5)].map(|color| self.shade(color));
        let underline = |from: f32, to: f32| Rect::new(from, start.y + 0.6 * size, to - from, THIN * size);
        self.list.scoped(|list| {
            list.clip(text_box);
            list.rect(underline(text_box.min.x, text_box.max.x), faint);
            list.text_with(&(to_caret + after), start, &style);

            if field.editor.is_some() {
                list.rect(underline(start.x + width(before), start.x + caret), accent);
                list.rect(
                    Rect::from_min_size(start + vec2(caret, -0.55 * size), vec2(THIN, 1.1) * size),
                    accent,
                );
            }
        });

        if let Some((keyboard, editor)) = field.keyboard.as_ref().zip(field.editor) {
            self.paint_keyboard(keyboard, editor);
        }
    }

    fn paint_keyboard(&mut self, keyboard: &ScreenKeyboard, editor: Editor) {
        for place in keyboard.places() {
            let key = keyboard.key(place);
            let area = keyboard.key_area(place, self.placed.keyboard_area());
            let is_lit = *key == ScreenKey::Done || (*key == ScreenKey::Shift && editor.is_shifted);

            let color = if is_lit { self.accent() } else { self.theme.text };
            let style =
                self.theme.text_style(self.placed.text_size * 0.9, color).with_anchor(Vec2::splat(0.5));
            self.list.text_with(&key.face(editor.is_shifted), area.center(), &style);
        }
    }
}
