//! Applies the mouse to a menu's widgets.

use fanlight_render::glam::Vec2;

use super::{
    Menu,
    cursor::focusable,
    operate::slide,
    response::{Change, Response},
};
use crate::{
    game::GameIn,
    input::{
        devices::MouseButton,
        players::{Device, Players},
    },
    spatial::space::Space,
    ui::{arrange::Arranged, widget::WidgetKind},
};

impl<Id: Copy + PartialEq> Menu<Id> {
    /// Applies the mouse to the menu, which is drawn by view number `view`.
    pub(super) fn read_mouse<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        view: usize,
        users: &[usize],
        responses: &mut Vec<Response<Id>>,
    ) {
        let mouse = &game.mouse;
        self.dragging = self.dragging.filter(|_| mouse.is_down(MouseButton::Left));

        let Some((seat, pointer)) = mouse_user(&game.players, users).zip(mouse.pointer) else { return };
        let pane = game.panes_in(pointer.target)[view];
        if pane.is_empty() {
            return;
        }
        let point =
            menu.to_pixels(pane.size()).inverse().transform_point2(pointer.pixel - pane.origin().as_vec2());

        let is_clicked = mouse.pressed(MouseButton::Left);
        let wheel = mouse.wheel() as isize;
        if wheel != 0 && users.contains(&seat) {
            menu.scroll_under(point, wheel.saturating_neg());
        }

        // An edit keeps the focus until a click outside its field.
        let Some(cursor) = self.cursors[seat].as_mut() else { return };
        if cursor.editor.is_some() {
            if !is_clicked || menu.placed[cursor.index].area.contains(point) {
                return;
            }
            cursor.editor = None;
            responses.push(cursor.response(Change::Entered));
        }

        // A mouse that lies still must not take the focus back from a stick.
        if self.dragging != Some(cursor.id) && (is_clicked || mouse.moved() || wheel != 0) {
            let Some((place, item)) = target(menu, seat, point) else { return };
            cursor.move_to(menu, place, item);
            if is_clicked {
                responses.extend(self.click(game, menu, seat, point));
            }
        }

        if let Some(cursor) = self.cursors[seat].filter(|cursor| self.dragging == Some(cursor.id)) {
            let placed = &mut menu.placed[cursor.index];
            let [start, end] = placed.track().map(|end| end.x);
            if let WidgetKind::Slider(_, value) = &mut placed.widget.kind {
                responses
                    .extend(slide(value, (point.x - start) / (end - start)).map(|it| cursor.response(it)));
            }
        }
    }

    /// Clicks the widget that a player has focused, at `point`.
    fn click<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        seat: usize,
        point: Vec2,
    ) -> Option<Response<Id>> {
        let cursor = self.cursors[seat]?;
        let placed = &mut menu.placed[cursor.index];
        let is_on_track = point.x > placed.track()[0].x - placed.text_size;

        match &mut placed.widget.kind {
            WidgetKind::Slider(..) => {
                self.dragging = is_on_track.then_some(cursor.id);
                None
            }
            WidgetKind::Tabs { titles, chosen } => {
                let share = (point.x - placed.area.min.x) / placed.area.size().x;
                *chosen = ((share * titles.len() as f32) as usize).min(titles.len().checked_sub(1)?);
                Some(cursor.response(Change::Picked(*chosen)))
            }
            _ => self.choose(game, menu, seat, true),
        }
    }
}

/// Returns the seat that the mouse acts for.
fn mouse_user(players: &Players, users: &[usize]) -> Option<usize> {
    let typist =
        users.iter().copied().find(|&seat| players.get(seat).device().and_then(Device::share).is_some());

    let seat = players.mouse_seat().or(typist).or(users.first().copied())?;
    players.get(seat).rebinding().is_none().then_some(seat)
}

/// Returns the index and the id of the innermost widget under `point` that a player can focus, and the item there.
fn target<Id: Copy>(menu: &Arranged<Id>, seat: usize, point: Vec2) -> Option<((usize, Id), usize)> {
    let is_under =
        |&(index, _): &(usize, Id)| menu.placed[index].area.contains(point) && menu.is_in_view(index);
    let (index, id) = focusable(menu, seat).filter(is_under).last()?;

    let placed = &menu.placed[index];
    let item = placed
        .visible_rows()
        .find(|&item| placed.item_area(item).is_some_and(|area| area.contains(point)))?;
    Some(((index, id), item))
}
