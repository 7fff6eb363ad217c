//! Applies a player's stick and confirm button to a menu's widgets.

use std::mem;

use super::{
    Menu,
    cursor::Cursor,
    response::{Change, Response},
};
use crate::{
    game::GameIn,
    input::players::Button,
    spatial::space::Space,
    ui::{
        arrange::Arranged,
        widget::{WidgetKind, clamp_to_unit},
    },
};

/// The number of steps in which a stick moves a slider from end to end.
const SLIDER_STEPS: f32 = 10.0;

impl<Id: Copy + PartialEq> Menu<Id> {
    /// Applies one player's controls to the menu.
    pub(super) fn read_controls<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        seat: usize,
        responses: &mut Vec<Response<Id>>,
    ) {
        let player = game.players.get(seat);
        let Some(cursor) = self.cursors[seat].as_mut() else { return };
        let direction = cursor.step(player.menu_stick(), game.tick_seconds());
        if cursor.editor.is_some() {
            return cursor.edit(game, menu, direction, responses);
        }

        if let Some(direction) = direction {
            if let Some(change) = adjust(&mut menu.placed[cursor.index].widget.kind, direction.x) {
                return responses.push(cursor.response(change));
            }
            cursor.move_toward(menu, direction);
            menu.reveal(cursor.index, cursor.item);
        }

        if player.pressed_in_menu(Button::CONFIRM) {
            responses.extend(self.choose(game, menu, seat, false));
        }
    }

    /// Presses the widget that a player has focused. The widget itself is changed too, so that this tick's frames show
    /// the result.
    pub(super) fn choose<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        seat: usize,
        is_clicked: bool,
    ) -> Option<Response<Id>> {
        let cursor = self.cursors[seat]?;
        let kind = &mut menu.placed[cursor.index].widget.kind;
        let change = match kind {
            WidgetKind::Slider(..) => return None,
            WidgetKind::TextField(field) => {
                self.start_editing(game, field, seat, is_clicked);
                return None;
            }
            WidgetKind::List { .. } => Change::Picked(cursor.item),
            WidgetKind::Choice { .. } | WidgetKind::Tabs { .. } => adjust(kind, 1.0)?,
            WidgetKind::Toggle(_, is_on) => {
                *is_on = !*is_on;
                Change::Toggled(*is_on)
            }
            _ => Change::Pressed,
        };
        Some(cursor.response(change))
    }
}

impl<Id: Copy> Cursor<Id> {
    pub(super) fn response(&self, change: Change) -> Response<Id> {
        Response { seat: self.seat, id: self.id, change }
    }
}

/// Moves a slider, a choice or tabs by one `step` to the left (-1) or the right (1), and returns the change.
///
/// At its end, a slider does not change, which lets the focus go on to what is beside it.
pub(super) fn adjust(kind: &mut WidgetKind, step: f32) -> Option<Change> {
    match kind {
        _ if step == 0.0 => None,
        WidgetKind::Slider(_, value) => slide(value, ((*value * SLIDER_STEPS).round() + step) / SLIDER_STEPS),
        WidgetKind::Choice { options, chosen, .. } | WidgetKind::Tabs { titles: options, chosen } => {
            *chosen =
                (*chosen + options.len()).wrapping_add_signed(step as isize).checked_rem(options.len())?;
            Some(Change::Picked(*chosen))
        }
        _ => None,
    }
}

/// Sets a slider's value, and returns the change if there is one.
pub(super) fn slide(value: &mut f32, to: f32) -> Option<Change> {
    (mem::replace(value, clamp_to_unit(to)) != *value).then_some(Change::Slid(*value))
}
