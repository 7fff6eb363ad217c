//! The inspector's layout and drawing. The font is monospaced, so positions are counted in characters.

use fanlight_render::{
    Color, DrawList, Font, Rect, TextStyle,
    glam::{UVec2, Vec2, vec2},
};

use super::{
    FIELDS, Inspector, TREE,
    rows::{self, Field},
};
use crate::{data::reflect::Value, devtools::inspectable::Inspectable, game::GameIn, scene::SceneIn};

const TEXT_SIZE: f32 = 13.0;
/// The size of a character, in pixels.
const CELL: Vec2 = vec2(7.83, 17.0);
const COLUMNS: usize = 48;
/// The column at which a property's value starts.
const VALUE_COLUMN: usize = 18;
const NOTE_ROWS: usize = 3;
const BACKGROUND: Color = Color::hex(0x0e101a);
const BAND: Color = Color::hex(0x2a3050);
const FAINT: Color = Color::hex(0x959cb8);
const ACCENT: Color = Color::hex(0xffc145);
const ERROR: Color = Color::hex(0xff7a85);

/// The inspector's area, at the right edge of a window. From the top, it has the buttons, the tree, a title, the
/// properties and a note.
pub(super) struct Panel {
    area: Rect,
    /// How many rows fit in each of the two lists.
    pub(super) rows: [usize; 2],
}

/// A part of the panel that the mouse can be over. Rows count from the first visible row of their list.
pub(super) enum PanelSpot {
    Pause,
    Step,
    Node { row: usize, column: usize },
    Field { row: usize, is_on_mark: bool },
    Note,
}

impl Panel {
    pub(super) fn new(window: UVec2) -> Self {
        let size = window.as_vec2();
        let left = (size.x - (COLUMNS as f32 * CELL.x).ceil()).max(0.0);

        // The buttons and the title take a row each. The tree gets two fifths of what the note then leaves.
        let free = ((size.y / CELL.y) as usize).saturating_sub(2 + NOTE_ROWS);
        Self { area: Rect { min: vec2(left, 0.0), max: size }, rows: [free * 2 / 5, free - free * 2 / 5] }
    }

    pub(super) fn spot(&self, pixel: Vec2) -> Option<PanelSpot> {
        let [column, row] = self
            .area
            .contains(pixel)
            .then(|| ((pixel - self.area.min) / CELL).to_array().map(|it| it as usize))?;

        Some(match (row, row.checked_sub(self.rows[TREE] + 2)) {
            (0, _) if column < 12 => PanelSpot::Pause,
            (0, _) if column < 22 => PanelSpot::Step,
            (1.., _) if row <= self.rows[TREE] => PanelSpot::Node { row: row - 1, column },
            (_, Some(row)) if row < self.rows[FIELDS] => PanelSpot::Field { row, is_on_mark: column < 2 },
            _ => PanelSpot::Note,
        })
    }

    /// Returns the rectangle of a row, from `column` to the panel's right edge.
    fn cells(&self, row: usize, column: usize) -> Rect {
        let corner = (self.area.min + vec2(column as f32, row as f32) * CELL).round();
        Rect { min: corner, max: vec2(self.area.max.x, corner.y + CELL.y) }
    }

    /// Draws `text` from `column` on, cut short with an ellipsis at the column `end`.
    fn write(&self, list: &mut DrawList, row: usize, [column, end]: [usize; 2], text: &str, color: Color) {
        let room = end.saturating_sub(column);
        let text = if text.chars().nth(room).is_some() {
            text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
        } else {
            text.to_owned()
        };

        list.text_with(&text, self.cells(row, column).min, &text_style(color));
    }
}

impl Inspector {
    /// Outlines the selected node's objects, in a view of `scene`.
    pub(crate) fn outline<S: Inspectable>(&self, scene: &SceneIn<S>, list: &mut DrawList) {
        let objects = self
            .selected
            .filter(|_| self.is_open)
            .and_then(|node| scene.node(node))
            .into_iter()
            .flat_map(|node| node.objects());
        for bounds in objects.filter_map(|object| scene.world_bounds(object)) {
            S::outline(list, bounds, [3.0, 2.0], ACCENT);
        }
    }

    pub(crate) fn paint<S: Inspectable>(&self, game: &GameIn<S>, list: &mut DrawList, window: UVec2) {
        let panel = Panel::new(window);
        let scene = self.scene(game);
        let pause = if self.is_paused { "F5 resume" } else { "F5 pause" };

        if !self.is_open {
            let style = text_style(Color::WHITE).with_anchor(Vec2::ONE).with_outline(2.0, Color::BLACK);
            return list.text_with(&format!("F4 inspect  {pause}  F6 step"), window.as_vec2() - 6.0, &style);
        }

        list.rect(panel.area, BACKGROUND);
        list.clip(panel.area);

        let title = self
            .selected
            .and_then(|node| scene.node(node))
            .map(|node| node.path().escape_debug().to_string());
        for row in [0, panel.rows[TREE] + 1] {
            list.rect(panel.cells(row, 0), BAND);
        }
        panel.write(list, 0, [1, 12], pause, if self.is_paused { ACCENT } else { Color::WHITE });
        panel.write(list, 0, [13, 22], "F6 step", Color::WHITE);
        panel.write(list, 0, [23, COLUMNS], &format!("tick {} of {}", game.ticks(), self.scene), FAINT);
        panel.write(
            list,
            panel.rows[TREE] + 1,
            [1, COLUMNS],
            title.as_deref().unwrap_or("Click a node, or anything in a pane"),
            Color::WHITE,
        );

        self.paint_tree(scene, &panel, list);
        self.paint_fields(scene, &panel, list);

        let (note, color) = match (&self.edit, &*self.error_message) {
            (Some(_), "") => ("Enter sets it, and Escape leaves it.", FAINT),
            (None, "") => {
                ("Click a value to change it. ● marks an override: click that to revert it.", FAINT)
            }
            (_, note) => (note, ERROR),
        };
        let area = panel.cells(panel.rows[TREE] + panel.rows[FIELDS] + 2, 1);
        list.text_with(note, area.min + Vec2::Y * 4.0, &text_style(color).with_wrap(area.size().x - CELL.x));
    }

    fn paint_tree<S: Inspectable>(&self, scene: &SceneIn<S>, panel: &Panel, list: &mut DrawList) {
        for (row, (node, depth)) in (1..).zip(self.tree(scene).skip(self.scroll[TREE]).take(panel.rows[TREE]))
        {
            let (name, types) = rows::label(scene, node);
            let column = rows::indent(depth) + 2;
            if Some(node.id()) == self.selected {
                list.rect(panel.cells(row, 0), ACCENT.faded(0.25));
            }

            let fold = node
                .children()
                .next()
                .map_or("", |_| if self.unfolded.contains(&node.id()) { "▾" } else { "▸" });
            panel.write(list, row, [column - 2, column], fold, FAINT);
            panel.write(
                list,
                row,
                [column, COLUMNS],
                &name,
                if node.is_effectively_active() { Color::WHITE } else { FAINT },
            );
            panel.write(
                list,
                row,
                [column + name.chars().count() + usize::from(!name.is_empty()), COLUMNS],
                &types,
                FAINT,
            );
        }
    }

    fn paint_fields<S: Inspectable>(
        &self,
        scene: &SceneIn<S>,
        panel: &Panel,
        list: &mut DrawList,
    ) -> Option<()> {
        let node = self.selected?;
        for (row, field) in (panel.rows[TREE] + 2..)
            .zip(self.fields(scene).into_iter().skip(self.scroll[FIELDS]).take(panel.rows[FIELDS]))
        {
            let path = match field {
                Field::Property(path) => path,
                Field::Heading(heading) => {
                    panel.write(list, row, [1, COLUMNS], &heading, Color::hex(0x7fd0ff));
                    continue;
                }
            };
            let is_overridden = scene.is_overridden(node, &path).ok()?;
            let value = scene.property(node, &path).ok()?;

            let name = path.split_once('.').map_or(&*path, |(_, field)| field);
            panel.write(list, row, [0, 2], if is_overridden { "●" } else { "" }, ACCENT);
            panel.write(list, row, [2, VALUE_COLUMN - 1], name, if is_overridden { ACCENT } else { FAINT });

            if let Some(edit) = self.edit.as_ref().filter(|edit| edit.path == path) {
                // Long text scrolls, so that its end stays in view.
                let hidden = edit.text.chars().count().saturating_sub(COLUMNS - VALUE_COLUMN - 2);
                list.rect(
                    panel.cells(row, VALUE_COLUMN),
                    if edit.is_fresh { ACCENT.faded(0.35) } else { BAND },
                );
                panel.write(
                    list,
                    row,
                    [VALUE_COLUMN, COLUMNS],
                    &String::from_iter(edit.text.chars().skip(hidden).chain(['▏'])),
                    Color::WHITE,
                );
                continue;
            }

            if let Value::Color(color) = value {
                list.rect(panel.cells(row, COLUMNS - 4).inflated(-3.0), color);
            }
            panel.write(list, row, [VALUE_COLUMN, COLUMNS], &rows::written(scene, node, value), Color::WHITE);
        }
        Some(())
    }
}

/// Returns the style of the inspector's text, whose characters each fill one cell.
fn text_style(color: Color) -> TextStyle {
    TextStyle::new(TEXT_SIZE, color).with_font(&Font::monospace())
}
