//! Interactive menus, with a focus for each player.

use std::{mem, sync::Arc};

use fanlight_render::{Color, glam::Vec2};

use super::{
    arrange::Arranged,
    cursor::{Cursor, focusable},
    widget::{Widget, WidgetKind, clamp_to_unit},
};
use crate::{
    game::{GameIn, OpenMenu},
    input::{
        devices::MouseButton,
        players::{Button, Device, Players, Stick},
    },
    spatial::space::Space,
    views::view::ViewIn,
};

/// The number of steps in which a stick moves a slider from end to end.
const SLIDER_STEPS: f32 = 10.0;

/// A player's action on a menu, as [`Menu::show`] reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response<Id> {
    /// The seat of the player who acted.
    pub seat: usize,
    /// The id of the widget that was used.
    pub id: Id,
    /// The change that the player made to the widget.
    pub change: Change,
}

/// A change that a player made to a widget. The game keeps the new value, and builds the next tick's widget with it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// A button was pressed.
    Pressed,
    /// A toggle was switched on (`true`) or off (`false`).
    Toggled(bool),
    /// A slider was moved to this value, from 0 to 1.
    Slid(f32),
    /// The list item, or the option of a choice, with this index was chosen.
    Picked(usize),
}

/// An interactive menu: shows a [`Widget`] and lets people use it, each with a focus of their own.
///
/// Players move their focus with [`Stick::NAVIGATE`] and choose with [`Button::CONFIRM`]. The mouse moves the focus of
/// the player whose device it is. While no player has the mouse, it acts for the menu's first user at the keyboard, or
/// else for its first user.
///
/// While a player has a focus, the controls of those two actions and of [`Button::BACK`] do not trigger that player's
/// actions in the game, and nor does a click on a widget. The player's other controls work as usual.
///
/// A focus follows its widget's id from tick to tick. When most of the widgets are replaced along with the focused one,
/// they count as a new page, and the focus starts at the first widget.
///
/// ```
/// use fanlight::{prelude::*, ui::{Change, Menu, Widget}};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let mut menu = Menu::for_everyone();
/// let mut shake = true;
/// game.add_step(Phase::Step, move |game| {
///     let rows = [Widget::toggle("shake", "Screen shake", shake), Widget::button("quit", "Quit")];
///     for response in menu.show(game, Widget::column(rows).in_panel()) {
///         match response.change {
///             Change::Toggled(is_on) => shake = is_on,
///             _ => game.quit(),
///         }
///     }
/// });
/// ```
#[derive(Debug)]
pub struct Menu<Id> {
    /// The seat of the only player who can use the menu, or `None` if everyone can.
    owner: Option<usize>,
    is_in_pane: bool,
    backdrop: Color,
    /// The id of the view that draws the menu.
    view: Option<u64>,
    /// The widgets that the cursors refer to. They are kept while the menu is suspended.
    page: Option<Arc<Arranged<Id>>>,
    is_suspended: bool,
    cursors: [Option<Cursor<Id>>; Players::SEATS],
    /// The id and the first visible item of each list that is scrolled.
    scrolls: Vec<(Id, usize)>,
    /// The slider that the mouse is dragging.
    dragging: Option<Id>,
}

impl<Id: Copy + PartialEq + Send + Sync + 'static> Menu<Id> {
    /// Creates a menu over the whole window, in which every person has a focus.
    pub fn for_everyone() -> Self {
        Self {
            owner: None,
            is_in_pane: false,
            backdrop: Color::TRANSPARENT,
            view: None,
            page: None,
            is_suspended: false,
            cursors: [None; Players::SEATS],
            scrolls: Vec::new(),
            dragging: None,
        }
    }

    /// Creates a menu over the whole window, which only the player in `seat` can use.
    pub fn for_player(seat: usize) -> Self {
        Self { owner: Some(seat), ..Self::for_everyone() }
    }

    /// Creates a menu in the pane of the player in `seat`, which only that player can use.
    pub fn in_pane(seat: usize) -> Self {
        Self { is_in_pane: true, ..Self::for_player(seat) }
    }

    /// Returns the menu with this color painted over everything behind it. The default is transparent.
    #[must_use]
    pub fn with_backdrop(self, backdrop: Color) -> Self {
        Self { backdrop, ..self }
    }

    /// Shows `widget` until the next call, and returns what players did to it in this tick. Call this once a tick.
    ///
    /// The call that opens the menu takes no input, so the press that asked for the menu does not operate it too.
    pub fn show<S: Space>(&mut self, game: &mut GameIn<S>, widget: Widget<Id>) -> Vec<Response<Id>> {
        // The widgets are new in every tick, so the lists' scroll positions are put back.
        let mut menu = Arranged::new(widget, game.theme(), self.page.as_deref());
        for (id, first) in &self.scrolls {
            let list = focusable(&menu).find(|(_, other)| other == id);
            if let Some((index, _)) = list {
                scroll(&mut menu, index, |_, _| *first);
            }
        }

        let shown = game.views.iter().position(|view| Some(view.id) == self.view);
        let users = self.users(&game.players);
        let is_resuming = mem::take(&mut self.is_suspended);
        let old_page = self.page.take().filter(|_| shown.is_some() || is_resuming);

        // Carry each cursor over to the new widgets. Only a cursor that was already on the screen takes input.
        let mut responses = Vec::new();
        for seat in 0..Players::SEATS {
            let owner = game.players.arrival(seat);
            let stick = game.players.get(seat).stick(Stick::NAVIGATE);
            let known =
                self.cursors[seat].take().filter(|cursor| cursor.owner == owner).zip(old_page.as_deref());
            if !users.contains(&seat) {
                continue;
            }

            self.cursors[seat] = match known {
                Some((cursor, old)) if is_resuming => cursor.resumed(stick).carry_over(old, &menu),
                Some((cursor, old)) => cursor.carry_over(old, &menu),
                None => Cursor::new(&menu, owner, stick),
            };
            responses.extend(known.and(shown).and_then(|_| self.read_controls(game, &mut menu, seat)));
        }
        responses.extend(shown.and_then(|view| self.read_mouse(game, &mut menu, view, &users)));

        self.scrolls.clear();
        self.scrolls.extend(menu.placed.iter().filter_map(|placed| match placed.widget.kind {
            WidgetKind::List { first: first @ 1.., .. } => Some((placed.widget.id?, first)),
            _ => None,
        }));

        let focus =
            |&seat: &usize| self.cursors[seat].map(|it| (it.index, it.item, game.players.get(seat).color()));
        let focuses: Vec<_> = users.iter().filter_map(focus).collect();

        let view = shown.unwrap_or_else(|| self.open(game));
        let page = Arc::new(menu);
        self.claim_controls(game, game.views[view].id, Arc::clone(&page));
        self.page = Some(Arc::clone(&page));
        game.views[view].set_hud(move |_, list| page.paint(list, &focuses));
        responses
    }

    /// Takes the menu off the screen. Everyone's focus starts afresh when the menu is next shown.
    pub fn hide<S: Space>(&mut self, game: &mut GameIn<S>) {
        self.suspend(game);
        self.reset_focus();
    }

    /// Takes the menu off the screen and keeps everyone's focus, as while another screen is open over it.
    pub fn suspend<S: Space>(&mut self, game: &mut GameIn<S>) {
        game.views.retain(|view| Some(view.id) != self.view);
        self.view = None;
        self.dragging = None;
        self.is_suspended = true;
    }

    /// Makes everyone's focus start afresh when the menu is next shown. A new page needs this only if it has the ids of
    /// the old page.
    pub fn reset_focus(&mut self) {
        self.page = None;
        self.scrolls.clear();
    }

    /// Returns the id of the widget that the player in `seat` has focused, and the index of the item if the widget is a
    /// list (otherwise 0).
    pub fn focus(&self, seat: usize) -> Option<(Id, usize)> {
        self.cursors.get(seat)?.map(|cursor| (cursor.id, cursor.item))
    }

    /// Tells the game that the menu is open, so that its users' menu controls do not trigger the game's actions.
    fn claim_controls<S: Space>(&self, game: &mut GameIn<S>, view: u64, page: Arc<Arranged<Id>>) {
        let seats =
            (0..Players::SEATS).filter(|&seat| self.cursors[seat].is_some()).map(|seat| 1 << seat).sum();
        let is_hit = move |pixel, pane| {
            let point = page.to_pixels(pane).inverse().transform_point2(pixel);
            focusable(&page).any(|(index, _)| page.placed[index].area.contains(point))
        };

        game.open_menus.push(OpenMenu { view, seats, is_hit: Box::new(is_hit) });
    }

    /// Adds the view that draws the menu, and returns its index.
    fn open<S: Space>(&mut self, game: &mut GameIn<S>) -> usize {
        let mut view = ViewIn::overlay(|_, _| {}).with_background(self.backdrop);
        view.player = self.owner.filter(|_| self.is_in_pane);
        self.view = Some(view.id);

        game.views.push(view);
        game.views.len() - 1
    }

    /// Returns the seats that can use the menu. With no one seated, the mouse still operates it as seat 0.
    fn users(&self, players: &Players) -> Vec<usize> {
        let people: Vec<_> = players.people().map(|player| player.seat()).collect();
        self.owner.map_or(if people.is_empty() { vec![0] } else { people }, |seat| {
            Vec::from_iter((seat < Players::SEATS).then_some(seat))
        })
    }

    /// Applies one player's stick and confirm button to the menu.
    fn read_controls<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        seat: usize,
    ) -> Option<Response<Id>> {
        let player = game.players.get(seat);
        let cursor = self.cursors[seat].as_mut()?;

        let direction = cursor.step(player.stick(Stick::NAVIGATE), game.tick_seconds());
        if let Some(direction) = direction {
            // At its end, a slider lets the focus go on to what is beside it.
            if let WidgetKind::Slider(_, value) = menu.placed[cursor.index].widget.kind
                && direction.x != 0.0
                && value != clamp_to_unit(direction.x)
            {
                return slide(
                    menu,
                    cursor,
                    seat,
                    ((value * SLIDER_STEPS).round() + direction.x) / SLIDER_STEPS,
                );
            }

            if let WidgetKind::Choice { options, chosen, .. } = &mut menu.placed[cursor.index].widget.kind
                && direction.x != 0.0
            {
                return Some(Response {
                    seat,
                    id: cursor.id,
                    change: cycle(chosen, direction.x as isize, options.len()),
                });
            }

            cursor.move_toward(menu, direction);
            scroll(menu, cursor.index, |first, rows| {
                first.clamp((cursor.item + 1).saturating_sub(rows), cursor.item)
            });
        }

        player.pressed(Button::CONFIRM).then(|| choose(menu, cursor, seat))?
    }

    /// Applies the mouse to the menu, which is drawn by view number `view`.
    fn read_mouse<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        view: usize,
        users: &[usize],
    ) -> Option<Response<Id>> {
        let mouse = &game.mouse;
        let players = &game.players;
        self.dragging = self.dragging.filter(|_| mouse.is_down(MouseButton::Left));

        // Find the player whom the mouse acts for.
        let holder = players
            .iter()
            .find(|player| player.device() == Some(Device::KeyboardAndMouse))
            .map(|it| it.seat());
        let typist =
            users.iter().copied().find(|&seat| players.get(seat).device().and_then(Device::share).is_some());
        let seat = holder
            .or(typist)
            .or(users.first().copied())
            .filter(|&seat| players.get(seat).rebinding().is_none())?;
        let cursor = self.cursors[seat].as_mut()?;

        let pointer = mouse.pointer?;
        let pane = Some(game.panes_in(pointer.target)[view]).filter(|pane| !pane.is_empty())?;
        let point =
            menu.to_pixels(pane.size()).inverse().transform_point2(pointer.pixel - pane.origin().as_vec2());

        let is_clicked = mouse.pressed(MouseButton::Left);
        let wheel = mouse.wheel() as isize;
        if self.dragging != Some(cursor.id) {
            // A mouse that lies still must not take the focus back from a stick.
            let is_in_use = is_clicked || mouse.moved() || wheel != 0;
            let (index, id) =
                focusable(menu).find(|&(index, _)| is_in_use && menu.placed[index].area.contains(point))?;
            scroll(menu, index, |first, _| first.saturating_add_signed(-wheel));

            let is_under =
                |&item: &usize| menu.placed[index].item_area(item).is_some_and(|area| area.contains(point));
            cursor.item = menu.placed[index].visible_items().find(is_under)?;
            cursor.index = index;
            cursor.id = id;

            let placed = &menu.placed[index];
            let is_on_track = matches!(placed.widget.kind, WidgetKind::Slider(..))
                && point.x > placed.track()[0].x - placed.text_size;
            if !(is_clicked && is_on_track) {
                return is_clicked.then(|| choose(menu, cursor, seat))?;
            }
            self.dragging = Some(id);
        }

        let [Vec2 { x: start, .. }, Vec2 { x: end, .. }] = menu.placed[cursor.index].track();
        slide(menu, cursor, seat, (point.x - start) / (end - start))
    }
}

/// Scrolls the widget at `index`, if it is a list. `to` takes the first visible item and the number of rows, and
/// returns the new first item.
fn scroll<Id>(menu: &mut Arranged<Id>, index: usize, to: impl FnOnce(usize, usize) -> usize) {
    if let WidgetKind::List { items, rows, first } = &mut menu.placed[index].widget.kind {
        *first = to(*first, *rows).min(items.len() - *rows);
    }
}

/// Moves a choice on by `step` options, wrapping around.
fn cycle(chosen: &mut usize, step: isize, options: usize) -> Change {
    *chosen = (*chosen + options).wrapping_add_signed(step) % options;
    Change::Picked(*chosen)
}

/// Presses the focused widget. The widget itself is changed too, so that this tick's frames show the result.
fn choose<Id: Copy>(menu: &mut Arranged<Id>, cursor: &Cursor<Id>, seat: usize) -> Option<Response<Id>> {
    let change = match &mut menu.placed[cursor.index].widget.kind {
        WidgetKind::Button(_) => Change::Pressed,
        WidgetKind::List { .. } => Change::Picked(cursor.item),
        WidgetKind::Choice { options, chosen, .. } => cycle(chosen, 1, options.len()),
        WidgetKind::Toggle(_, is_on) => {
            *is_on = !*is_on;
            Change::Toggled(*is_on)
        }
        _ => return None,
    };
    Some(Response { seat, id: cursor.id, change })
}

/// Moves the focused slider to `to`, and reports the change if there is one. The widget itself is changed too, so that
/// this tick's frames show the result.
fn slide<Id: Copy>(
    menu: &mut Arranged<Id>,
    cursor: &Cursor<Id>,
    seat: usize,
    to: f32,
) -> Option<Response<Id>> {
    let WidgetKind::Slider(_, value) = &mut menu.placed[cursor.index].widget.kind else { return None };
    let previous = mem::replace(value, clamp_to_unit(to));

    (previous != *value).then_some(Response { seat, id: cursor.id, change: Change::Slid(*value) })
}
