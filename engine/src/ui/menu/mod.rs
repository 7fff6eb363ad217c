//! Interactive menus, with a focus for each player.

mod cursor;
mod editing;
mod mouse;
mod operate;
mod response;

use std::{fmt, mem, rc::Rc, sync::Arc};

use fanlight_render::{Color, Rect};

use self::cursor::{Cursor, focusable};
pub use self::response::{Change, Response};
use super::{
    arrange::Arranged,
    widget::{Widget, WidgetKind},
};
use crate::{
    game::{GameIn, OpenMenu},
    input::players::Players,
    spatial::space::Space,
    views::view::{ViewId, ViewIn, blank_hud, hud},
};

/// An interactive menu: shows a [`Widget`] and lets people use it, each with a focus of their own.
///
/// Players move their focus with [`Stick::NAVIGATE`](crate::Stick::NAVIGATE) and choose with [`Button::CONFIRM`](crate::Button::CONFIRM). The mouse moves the focus of
/// the player whose device it is. While no player has the mouse, it acts for the menu's first user at the keyboard, or
/// else for its first user.
///
/// While a player has a focus, the controls of those two actions and of [`Button::BACK`](crate::Button::BACK) do not trigger that player's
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
#[derive(Clone)]
#[cfg_attr(
    feature = "saves",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound(serialize = "Id: Copy + serde::Serialize"))
)]
pub struct Menu<Id> {
    /// The seat of the only player who can use the menu, or `None` if everyone can.
    owner: Option<usize>,
    is_in_pane: bool,
    backdrop: Color,
    /// The id of the view that draws the menu.
    view: Option<ViewId>,
    /// The widgets that the cursors refer to. They are kept while the menu is suspended.
    #[cfg_attr(feature = "saves", serde(with = "super::arrange::saved"))]
    page: Option<Arc<Arranged<Id>>>,
    is_suspended: bool,
    cursors: [Option<Cursor<Id>>; Players::SEATS],
    /// The widget and the item that the game has asked each seat to focus next.
    requests: [Option<(Id, usize)>; Players::SEATS],
    /// The slider that the mouse is dragging.
    dragging: Option<Id>,
}

/// The page is left out, because a checksum reads this text and a page shows the user's language and settings.
impl<Id: fmt::Debug> fmt::Debug for Menu<Id> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cursors = Vec::from_iter(self.cursors.iter().flatten());
        f.debug_struct("Menu").field("owner", &self.owner).field("cursors", &cursors).finish_non_exhaustive()
    }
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
            requests: [None; Players::SEATS],
            dragging: None,
        }
    }

    /// Creates a menu over the whole window, which only the player in `seat` can use.
    pub fn for_player(seat: usize) -> Self {
        Self { owner: Some(seat), ..Self::for_everyone() }
    }

    /// Creates a menu in the pane of the player in `seat`, which only that player can use.
    ///
    /// A [dynamic split](crate::Layout::dynamic) glides to fixed panes while the menu is shown.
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
    pub fn show<S: Space>(&mut self, game: &mut GameIn<S>, mut widget: Widget<Id>) -> Vec<Response<Id>> {
        self.add_screen_keyboards(game, &mut widget);
        let mut menu = Arranged::new(widget, game.theme(), self.page.as_deref());
        if let Some(old) = &self.page {
            menu.scroll_as(old);
        }

        let shown = game.views.iter().position(|view| Some(view.id) == self.view);
        let users = self.users(&game.players);
        let active = self.carry_cursors_over(&game.players, &users, &mut menu, shown.is_some());

        let before = self.places();
        let mut responses = Vec::new();
        for seat in active {
            self.read_controls(game, &mut menu, seat, &mut responses);
        }
        if let Some(view) = shown {
            self.read_mouse(game, &mut menu, view, &users, &mut responses);
        }
        self.show_editors(game, &mut menu);

        play_sounds(game, &menu, &responses, before != self.places());

        let view = shown.unwrap_or_else(|| self.open(game));
        self.present(game, view, Arc::new(menu));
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
        self.cursors.iter_mut().flatten().for_each(|cursor| cursor.editor = None);
        self.is_suspended = true;
    }

    /// Makes everyone's focus start afresh when the menu is next shown. A new page needs this only if it has the ids of
    /// the old page.
    pub fn reset_focus(&mut self) {
        self.page = None;
    }

    /// Moves the focus of the player in `seat` to the widget with this `id` when the menu is next shown, and scrolls the
    /// widget into view. Nothing happens if the player cannot focus such a widget then.
    pub fn set_focus(&mut self, seat: usize, id: Id) {
        self.set_focus_in_list(seat, id, 0);
    }

    /// Moves a focus as [`set_focus`](Self::set_focus) does, to the item with this index in a list.
    pub fn set_focus_in_list(&mut self, seat: usize, id: Id, item: usize) {
        if let Some(request) = self.requests.get_mut(seat) {
            *request = Some((id, item));
        }
    }

    /// Returns the id of the widget that the player in `seat` has focused, and the index of the item if the widget is a
    /// list (otherwise 0).
    pub fn focus(&self, seat: usize) -> Option<(Id, usize)> {
        self.cursors.get(seat)?.map(|cursor| (cursor.id, cursor.item))
    }

    /// Returns the text of the text field with this `id`, after the edits of the last call to [`show`](Self::show).
    pub fn text(&self, id: Id) -> Option<&str> {
        self.page.as_ref()?.placed.iter().find_map(|placed| match &placed.widget.kind {
            WidgetKind::TextField(field) if placed.widget.id == Some(id) => Some(field.text.as_str()),
            _ => None,
        })
    }

    /// Whether the player in `seat` is editing a text field. The game sees none of that player's menu actions meanwhile,
    /// so the button that erases a letter does not also close the menu.
    pub fn is_editing(&self, seat: usize) -> bool {
        self.cursors.get(seat).copied().flatten().is_some_and(|cursor| cursor.editor.is_some())
    }

    /// Moves each user's cursor to the new widgets, and returns the seats whose cursors were already on the screen.
    fn carry_cursors_over(
        &mut self,
        players: &Players,
        users: &[usize],
        menu: &mut Arranged<Id>,
        is_shown: bool,
    ) -> Vec<usize> {
        let is_resuming = mem::take(&mut self.is_suspended);
        let old_page = self.page.take().filter(|_| is_shown || is_resuming);

        let mut active = Vec::new();
        for seat in 0..Players::SEATS {
            let owner = players.arrival(seat);
            let stick = players.get(seat).menu_stick();
            let known =
                self.cursors[seat].take().filter(|cursor| cursor.owner == owner).zip(old_page.as_deref());
            let request = self.requests[seat].take();
            if !users.contains(&seat) {
                continue;
            }

            let cursor = match known {
                Some((cursor, old)) if is_resuming => cursor.resumed(stick).carry_over(old, menu),
                Some((cursor, old)) => cursor.carry_over(old, menu),
                None => Cursor::new(menu, seat, owner, stick),
            };
            let Some(mut cursor) = cursor else { continue };

            if let Some((id, item)) = request
                && let Some(place) = focusable(menu, seat).find(|&(_, other)| other == id)
            {
                cursor.move_to(menu, place, item);
            }
            // A focus that stays where it is leaves the scrolling to the other players and to the wheel.
            if request.is_some()
                || known.is_none_or(|(old, _)| (old.id, old.index) != (cursor.id, cursor.index))
            {
                menu.reveal(cursor.index, cursor.item);
            }

            self.cursors[seat] = Some(cursor);
            active.extend((is_shown && known.is_some()).then_some(seat));
        }
        active
    }

    /// Has view number `view` draw the page, and tells the game which controls the menu's users are busy with.
    fn present<S: Space>(&mut self, game: &mut GameIn<S>, view: usize, page: Arc<Arranged<Id>>) {
        let cursors = Vec::from_iter(self.cursors.iter().flatten().copied());
        let focuses =
            Vec::from_iter(cursors.iter().map(|it| (it.index, it.item, game.players.get(it.seat).color())));

        let clickable = Arc::clone(&page);
        let is_hit = move |pixel, pane| {
            let point = clickable.to_pixels(pane).inverse().transform_point2(pixel);
            let mut controls = clickable.placed.iter().enumerate().filter(|(_, it)| it.widget.id.is_some());
            controls.any(|(index, placed)| placed.area.contains(point) && clickable.is_in_view(index))
        };
        let typists = cursors.iter().filter(|it| it.editor.is_some_and(|it| it.is_typed));
        let typed_field = typists.clone().find(|it| !game.is_remote(it.seat)).map(|cursor| {
            let (page, area) = (Arc::clone(&page), page.placed[cursor.index].text_box());
            Rc::new(move |pane| {
                let [min, max] =
                    [area.min, area.max].map(|corner| page.to_pixels(pane).transform_point2(corner));
                Rect::from_min_size(min, max - min)
            }) as _
        });

        game.open_menus.push(OpenMenu {
            view: game.views[view].id,
            seats: cursors.iter().map(|it| 1 << it.seat).sum(),
            editing: cursors.iter().filter(|it| it.editor.is_some()).map(|it| 1 << it.seat).sum(),
            typing: typists.map(|it| 1 << it.seat).sum(),
            is_hit: Rc::new(is_hit),
            typed_field,
        });
        self.page = Some(Arc::clone(&page));
        // After a load, the menu is blank until it is next shown.
        game.views[view].hud = Some(hud(move |_, list| page.paint(list, &focuses)).saved_as(blank_hud::<S>));
    }

    /// Adds the view that draws the menu, and returns its index.
    fn open<S: Space>(&mut self, game: &mut GameIn<S>) -> usize {
        let mut view = ViewIn::overlay(blank_hud).with_background(self.backdrop);
        view.player = self.owner.filter(|_| self.is_in_pane);
        view.holds_panes = self.is_in_pane;
        self.view = Some(view.id);

        game.views.push(view);
        game.views.len() - 1
    }

    /// Returns where each cursor is: its widget, its item, and its key of an on-screen keyboard.
    fn places(&self) -> Vec<(usize, usize, Option<[usize; 2]>)> {
        self.cursors
            .iter()
            .flatten()
            .map(|it| (it.index, it.item, it.editor.map(|editor| editor.key)))
            .collect()
    }

    /// Returns the seats that can use the menu. With no one seated, the mouse still operates it as seat 0.
    fn users(&self, players: &Players) -> Vec<usize> {
        let people: Vec<_> = players.people().map(|player| player.seat()).collect();
        self.owner.map_or(if people.is_empty() { vec![0] } else { people }, |seat| {
            Vec::from_iter((seat < Players::SEATS).then_some(seat))
        })
    }
}

/// Plays at most one of the theme's sounds for what all the players did in this tick.
#[cfg(feature = "audio")]
fn play_sounds<S: Space, Id>(
    game: &mut GameIn<S>,
    menu: &Arranged<Id>,
    responses: &[Response<Id>],
    has_moved: bool,
) {
    let sounds = &menu.theme.sounds;
    let is_choice = |response: &Response<Id>| !matches!(response.change, Change::Slid(_) | Change::Edited);
    let sound = match responses.iter().any(is_choice) {
        true => sounds.chosen.as_ref(),
        false => sounds.moved.as_ref().filter(|_| has_moved || !responses.is_empty()),
    };
    if let Some(sound) = sound {
        game.scene.play(sound);
    }
}

#[cfg(not(feature = "audio"))]
fn play_sounds<S: Space, Id>(_: &mut GameIn<S>, _: &Arranged<Id>, _: &[Response<Id>], _: bool) {}
