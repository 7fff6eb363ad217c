//! A widget after layout, and the places of its parts.

use std::ops::Range;

use fanlight_render::{
    Rect,
    glam::{Vec2, vec2},
};

use super::sizes::{CONTROL_HEIGHT, INSET, KEYBOARD_MARGIN, LIST_ROW, TRACK, text_box_width};
use crate::ui::widget::{Widget, WidgetKind};

/// A widget with its rectangle, and without its children. It has inherited its owner and whether it is disabled.
#[derive(Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct PlacedWidget<Id> {
    pub(in crate::ui) widget: Widget<Id>,
    pub(in crate::ui) area: Rect,
    pub(in crate::ui) text_size: f32,
    /// The innermost cell of a grid that the widget is in.
    pub(in crate::ui) cell: Option<Cell>,
    /// The index after that of the last widget inside this one.
    pub(super) end: usize,
    /// The width of each item of a list, in multiples of the text size. Empty for any other widget.
    pub(super) row_widths: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "saves", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::ui) struct Cell {
    /// The grid's index among the placed widgets.
    pub(in crate::ui) grid: usize,
    pub(in crate::ui) row: usize,
}

impl<Id> PlacedWidget<Id> {
    /// Returns the rows of a list or a grid that are scrolled into view. Any other widget has only row 0.
    pub(in crate::ui) fn visible_rows(&self) -> Range<usize> {
        match self.widget.kind {
            WidgetKind::List { rows, first, .. } | WidgetKind::Grid { rows, first, .. } => {
                first..first + rows
            }
            _ => 0..1,
        }
    }

    /// Returns the number of rows that a list or a grid scrolls through. Any other widget has one.
    pub(in crate::ui) fn all_rows(&self) -> usize {
        match &self.widget.kind {
            WidgetKind::List { items, .. } => items.len(),
            WidgetKind::Grid { all_rows, .. } => *all_rows,
            _ => 1,
        }
    }

    /// Returns the two ends of the line that a slider's knob moves along.
    pub(in crate::ui) fn track(&self) -> [Vec2; 2] {
        let end = vec2(self.area.max.x - (INSET + 0.4) * self.text_size, self.area.center().y);
        [end - Vec2::X * TRACK * self.text_size, end]
    }

    /// Returns the rectangle of a list's item, or `None` if the item is scrolled out of view. For any other widget,
    /// returns the widget's whole rectangle.
    pub(in crate::ui) fn item_area(&self, item: usize) -> Option<Rect> {
        let WidgetKind::List { rows, first, .. } = self.widget.kind else { return Some(self.area) };
        let row = item.checked_sub(first).filter(|&row| row < rows)?;

        let height = LIST_ROW * self.text_size;
        Some(Rect::from_min_size(
            self.area.min + Vec2::Y * row as f32 * height,
            self.area.size().with_y(height),
        ))
    }

    /// Returns the rectangle that a focus on `item` outlines, which is a key while an on-screen keyboard is in use.
    pub(in crate::ui) fn focus_area(&self, item: usize) -> Option<Rect> {
        match &self.widget.kind {
            WidgetKind::TextField(field)
                if let Some((keyboard, editor)) = field.keyboard.as_ref().zip(field.editor) =>
            {
                Some(keyboard.key_area(editor.key, self.keyboard_area()))
            }
            _ => self.item_area(item),
        }
    }

    /// Returns the rectangle of one of this many tabs.
    pub(in crate::ui) fn tab_area(&self, tab: usize, tabs: usize) -> Rect {
        let size = self.area.size() / vec2(tabs as f32, 1.0);
        Rect::from_min_size(self.area.min + Vec2::X * size.x * tab as f32, size)
    }

    /// Returns the rectangle in which a text field shows its text.
    pub(in crate::ui) fn text_box(&self) -> Rect {
        let WidgetKind::TextField(field) = &self.widget.kind else { return self.area };
        let right = self.area.max.x - INSET * self.text_size;
        let left = match field.label.is_empty() {
            true => self.area.min.x + INSET * self.text_size,
            false => right - text_box_width(field) * self.text_size,
        };
        Rect::new(left, self.area.min.y, right - left, CONTROL_HEIGHT * self.text_size)
    }

    /// Returns the rectangle of a text field's on-screen keyboard.
    pub(in crate::ui) fn keyboard_area(&self) -> Rect {
        let line = Vec2::Y * CONTROL_HEIGHT * self.text_size;
        Rect::from_min_size(self.area.min + line, self.area.size() - line)
            .inflated(-KEYBOARD_MARGIN * self.text_size)
    }
}
