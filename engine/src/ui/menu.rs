use std::sync::Arc;

use fanlight_render::{Color, glam::Vec2};

use super::{
    arrange::Arranged,
    cursor::{Cursor, items, workable},
    widget::{Widget, WidgetKind, unit},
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

/// A slider has this many steps for a stick.
const SLIDER_STEPS: f32 = 10.0;

/// Something that a player did to a menu.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Response<Id> {
    /// Who.
    pub seat: usize,
    /// To which widget.
    pub id: Id,
    /// What.
    pub change: Change,
}

/// What was done to a widget. The value is the game's to keep, and to give back in the next tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change {
    /// A button was pressed.
    Pressed,
    /// A toggle is now on, or off.
    Toggled(bool),
    /// A slider is now here.
    Slid(f32),
    /// This item of a list, or option of a choice, was chosen.
    Picked(usize),
}

/// Shows a [`Widget`] and lets people work it, each with a focus of their own.
///
/// They move with [`Stick::NAVIGATE`] and choose with [`Button::CONFIRM`]. The mouse moves the focus of the
/// player who has it; while no one has, it is the first user's at the keyboard, or else the first user's.
///
/// While a player has a focus, the controls of those two actions and of [`Button::BACK`] do nothing to that player's actions in the
/// game, and nor does a click on a widget. Their other controls work as usual.
///
/// A focus goes by its widget's id. When most of the widgets are replaced along with that one, they are a new page, and the focus
/// starts at the first.
///
/// ```
/// use fanlight::{prelude::*, ui::{Change, Menu, Widget}};
///
/// # let mut test = fanlight::testing::Headless::default();
/// # let game = test.game_mut();
/// let (mut menu, mut shake) = (Menu::for_everyone(), true);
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
    /// The one player who can work it, if not everyone can.
    owner: Option<usize>,
    is_in_pane: bool,
    backdrop: Color,
    /// The view that draws it.
    view: Option<u64>,
    /// What the cursors are in. It is kept while the menu is suspended.
    page: Option<Arc<Arranged<Id>>>,
    is_suspended: bool,
    cursors: [Option<Cursor<Id>>; Players::SEATS],
    /// The first item that shows of each list.
    scrolls: Vec<(Id, usize)>,
    /// The slider that the mouse is holding.
    dragging: Option<Id>,
}

impl<Id: Copy + PartialEq + Send + Sync + 'static> Menu<Id> {
    /// One over the whole window, in which every person has a cursor.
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

    /// One over the whole window, which only the player in `seat` can work.
    pub fn for_player(seat: usize) -> Self {
        Self { owner: Some(seat), ..Self::for_everyone() }
    }

    /// One in the pane of the player in `seat`, which only they can work.
    pub fn in_pane(seat: usize) -> Self {
        Self { is_in_pane: true, ..Self::for_player(seat) }
    }

    /// Painting this color over all that is behind it.
    #[must_use]
    pub fn with_backdrop(self, backdrop: Color) -> Self {
        Self { backdrop, ..self }
    }

    /// Shows `widget` until the next call, and returns what was done to it in this tick. Call it once a tick.
    ///
    /// The call that opens it takes no input, so the press that asked for the menu does not work it too.
    pub fn show<S: Space>(&mut self, game: &mut GameIn<S>, widget: Widget<Id>) -> Vec<Response<Id>> {
        let mut menu = Arranged::new(widget, game.theme());
        for (id, first) in &self.scrolls {
            let list = workable(&menu).find(|(_, other)| other == id);
            list.into_iter().for_each(|(index, _)| scroll(&mut menu, index, |_, _| *first));
        }
        let shown = game.views.iter().position(|view| Some(view.id) == self.view);
        let (users, mut responses) = (self.users(&game.players), Vec::new());
        let is_resuming = std::mem::take(&mut self.is_suspended);
        let old_page = self.page.take().filter(|_| shown.is_some() || is_resuming);
        for seat in 0..Players::SEATS {
            let (owner, stick) = (game.players.arrival(seat), game.players.get(seat).stick(Stick::NAVIGATE));
            let known =
                self.cursors[seat].take().filter(|cursor| cursor.owner == owner).zip(old_page.as_deref());
            if !users.contains(&seat) {
                continue;
            }
            self.cursors[seat] = match known {
                Some((cursor, old)) if is_resuming => cursor.resumed(stick).rejoin(old, &menu),
                Some((cursor, old)) => cursor.rejoin(old, &menu),
                None => Cursor::new(&menu, owner, stick),
            };
            responses.extend(known.and(shown).and_then(|_| self.steer(game, &mut menu, seat)));
        }
        responses.extend(shown.and_then(|view| self.point(game, &mut menu, view, &users)));

        self.scrolls.clear();
        self.scrolls.extend(menu.placed.iter().filter_map(|placed| match placed.widget.kind {
            WidgetKind::List { first, .. } => Some((placed.widget.id?, first)),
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

    /// Takes it off the screen. Everyone's focus starts afresh when it is next shown.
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

    /// Has everyone's focus start afresh when the menu is next shown. A new page needs this only if it has the ids of the old page.
    pub fn reset_focus(&mut self) {
        self.page = None;
        self.scrolls.clear();
    }

    /// The widget that the player in `seat` is on, with the item if it is a list.
    pub fn focus(&self, seat: usize) -> Option<(Id, usize)> {
        self.cursors.get(seat)?.map(|cursor| (cursor.id, cursor.item))
    }

    fn claim_controls<S: Space>(&self, game: &mut GameIn<S>, view: u64, page: Arc<Arranged<Id>>) {
        let seats =
            (0..Players::SEATS).filter(|&seat| self.cursors[seat].is_some()).map(|seat| 1 << seat).sum();
        let is_hit = move |pixel, pane| {
            let point = page.to_pixels(pane).inverse().transform_point2(pixel);
            workable(&page).any(|(index, _)| page.placed[index].area.contains(point))
        };
        game.open_menus.push(OpenMenu { view, seats, is_hit: Box::new(is_hit) });
    }

    fn open<S: Space>(&mut self, game: &mut GameIn<S>) -> usize {
        let mut view = ViewIn::overlay(|_, _| {}).with_background(self.backdrop);
        (view.player, self.view) = (self.owner.filter(|_| self.is_in_pane), Some(view.id));
        game.views.push(view);
        game.views.len() - 1
    }

    /// With no one seated, the mouse still works it as seat 0.
    fn users(&self, players: &Players) -> Vec<usize> {
        let people: Vec<_> = players.people().map(|player| player.seat()).collect();
        self.owner.map_or(if people.is_empty() { vec![0] } else { people }, |seat| {
            Vec::from_iter((seat < Players::SEATS).then_some(seat))
        })
    }

    fn steer<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        seat: usize,
    ) -> Option<Response<Id>> {
        let (player, cursor) = (game.players.get(seat), self.cursors[seat].as_mut()?);
        let way = cursor.step(player.stick(Stick::NAVIGATE), game.tick_seconds());
        if let Some(way) = way {
            // At its end, a slider lets the focus go on to what is beside it.
            if let WidgetKind::Slider(_, value) = menu.placed[cursor.index].widget.kind
                && way.x != 0.0
                && value != unit(way.x)
            {
                return slide(menu, cursor, seat, ((value * SLIDER_STEPS).round() + way.x) / SLIDER_STEPS);
            }
            if let WidgetKind::Choice { options, chosen, .. } = &mut menu.placed[cursor.index].widget.kind
                && way.x != 0.0
            {
                return Some(Response {
                    seat,
                    id: cursor.id,
                    change: cycle(chosen, way.x as isize, options.len()),
                });
            }
            cursor.go(menu, way);
            scroll(menu, cursor.index, |first, rows| {
                first.clamp((cursor.item + 1).saturating_sub(rows), cursor.item)
            });
        }
        player.pressed(Button::CONFIRM).then(|| choose(menu, cursor, seat))?
    }

    fn point<S: Space>(
        &mut self,
        game: &GameIn<S>,
        menu: &mut Arranged<Id>,
        view: usize,
        users: &[usize],
    ) -> Option<Response<Id>> {
        let (mouse, players) = (&game.mouse, &game.players);
        self.dragging = self.dragging.filter(|_| mouse.is_down(MouseButton::Left));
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
        let (cursor, pointer) = (self.cursors[seat].as_mut()?, mouse.pointer?);
        let pane = Some(game.panes_in(pointer.target)[view]).filter(|pane| !pane.is_empty())?;
        let point =
            menu.to_pixels(pane.size()).inverse().transform_point2(pointer.pixel - pane.origin().as_vec2());

        let (is_clicked, wheel) = (mouse.pressed(MouseButton::Left), mouse.wheel() as isize);
        if self.dragging != Some(cursor.id) {
            let is_in_use = is_clicked || mouse.moved() || wheel != 0;
            let (index, id) =
                workable(menu).find(|&(index, _)| is_in_use && menu.placed[index].area.contains(point))?;
            scroll(menu, index, |first, _| first.saturating_add_signed(-wheel));
            let is_under =
                |&item: &usize| menu.placed[index].item_area(item).is_some_and(|area| area.contains(point));
            (cursor.index, cursor.id, cursor.item) = (index, id, (0..items(menu, index)).find(is_under)?);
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

/// Gives a list a new first item, from the one it has and its number of rows.
fn scroll<Id>(menu: &mut Arranged<Id>, index: usize, to: impl FnOnce(usize, usize) -> usize) {
    if let WidgetKind::List { items, rows, first } = &mut menu.placed[index].widget.kind {
        *first = to(*first, *rows).min(items.len() - *rows);
    }
}

fn cycle(chosen: &mut usize, step: isize, options: usize) -> Change {
    *chosen = (*chosen + options).wrapping_add_signed(step) % options;
    Change::Picked(*chosen)
}

/// Both of these change the widget too, so that this tick's frames show it.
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

fn slide<Id: Copy>(
    menu: &mut Arranged<Id>,
    cursor: &Cursor<Id>,
    seat: usize,
    to: f32,
) -> Option<Response<Id>> {
    let WidgetKind::Slider(_, value) = &mut menu.placed[cursor.index].widget.kind else { return None };
    (std::mem::replace(value, unit(to)) != *value).then_some(Response {
        seat,
        id: cursor.id,
        change: Change::Slid(*value),
    })
}
