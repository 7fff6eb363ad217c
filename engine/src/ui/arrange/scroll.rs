//! Scrolls lists and grids, by whole rows.

use std::iter;

use fanlight_render::glam::Vec2;

use super::{Arranged, placed::Cell};
use crate::ui::widget::WidgetKind;

impl<Id> Arranged<Id> {
    /// Whether the widget at `index` is in a visible row of each grid around it.
    pub(in crate::ui) fn is_in_view(&self, index: usize) -> bool {
        self.cells_around(index).all(|cell| self.placed[cell.grid].visible_rows().contains(&cell.row))
    }

    /// Scrolls as little as will show the widget at `index`, and its `item` if the widget is a list.
    pub(in crate::ui) fn reveal(&mut self, index: usize, item: usize) {
        let cells = self.cells_around(index).map(|cell| (cell.grid, cell.row));
        let own = matches!(self.placed[index].widget.kind, WidgetKind::List { .. }).then_some((index, item));
        for (scrolled, row) in Vec::from_iter(cells.chain(own)) {
            let rows = self.placed[scrolled].visible_rows();
            self.scroll_to(scrolled, rows.start.max((row + 1).saturating_sub(rows.len())).min(row));
        }
    }

    /// Scrolls the innermost list or grid under `point` that has hidden rows.
    pub(in crate::ui) fn scroll_under(&mut self, point: Vec2, rows: isize) {
        let is_target = |&index: &usize| {
            let placed = &self.placed[index];
            placed.visible_rows().len() < placed.all_rows()
                && placed.area.contains(point)
                && self.is_in_view(index)
        };
        if let Some(index) = (0..self.placed.len()).rfind(is_target) {
            self.scroll_to(index, self.placed[index].visible_rows().start.saturating_add_signed(rows));
        }
    }

    /// Scrolls the widget at `index` by one row, up for -1 and down for 1, if that leaves row `kept` in view. Returns
    /// whether the widget has scrolled.
    pub(in crate::ui) fn nudge(&mut self, index: usize, step: isize, kept: Option<usize>) -> bool {
        let rows = self.placed[index].visible_rows();
        let first = rows.start.saturating_add_signed(step);
        if kept.is_none_or(|kept| (first..first + rows.len()).contains(&kept)) {
            self.scroll_to(index, first);
        }
        self.placed[index].visible_rows() != rows
    }

    /// Makes `row` the first visible row of the widget at `index`, if the widget is a list or a grid.
    fn scroll_to(&mut self, index: usize, row: usize) {
        let placed = &mut self.placed[index];
        let row = row.min(placed.all_rows() - placed.visible_rows().len());
        let (WidgetKind::List { first, .. } | WidgetKind::Grid { first, .. }) = &mut placed.widget.kind
        else {
            return;
        };
        let rows_moved = std::mem::replace(first, row) as f32 - row as f32;

        // The cells of a grid are widgets of their own, and the first of them has the height of a row.
        let gap = placed.widget.gap.unwrap_or(self.theme.gap);
        let end = placed.end;
        let inside = &mut self.placed[index + 1..end];
        if let Some(cell) = inside.first().filter(|_| rows_moved != 0.0) {
            let offset = Vec2::Y * (cell.area.size().y + gap) * rows_moved;
            inside.iter_mut().for_each(|placed| placed.area = placed.area.translated(offset));
        }
    }

    fn cells_around(&self, index: usize) -> impl Iterator<Item = Cell> {
        iter::successors(self.placed[index].cell, |cell| self.placed[cell.grid].cell)
    }
}

impl<Id: Copy + PartialEq> Arranged<Id> {
    /// Scrolls each list and grid as it was in `old`, since the widgets are new in every tick.
    ///
    /// A list is known by its id. A grid is known by most of the ids in its visible cells, or by its index if it has none.
    pub(in crate::ui) fn scroll_as(&mut self, old: &Self) {
        for (index, placed) in old.placed.iter().enumerate().filter(|(_, it)| it.visible_rows().start > 0) {
            let find = |id| self.placed.iter().position(|placed| placed.widget.id == Some(id));
            let visible = (index + 1..placed.end).filter(|&inner| old.is_in_view(inner));
            let is_own = |inner: &usize| old.placed[*inner].cell.is_some_and(|cell| cell.grid == index);
            let ids = Vec::from_iter(visible.filter(is_own).filter_map(|inner| old.placed[inner].widget.id));
            let grids = Vec::from_iter(ids.iter().filter_map(|&id| Some(self.placed[find(id)?].cell?.grid)));

            let same = match placed.widget.id {
                Some(id) => find(id),
                None if ids.is_empty() => Some(index).filter(|&index| index < self.placed.len()),
                None => grids
                    .iter()
                    .copied()
                    .max_by_key(|grid| grids.iter().filter(|&other| other == grid).count()),
            };
            if let Some(same) = same {
                self.scroll_to(same, placed.visible_rows().start);
            }
        }
    }
}
